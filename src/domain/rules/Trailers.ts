/**
 * Reads `Wjson-Waive: <partner>: <reason>` from commit messages. Such a trailer excuses a partner for one branch alone.
 */
import * as Text from "../Text.ts"
import type { Waiver } from "./kinds/Waiver.ts"
import * as Pattern from "./Pattern.ts"

export const FORM = "Wjson-Waive: <partner>: <reason>"

/**
 * Matches a trailer and its indented continuation lines, in any paragraph: a squash moves trailers away from the last
 * one.
 */
const TRAILER = /^Wjson-Waive[ \t]*:(.*(?:\r?\n[ \t]+\S.*)*)/gim
const QUOTED_PARTNER = /^(["'`])(.+?)\1\s*:?(.*)$/
const NEVER = "9999-12-31"

export interface Trailers {
  /** Their partners are relative to the top of the checkout. */
  readonly waivers: ReadonlyArray<Waiver>
  /** A sentence for each trailer that excuses nothing. */
  readonly problems: ReadonlyArray<string>
}

/**
 * Splits a trailer's value into partner and reason. A name may contain a colon, so a colon with a space after it is
 * preferred.
 */
const partsOf = (value: string): { readonly typed: string; readonly reason: string } => {
  const [, typed = value, reason = ""] =
    QUOTED_PARTNER.exec(value)?.slice(1) ?? /^(.*?):(?: (.*))?$/.exec(value) ?? /^(.*?):(.*)$/.exec(value) ?? []
  return { typed: typed.trim(), reason: reason.trim() }
}

/** Returns the trailer's waiver, or a sentence that says why it is invalid. */
const read = (commit: string, value: string): Waiver | string => {
  const { typed, reason } = partsOf(value)
  const partner = Pattern.asMeant(typed)
  const opening = `The trailer ${Text.quote(`Wjson-Waive: ${value}`, 120)} in commit ${commit} excuses nothing`
  if (!Pattern.isPattern(partner)) return `${opening}: its partner ${Pattern.flawOf(partner)}. Write ${FORM}`
  if (/^(<\w+>)?$/.test(reason)) return `${opening}: it gives no reason. Write ${FORM}`
  return { path: Pattern.EVERY_FILE, partner, reason, expires: NEVER, commit }
}

export const inMessages = (commits: ReadonlyArray<{ readonly commit: string; readonly message: string }>): Trailers => {
  const all = commits.flatMap(({ commit, message }) =>
    Array.from(message.matchAll(TRAILER), ([, value = ""]) => read(commit.slice(0, 9), Text.squeeze(value))),
  )
  return {
    waivers: all.filter((each) => typeof each !== "string"),
    problems: all.filter((each) => typeof each === "string"),
  }
}

/**
 * Makes the partners relative to an artifact in `folder`, and drops those outside it. The top of the checkout is ".".
 */
export const under = (folder: string, waivers: ReadonlyArray<Waiver>): ReadonlyArray<Waiver> =>
  waivers.flatMap((waiver) => {
    if (folder === "." || Pattern.isAtAnyDepth(waiver.partner)) return waiver
    const partner = Pattern.fromTheTop(waiver.partner.slice(folder.length + 1))
    return waiver.partner.startsWith(`${folder}/`) && Pattern.isPattern(partner) ? { ...waiver, partner } : []
  })
