/** Excuses one partner until a date. With the file as its own partner, it lets a generated file be edited by hand. */

import * as Fields from "../../json/Fields.ts"
import { error } from "../../json/Problem.ts"
import * as Text from "../../Text.ts"
import { type Kind, membersOf, ownPath, type Show, typedPattern } from "../Kind.ts"
import * as Pattern from "../Pattern.ts"

export interface Waiver {
  readonly path: Pattern.Pattern
  readonly partner: Pattern.Pattern
  readonly reason: string
  /** In ISO 8601, with a zone if it has a time. */
  readonly expires: string
  /** The commit whose message holds it, if it is a trailer and not an entry of the artifact. */
  readonly commit?: string
}

export const isInForce = (waiver: Waiver, now: number): boolean => Date.parse(waiver.expires) > now

export const isForHandEdits = ({ path, partner, commit }: Waiver): boolean =>
  commit === undefined && Pattern.isSame(path, partner)

/** Opens a sentence about it. Empty for a hand edit, whose partner is the file itself, and for a trailer, which has none. */
export const subjectOf = (waiver: Waiver, show: Show = Text.fileName, opening = "For"): string =>
  isForHandEdits(waiver) || waiver.commit !== undefined ? "" : `${opening} ${show(waiver.path)}, `

/** How it stands now, as a clause. `partner` is printable. One that has expired must not read as a permission. */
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

export const kind: Kind<Waiver> = {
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
