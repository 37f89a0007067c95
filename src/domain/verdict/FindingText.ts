/** Words one finding: in parts, for the formats of `check`, or as one line. Nothing here approves a change. */
import * as Key from "../Key.ts"
import * as Generated from "../rules/kinds/Generated.ts"
import * as Needs from "../rules/kinds/Needs.ts"
import type * as Pattern from "../rules/Pattern.ts"
import * as Text from "../Text.ts"
import { tierOf } from "./Decision.ts"
import * as Leftover from "./Leftover.ts"
import { type CheckedEvidence, evidenceOf, type Finding, type Gap, missingPartners } from "./Verdict.ts"
import { basisOf, because, claim, fragile, ORIGINS, PARTNERS_SHOWN, pathOf, regenerate, waiver } from "./Wording.ts"

/** Leaves room for the reason and the evidence within what the hook gives one finding. */
const MOST_MISSING_CHARACTERS = 1_100
const CLAIMS_SHOWN = 3
const STALE_FILES_SHOWN = 5

export const label = (finding: Finding): string => {
  const { action, gaps, leftovers } = finding
  const tier = `[tier ${tierOf(evidenceOf(finding))}]`
  if (action === "deny") return `BLOCK ${tier}`
  if (gaps.length + leftovers.length > 0) return "ADVISORY"
  return `${action === "warn" ? "CAUTION" : "NOTE"} ${tier}`
}

const isFromGroup = ({ origin, rule, inComment }: Gap): boolean => origin === "recorded" && !rule && !inComment

/** Words the part of a headline that follows the file's name. */
const predicate = ({ fragility, handEdit, gaps, leftovers }: Finding): string => {
  if (handEdit !== undefined) {
    const remedy = `Do not edit it by hand: change its source, and run ${Generated.commandOf(handEdit)} in the shell`
    return `is generated (recorded)${because(handEdit.reason)}. ${remedy}`
  }
  if (fragility !== undefined) return fragile(fragility)
  if (gaps.length === 0 && leftovers.length > 0) return "has left something behind"
  if (gaps.every(isFromGroup)) return "usually changes together with other files"
  return `${gaps.some(({ origin }) => origin === "recorded") ? "needs" : "may need"} a matching change elsewhere`
}

export const headline = (finding: Finding, base: string): string =>
  `${Text.fileName(Key.relativeTo(base, finding.path))}${finding.alike ? `, like ${Text.count(finding.alike, "more file")},` : ""} ${predicate(finding)}.`

/** Why a gap asks for its partners. */
const basisOfGap = (
  { origin, strength, why, rule, inComment, line }: Gap,
  show: (pattern: Pattern.Pattern) => string,
): string => {
  if (rule !== undefined)
    return `recorded: ${Needs.trigger(rule, show)} needs it${line === undefined ? "" : `, see line ${line}`}${because(rule.reason)}`
  if (inComment === undefined) return basisOf({ origin, strength, counts: why })
  const part = inComment.label === undefined ? "it" : `its block ${Text.quote(inComment.label, 80)}`
  return `line ${line} is inside a LINT.IfChange block that names ${part}`
}

/**
 * Words each missing partner with its rule, as many as fit in `room` characters. A one-way rule is worded only once.
 */
export const missing = (finding: Finding, base: string, room = Number.POSITIVE_INFINITY): ReadonlyArray<string> => {
  const all = missingPartners(finding)
  const show = (pattern: Pattern.Pattern): string => Text.fileName(pathOf(base, finding.rules, pattern))
  const shown: Array<string> = []
  let previous: Gap | undefined
  for (const partner of all.slice(0, PARTNERS_SHOWN)) {
    const gap = finding.gaps.find(({ partners }) => partners.includes(partner))
    if (gap === undefined) continue
    // If the fact starts with the partner's name, the name is not repeated before it.
    const fact = gap.why?.startsWith(show(partner)) ? gap.why : undefined
    const basis = fact ? ORIGINS[gap.origin] : gap === previous && gap.rule ? "by the same rule" : basisOfGap(gap, show)
    const line = `${fact ?? show(partner)} (${[basis, regenerate(finding.rules, partner, gap.isGenerated)].filter(Boolean).join("; ")})`
    if (shown.length > 0 && shown.join(", ").length + line.length > room) break
    shown.push(line)
    previous = gap
  }
  return all.length > shown.length ? [...shown, `and ${all.length - shown.length} more`] : shown
}

export const waived = ({ waivers, rules }: Finding, base: string): ReadonlyArray<string> =>
  waivers.slice(0, PARTNERS_SHOWN).map((each) => waiver(pathOf(base, rules, each.partner), each))

/**
 * The evidence that belongs in a message. A mined fragile file's list of past fixes is left out, since it says nothing
 * about this edit. An edit that touches the lines of such a fix gets a caution that names it.
 */
const evidenceToShow = (finding: Finding): ReadonlyArray<CheckedEvidence> =>
  evidenceOf(finding.fragility?.origin === "mined" ? { ...finding, fragility: undefined } : finding)

/** Words a whole finding on one line: its label, headline, missing partners, leftovers, waivers and evidence. */
export const message = (finding: Finding, base: string): string => {
  const waivers = waived(finding, base).map((line) => `Partner ${line}.`)
  const rule = finding.handEdit ? undefined : finding.rules.workspace.recorded.generated(finding.key)
  const generated =
    rule === undefined ? [] : [`It is generated: change it only by running ${Generated.commandOf(rule)}.`]
  if (finding.action === "none")
    return [...waivers, ...generated].join(" ") || "No rule objects to this file. That is not an approval."
  const partners = missing(finding, base, MOST_MISSING_CHARACTERS)
  const stale = Leftover.byFile(finding.leftovers, base)
  const records = evidenceToShow(finding)
  return [
    `${label(finding)}: ${headline(finding, base)}`,
    ...(partners.length > 0 ? [`Missing partners: ${partners.join(", ")}.`] : []),
    ...(stale.length > 0 ? [`Left over: ${Text.listSome(stale, STALE_FILES_SHOWN, String, "; ")}.`] : []),
    ...waivers,
    ...generated,
    ...(records.length > 0 ? [`Evidence: ${Text.listSome(records, CLAIMS_SHOWN, claim, "; ")}.`] : []),
  ].join(" ")
}
