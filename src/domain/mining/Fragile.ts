/** Files with a record of being reverted or repaired. This is evidence about the past, not a prediction. */
import type { Evidence } from "../artifact/Workspace.ts"
import { type Commit, dateOf } from "../git/Log.ts"
import * as Text from "../Text.ts"
import { citeCommit } from "../verdict/Proof.ts"
import { isProductCode } from "./FileKind.ts"
import { isBulk, type Line, type Visit } from "./Lineage.ts"

const RECENT_COMMITS = 1_000
const MOST_SHARE = 0.02
const MOST_CITED = 3

export interface FragileFile {
  readonly path: string
  readonly changes: number
  readonly fixes: number
  readonly reverts: number
  readonly evidence: ReadonlyArray<Evidence>
}

export const repairIn = (subject: string): "revert" | "fix" | undefined => {
  if (/^(\[[^\]]*\] *)?revert\b/i.test(subject)) return "revert"
  const isHousekeeping = /^(docs?|chore|ci|style|tests?|build)\b|^fixup!|\b(typos?|spelling|lint(ing)?|readme)\b/i.test(
    subject,
  )
  return !isHousekeeping && /\b((bug|hot)?fix(e[sd])?|regression)\b/i.test(subject) ? "fix" : undefined
}

/** The artifact is shared widely, so it names nobody. */
const anonymous = (subject: string): string => Text.cap(subject, 120).replace(/\S*@\S+/g, "…")

const cite = (path: string, line: Line, { commit, index }: Visit): Evidence =>
  citeCommit(
    `${commit.id.slice(0, 7)} (${dateOf(commit)}): ${anonymous(commit.subject)}`,
    commit.id,
    index >= line.renamedAt ? path : undefined,
  )

/** Product code with two reverts, or three repairs at twice the repository's rate. One revert says only "busy". */
export const find = (
  commits: ReadonlyArray<Commit>,
  files: ReadonlyMap<string, Line>,
  fileCount: number,
): ReadonlyArray<FragileFile> => {
  const first = commits.length - RECENT_COMMITS
  const recent = commits.slice(-RECENT_COMMITS).filter((commit) => !isBulk(commit))
  const repairs = new Map(recent.map((commit) => [commit, repairIn(commit.subject)]))
  const usualRate = [...repairs.values()].filter(Boolean).length / recent.length
  const found = [...files].flatMap(([path, line]) => {
    const visits = line.past.filter(({ index }) => index >= first).reverse()
    const [reverts = [], fixes = []] = ["revert", "fix"].map((kind) =>
      visits.filter(({ commit }) => repairs.get(commit) === kind),
    )
    const repaired = [...reverts, ...fixes]
    const standsOut = reverts.length >= 2 || (repaired.length >= 3 && repaired.length / visits.length >= 2 * usualRate)
    if (!standsOut || !isProductCode(path)) return []
    const evidence = repaired.slice(0, MOST_CITED).map((visit) => cite(path, line, visit))
    return [{ path, changes: visits.length, fixes: fixes.length, reverts: reverts.length, evidence }]
  })
  return found
    .sort(
      (left, right) =>
        right.reverts - left.reverts ||
        right.fixes - left.fixes ||
        left.changes - right.changes ||
        Text.byCodeUnit(left.path, right.path),
    )
    .slice(0, Math.max(1, Math.floor(MOST_SHARE * fileCount)))
}
