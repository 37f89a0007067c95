/** Excuses one partner until a date. With the file as its own partner, it lets a generated file be edited by hand. */

import * as Fields from "../../json/Fields.ts"
import { error } from "../../json/Problem.ts"
import { DAY_MILLIS } from "../../Retention.ts"
import * as Text from "../../Text.ts"
import * as Pattern from "../Pattern.ts"
import { membersOf, ownPath, type RuleKind, type Show, typedPattern } from "../RuleKind.ts"

export interface Waiver {
  readonly path: Pattern.Pattern
  readonly partner: Pattern.Pattern
  readonly reason: string
  /** In ISO 8601, with a zone if it has a time. */
  readonly expires: string
  /** The commit whose message holds it, if it is a trailer and not an entry of the artifact. */
  readonly commit?: string
}

/** Returns the value of `expires` for a waiver that starts now, to the second. */
export const expiryAfter = (days: number, now: number): string =>
  new Date(now + days * DAY_MILLIS).toISOString().replace(/\.\d+Z$/, "Z")

export const isInForce = (waiver: Waiver, now: number): boolean => Date.parse(waiver.expires) > now

export const isForHandEdits = ({ path, partner, commit }: Waiver): boolean =>
  commit === undefined && Pattern.isSame(path, partner)

/**
 * Returns the opening of a sentence about a waiver, such as "For src/a.ts, ". It is empty for a waiver of hand edits,
 * whose partner is the file itself, and for a trailer, which applies to every file.
 */
export const subjectOf = (waiver: Waiver, show: Show = Text.fileName, opening = "For"): string =>
  isForHandEdits(waiver) || waiver.commit !== undefined ? "" : `${opening} ${show(waiver.path)}, `

/**
 * Words whether a waiver is in force, so that an expired one cannot read as a permission. `partner` is already
 * printable.
 */
export const standing = (waiver: Waiver, partner: string, now: number): string => {
  if (waiver.commit !== undefined) return `${partner} is waived by a trailer of commit ${waiver.commit}`
  const date = waiver.expires.slice(0, 10)
  if (isForHandEdits(waiver))
    return isInForce(waiver, now)
      ? `${partner} may be edited by hand until ${date}`
      : `the waiver for editing ${partner} by hand expired on ${date}`
  return isInForce(waiver, now)
    ? `${partner} is waived until ${date}`
    : `${partner} is required again, since its waiver expired on ${date}`
}

export const kind: RuleKind<Waiver> = {
  section: "waivers",
  noun: "waiver",
  role: "exception",
  takesPatterns: true,
  subjectsIn: ownPath,

  read: (raw, at, problems) => {
    const entry = membersOf(raw)
    const path = typedPattern(entry.path, [...at, "path"], problems)
    const partner = typedPattern(entry.partner, [...at, "partner"], problems)
    const reason = Fields.words(entry.reason, [...at, "reason"], problems)
    const expires = Fields.date(entry.expires, [...at, "expires"], problems)
    if (path && partner && reason && expires) return { path, partner, reason, expires }
    const message = "is ignored: a waiver needs a path, a partner, a reason and a date under expires"
    problems.push(error(at, message, "Remove it, and use wjson waive."))
    return undefined
  },

  outline: ({ path, partner, reason }) => ({ subjects: [path], partners: [partner], reason, evidence: [] }),

  describe: (waiver, show, now) => `${subjectOf(waiver, show)}${standing(waiver, show(waiver.partner), now)}`,

  weakened: () => [],
}
