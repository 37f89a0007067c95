/**
 * A dismissal says permanently that two files, or a file and a folder, do not belong together. It silences mined
 * findings, leftovers and leads, in both directions.
 */
import * as Fields from "../../json/Fields.ts"
import { error } from "../../json/Problem.ts"
import type { Key } from "../../Key.ts"
import * as Pattern from "../Pattern.ts"
import { membersOf, type RuleKind, typedPattern } from "../RuleKind.ts"

export interface Dismissal {
  readonly path: Key
  readonly partner: Pattern.Pattern
  readonly reason: string
}

/** Whether the dismissal is about these two, in either order. */
export const separates = ({ path, partner }: Dismissal, one: Pattern.Pattern, other: Pattern.Pattern): boolean =>
  (path === one && Pattern.covers(partner, other)) || (path === other && Pattern.covers(partner, one))

export const kind: RuleKind<Dismissal> = {
  section: "dismissals",
  noun: "dismissal",
  role: "exception",
  takesPatterns: true,
  subjectsIn: (raw) => [membersOf(raw).path, membersOf(raw).partner],

  read: (raw, at, problems) => {
    const entry = membersOf(raw)
    const path = Fields.typedKey(entry.path, [...at, "path"], problems)
    const partner = typedPattern(entry.partner, [...at, "partner"], problems)
    const reason = Fields.words(entry.reason, [...at, "reason"], problems)
    if (path && partner && reason) return { path, partner, reason }
    const message = "is ignored: a dismissal needs a path, a partner and a reason"
    problems.push(error(at, message, "Remove it, and use wjson dismiss."))
    return undefined
  },

  outline: ({ path, partner, reason }) => ({ subjects: [path], partners: [partner], reason, evidence: [] }),

  describe: ({ path, partner }, show) => `The mined pair of ${show(path)} and ${show(partner)} is dismissed`,

  weakened: () => [],
}
