/** Files with a record of being reverted or repaired. This is evidence about the past, not a prediction. */
import { type FragileFile, worstFirst } from "../artifact/Mined.ts"
import { citeCommit } from "../evidence/Proof.ts"
import { type Commit, dateOf, titleOf } from "../git/LogParser.ts"
import { isProductCode } from "../paths/Role.ts"
import type { Evidence } from "../rules/Evidence.ts"
import * as Text from "../Text.ts"
import { intentOf, isRepair, isRoutine } from "./Intent.ts"
import type { Lineage, TrackedCommit, TrackedFile } from "./Lineage.ts"
import { isLongEnough } from "./Past.ts"

const RECENT_COMMITS = 1_000
const MOST_SHARE = 0.02
const MOST_CITED = 3

const EMAIL_ADDRESS = /[\w.+-]+@(?!\d+x\.)[\w-]+(\.[\w-]+)*\.[a-z]{2,}\b/gi
/** A name after an @ is a person's only where it is credited. Elsewhere it is a package, an annotation or a version. */
const CREDITED_NAME =
  /(?<=\b(?:thanks(?: to)?|thank you|thx|cc|(?:reported|found|suggested|requested|contributed|reviewed) by)[:,]? )@[\w-]+(?![\w/-])/gi

/** Blanks email addresses and credited names, since the artifact and the report are shared widely. */
export const anonymous = (subject: string): string =>
  Text.cap(subject.slice(0, 400).replace(EMAIL_ADDRESS, "…").replace(CREDITED_NAME, "…"), 120)

const cite = (path: string, file: TrackedFile, { commit, files }: TrackedCommit): Evidence =>
  citeCommit(
    `${commit.id.slice(0, 7)} (${dateOf(commit)}): ${anonymous(titleOf(commit))}`,
    commit.id,
    commit.changes[files.indexOf(file)]?.path === path ? path : undefined,
    commit.mergeTitle !== undefined,
  )

/**
 * Finds the product code that has two recent reverts, or three repairs at twice the repository's rate, worst first.
 * One revert shows only that a file is busy. `commits` are those that `lineage` was made from.
 */
export const find = (commits: ReadonlyArray<Commit>, lineage: Lineage): ReadonlyArray<FragileFile> => {
  if (!isLongEnough(lineage)) return []
  const counts = ({ index, commit }: TrackedCommit): boolean =>
    index >= commits.length - RECENT_COMMITS && !isRoutine(commit)
  const recent = lineage.commits.filter(counts)
  const usualRate = recent.filter(({ commit }) => isRepair(commit)).length / recent.length
  const found = [...lineage.files].flatMap(([path, file]) => {
    const own = file.commits.filter(counts).reverse()
    const reverts = own.filter(({ commit }) => intentOf(commit) === "revert")
    const fixes = own.filter(({ commit }) => intentOf(commit) === "fix")
    const repairs = [...reverts, ...fixes]
    const standsOut = reverts.length >= 2 || (repairs.length >= 3 && repairs.length / own.length >= 2 * usualRate)
    if (!standsOut || !isProductCode(path)) return []
    const evidence = repairs.slice(0, MOST_CITED).map((repair) => cite(path, file, repair))
    return [{ path, changes: own.length, fixes: fixes.length, reverts: reverts.length, evidence }]
  })
  return found.sort(worstFirst).slice(0, Math.max(1, Math.floor(MOST_SHARE * lineage.files.size)))
}
