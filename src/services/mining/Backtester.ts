/** Replays the newest commits through the real miner, artifact reader and Assessor, each knowing only the past. */
import * as Effect from "effect/Effect"
import * as Result from "effect/Result"
import * as Amend from "../../domain/artifact/Amend.ts"
import * as Location from "../../domain/artifact/Location.ts"
import * as Normalize from "../../domain/artifact/Normalize.ts"
import type { Commit } from "../../domain/git/Log.ts"
import * as Key from "../../domain/Key.ts"
import * as Backtest from "../../domain/mining/Backtest.ts"
import { blockSize } from "../../domain/mining/Calibration.ts"
import * as Generated from "../../domain/mining/Generated.ts"
import { isBulk } from "../../domain/mining/Lineage.ts"
import { mine } from "../../domain/mining/Mine.ts"
import type { Rules, Verdict } from "../../domain/verdict/Verdict.ts"
import { Assessor } from "../rules/Assessor.ts"
import { Rulebook } from "../rules/Rulebook.ts"
import type { Past } from "./History.ts"

export interface Outcome extends Backtest.Score {
  readonly commits: number
  readonly tested: number
  readonly budgetPercent: number
}

const step = (tree: Set<string>, { changes }: Commit, direction: "forward" | "back"): void => {
  for (const { status, path, from } of changes) {
    const [before, after] = [status === "added" ? undefined : (from ?? path), status === "deleted" ? undefined : path]
    const [gone, come] = direction === "forward" ? [before, after] : [after, before]
    if (gone !== undefined) tree.delete(gone)
    if (come !== undefined) tree.add(come)
  }
}

const rulesFrom = (
  root: string,
  commits: ReadonlyArray<Commit>,
  tree: ReadonlySet<string>,
  budgetPercent: number,
): Rules => {
  const file = Key.toHost(root, Location.CANONICAL)
  const mined = mine(commits, tree, budgetPercent)
  const indexed = new Set(mined.fragile.map(({ path }) => path))
  const section = { mined, basis: commits.at(-1)?.id ?? "", seconds: 0, tree: indexed, excluded: [], frameworks: [] }
  const text = Result.getOrThrow(Generated.write(section)(Amend.BLANK))
  return { file, root, checkout: root, workspace: Result.getOrThrow(Normalize.parse(file, text)) }
}

/** One artifact for every path, whatever is on disk today. */
const rulebookOf = (rules: Rules): Rulebook["Service"] => {
  const start = { folder: rules.root, checkout: rules.root, candidates: [] }
  return {
    start,
    place: (folder) => Effect.succeed({ ...start, folder }),
    resolve: (path) => Effect.succeed({ path, place: start }),
    rulesAt: () => Effect.succeed(rules),
    requireRules: () => Effect.succeed(rules),
  }
}

const namedIn = ({ findings }: Verdict): ReadonlyArray<Backtest.Named> =>
  findings.flatMap(({ key, gaps, action }) =>
    gaps.flatMap(({ partners, counts = "" }) =>
      partners.map((partner) => ({ file: key, partner, counts, isDenied: action === "deny" })),
    ),
  )

export const run = Effect.fn("Backtester.run")(function* (
  root: string,
  { commits, tree: finalTree }: Past,
  budgetPercent: number,
  onProgress: (done: number, total: number) => void,
): Effect.fn.Return<Outcome, never, Assessor> {
  const assessor = yield* Assessor
  const first = Math.floor(commits.length * (1 - Backtest.TESTED_SHARE))
  const tree = new Set(finalTree)
  for (const commit of commits.slice(first).reverse()) step(tree, commit, "back")

  const answers: Array<Backtest.Answered> = []
  const block = blockSize(commits.length)
  for (let start = first; start < commits.length; start += block) {
    onProgress(start - first, commits.length - first)
    const rulebook = rulebookOf(rulesFrom(root, commits.slice(0, start), tree, budgetPercent))
    for (const commit of commits.slice(start, start + block)) {
      for (const question of isBulk(commit) ? [] : Backtest.questionsFor(commit)) {
        const verdict = yield* Effect.orDie(
          assessor
            .assess({
              source: "commit",
              files: question.paths.map((path) => ({ path: Key.toHost(root, path), status: "modified" })),
              hunks: () => Effect.undefined,
              read: () => Effect.undefined,
              exist: (paths) => Effect.succeed(paths.map((path) => tree.has(Key.relativeTo(root, path)))),
              covered: () => Effect.succeed(new Set()),
              earlier: Effect.succeed([]),
            })
            .pipe(Effect.provideService(Rulebook, rulebook)),
        )
        const named = namedIn(verdict)
        answers.push({
          ...question,
          commit,
          named,
          firstThree: named.map(({ partner }) => partner),
          isCautioned: named.length === 0 && verdict.action === "warn",
        })
      }
      step(tree, commit, "forward")
    }
  }
  return { commits: commits.length, tested: commits.length - first, budgetPercent, ...Backtest.score(answers) }
})
