/**
 * What the first release's runtime needs in a committed artifact: file histories, counts of shapes and a threshold.
 * Installs of that release still judge by them. Only the export uses this folder, and no finding comes from it.
 */
import type { FileHistory } from "../../artifact/MinedModel.ts"
import type { Calibration } from "../../artifact/Workspace.ts"
import { type Commit, pathsOf } from "../../git/LogParser.ts"
import { REFRESH_AFTER_COMMITS } from "../../verdict/Freshness.ts"
import * as Lineage from "../Lineage.ts"
import { isLongEnough, type Past } from "../Past.ts"
import * as FileKind from "./FileKind.ts"
import * as Scorer from "./Scorer.ts"
import { countShapes, type ShapeCounts } from "./Shapes.ts"

const MOST_REPLAYED = 1_000

export interface FirstReleaseData {
  /** Undefined if the history is too short, and then the rest is empty. */
  readonly calibration: Calibration | undefined
  readonly shapes: ReadonlyMap<number, ShapeCounts>
  readonly histories: ReadonlyMap<string, FileHistory>
}

type Describe = ReturnType<typeof FileKind.describer>

/** The files that these commits changed and that still exist after the last. */
const survivorsOf = (commits: ReadonlyArray<Commit>): ReadonlySet<string> => {
  const paths = new Set<string>()
  for (const { changes } of commits) {
    for (const { path, from } of changes) paths.delete(from ?? path)
    for (const { path, status } of changes) if (status !== "deleted") paths.add(path)
  }
  return paths
}

const modelOf = (commits: ReadonlyArray<Commit>, lineage: Lineage.Lineage, describe: Describe): Scorer.ScorerModel => {
  const known = new Map<string, FileHistory | undefined>()
  return {
    shapes: countShapes(commits, (path) => describe(path).kind),
    historyOf: (path) => {
      // That release pairs a test with the file that it is named after, from their first commit together.
      const isTwin = (partner: string): boolean => FileKind.areTwins(describe(path), describe(partner))
      if (!known.has(path)) known.set(path, Lineage.historyOf(lineage, path, isTwin))
      return known.get(path)
    },
  }
}

/** Chooses the threshold by scoring the newest commits, each block of them against a model of the commits before it. */
const calibrate = (commits: ReadonlyArray<Commit>, budgetPercent: number, describe: Describe): Calibration => {
  const scorer = Scorer.make()
  // The model is made anew as often as a refresh is due, or more often in a short history.
  const block = Math.min(REFRESH_AFTER_COMMITS, Math.floor(commits.length / 10))
  // The first fifth only trains: a model of next to nothing is silent, and would flatter the result.
  const blocks = Math.floor(Math.min(MOST_REPLAYED, 0.8 * commits.length) / block)
  const needs: Array<number> = []
  for (let start = commits.length - blocks * block; start < commits.length; start += block) {
    const earlier = commits.slice(0, start)
    const model = modelOf(earlier, Lineage.follow(earlier, survivorsOf(earlier)), describe)
    for (const commit of commits.slice(start, start + block))
      if (!Lineage.isBulk(commit)) needs.push(scorer.strongest(model, pathsOf(commit))?.need ?? 0)
  }
  needs.sort((left, right) => right - left)
  const threshold = needs[Math.floor((budgetPercent * needs.length) / 100)] ?? 0
  return { threshold, replayed: needs.length, alarms: needs.filter((need) => need > threshold).length }
}

export const forFirstRelease = ({ commits, lineage }: Past, budgetPercent: number): FirstReleaseData => {
  if (!isLongEnough(lineage)) return { calibration: undefined, shapes: new Map(), histories: new Map() }
  const describe = FileKind.describer()
  const { shapes, historyOf } = modelOf(commits, lineage, describe)
  const histories = new Map<string, FileHistory>()
  for (const path of lineage.files.keys()) {
    const history = historyOf(path)
    if (history !== undefined) histories.set(path, history)
  }
  return { calibration: calibrate(commits, budgetPercent, describe), shapes, histories }
}
