/** The wording that all output formats of `check` share. */

import * as Key from "../../../domain/Key.ts"
import * as Waiver from "../../../domain/rules/kinds/Waiver.ts"
import * as Text from "../../../domain/Text.ts"
import * as FindingText from "../../../domain/verdict/FindingText.ts"
import * as Leftover from "../../../domain/verdict/Leftover.ts"
import { type Action, evidenceOf, type Finding, worstFirst } from "../../../domain/verdict/Verdict.ts"
import * as Wording from "../../../domain/verdict/Wording.ts"
import type { Judgement } from "../../../services/gate/Gate.ts"

const MOST_EVIDENCE = 10

export const WAY_OUT = "Change the missing partners too. If one truly needs no edit, waive it:"

export const noteworthy = ({ verdict }: Judgement): ReadonlyArray<Finding> =>
  worstFirst(verdict.findings.filter(({ action }) => action !== "none"))

/** Returns the lists that go under a finding's headline, each with its heading. */
export const detailsOf = (finding: Finding, base: string): ReadonlyArray<readonly [string, ReadonlyArray<string>]> => {
  const evidence = evidenceOf(finding)
  const more = evidence.length - MOST_EVIDENCE
  const staleIn = (isTouched: boolean): ReadonlyArray<string> =>
    Leftover.byFile(
      finding.leftovers.filter(({ isInTouchedFile }) => isInTouchedFile === isTouched),
      base,
    )
  return [
    ["missing", [...FindingText.missing(finding, base), ...staleIn(false)]],
    ["left over", staleIn(true)],
    ["waived", FindingText.waived(finding, base)],
    ["evidence", [...evidence.slice(0, MOST_EVIDENCE).map(Wording.claim), ...(more > 0 ? [`and ${more} more`] : [])]],
  ]
}

export interface ReviewNote {
  readonly kind: "weakened-rule" | "added-waiver" | "added-dismissal"
  readonly artifact: string
  readonly text: string
  /** Some text on the artifact's line that the note is about, by which an annotation finds that line. */
  readonly clue?: string
}

export const forReviewer = ({ ruleChanges }: Judgement): ReadonlyArray<ReviewNote> =>
  ruleChanges.flatMap(({ file: artifact, weakened, waivers, dismissals }) => [
    ...weakened.map(
      (loss): ReviewNote => ({ kind: "weakened-rule", artifact, text: `Rule weakened on this branch: ${loss}.` }),
    ),
    ...waivers.map(
      (waiver): ReviewNote => ({
        kind: "added-waiver",
        artifact,
        text: `Waiver added on this branch: ${Waiver.subjectOf(waiver, Text.fileName, "for")}${Wording.waiver(waiver.partner, waiver)}.`,
        clue: JSON.stringify(waiver.reason),
      }),
    ),
    ...dismissals.map(
      ({ path, partner, reason }): ReviewNote => ({
        kind: "added-dismissal",
        artifact,
        text: `Dismissal added on this branch: the mined pair of ${Text.fileName(path)} and ${Text.fileName(partner)} is silenced for good: ${Text.quote(reason)}.`,
        clue: JSON.stringify(reason),
      }),
    ),
  ])

export const unchecked = ({ verdict }: Judgement): ReadonlyArray<string> =>
  verdict.unchecked.map(({ message }) => message)

export const ruleChangesAsData = ({ ruleChanges, view }: Judgement): ReadonlyArray<object> =>
  ruleChanges.map(({ file, ...changes }) => ({ artifact: Key.relativeTo(view.base, file), ...changes }))

export const summary = ({ verdict: { findings, uncovered, unchecked }, isUndecided }: Judgement): string => {
  const files = findings.length + uncovered.length
  if (files === 0) return "Nothing has changed, so there is nothing to judge."
  const counted = (action: Action, word: (amount: number) => string): ReadonlyArray<string> => {
    const amount = findings.filter((finding) => finding.action === action).length
    return amount === 0 ? [] : [word(amount)]
  }
  const tally = [
    ...counted("deny", (amount) => `${amount} denied`),
    ...counted("warn", (amount) => Text.count(amount, "warning")),
    ...counted("annotate", (amount) => Text.count(amount, "note")),
  ]
  if (isUndecided) return `${Text.count(files, "file")} could not be judged, since a part of the check failed.`
  const extent = unchecked.length > 0 ? "checked in part" : "checked"
  return `${Text.count(files, "file")} ${extent}: ${tally.join(", ") || "no rule objects. That is not an approval"}.`
}
