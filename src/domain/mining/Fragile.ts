/** Files with a record of being reverted or repaired. This is evidence about the past, not a prediction. */
import { type Tally, worstFirst } from "../artifact/Mined.ts"
import { citeCommit } from "../evidence/Proof.ts"
import { type Commit, dateOf } from "../git/Log.ts"
import type { Evidence } from "../rules/Evidence.ts"
import * as Text from "../Text.ts"
import { isProductCode } from "./FileKind.ts"
import { isBulk, type TrackedFile, type Visit } from "./Lineage.ts"
import { isRepair, isRoutine, purposeOf } from "./Purpose.ts"

const RECENT_COMMITS = 1_000
const MOST_SHARE = 0.02
const MOST_CITED = 3

export interface FragileFile extends Tally {
  readonly evidence: ReadonlyArray<Evidence>
}

const EMAIL_ADDRESS = /[\w.+-]+@(?!\d+x\.)[\w-]+(\.[\w-]+)*\.[a-z]{2,}\b/gi
/** A name after an @ is a person's only where it is credited. Elsewhere it is a package, an annotation or a version. */
const CREDITED_NAME =
  /(?<=\b(?:thanks(?: to)?|thank you|thx|cc|(?:reported|found|suggested|requested|contributed|reviewed) by)[:,]? )@[\w-]+(?![\w/-])/gi

/** Blanks email addresses and credited names, since the artifact and the report are shared widely. */
export const anonymous = (subject: string): string =>
  Text.cap(subject.slice(0, 400).replace(EMAIL_ADDRESS, "…").replace(CREDITED_NAME, "…"), 120)

const cite = (path: string, file: TrackedFile, { commit, members }: Visit): Evidence =>
  citeCommit(
    `${commit.id.slice(0, 7)} (${dateOf(commit)}): ${anonymous(commit.subject)}`,
    commit.id,
    commit.changes[members.indexOf(file)]?.path === path ? path : undefined,
  )

/** Product code with two reverts, or three repairs at twice the repository's rate. One revert says only "busy". */
export const find = (
  commits: ReadonlyArray<Commit>,
  files: ReadonlyMap<string, TrackedFile>,
  fileCount: number,
): ReadonlyArray<FragileFile> => {
  const first = commits.length - RECENT_COMMITS
  const recent = commits.slice(-RECENT_COMMITS).filter((commit) => !isBulk(commit) && !isRoutine(commit))
  const usualRate = recent.filter(isRepair).length / recent.length
  const found = [...files].flatMap(([path, file]) => {
    const visits = file.past.filter(({ index, commit }) => index >= first && !isRoutine(commit)).reverse()
    const [reverts = [], fixes = []] = ["revert", "fix"].map((kind) =>
      visits.filter(({ commit }) => purposeOf(commit) === kind),
    )
    const repaired = [...reverts, ...fixes]
    const standsOut = reverts.length >= 2 || (repaired.length >= 3 && repaired.length / visits.length >= 2 * usualRate)
    if (!standsOut || !isProductCode(path)) return []
    const evidence = repaired.slice(0, MOST_CITED).map((visit) => cite(path, file, visit))
    return [{ path, changes: visits.length, fixes: fixes.length, reverts: reverts.length, evidence }]
  })
  return found.sort(worstFirst).slice(0, Math.max(1, Math.floor(MOST_SHARE * fileCount)))
}
