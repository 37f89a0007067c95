/** What `check` found, ready for any format. */

import type { Waiver } from "../../../domain/artifact/Workspace.ts"
import * as Text from "../../../domain/Text.ts"
import { type Finding, type Verdict, worstFirst } from "../../../domain/verdict/Verdict.ts"
import * as Wording from "../../../domain/verdict/Wording.ts"

/** What a branch did to one artifact, for whoever reviews it. */
export interface RuleChanges {
  readonly artifact: string
  readonly weakened: ReadonlyArray<string>
  readonly waivers: ReadonlyArray<Waiver>
}

export interface Judgement {
  readonly verdict: Verdict
  readonly view: Wording.Viewpoint
  readonly workspaceVersion: string | null
  readonly ruleChanges: ReadonlyArray<RuleChanges>
  readonly notes: ReadonlyArray<string>
}

export const noteworthy = ({ verdict }: Judgement): ReadonlyArray<Finding> =>
  worstFirst(verdict.findings.filter(({ action }) => action !== "none"))

export interface ReviewNote {
  readonly kind: "weakened-rule" | "added-waiver"
  readonly artifact: string
  readonly text: string
}

export const forReviewer = ({ ruleChanges }: Judgement): ReadonlyArray<ReviewNote> =>
  ruleChanges.flatMap(({ artifact, weakened, waivers }) => [
    ...weakened.map(
      (loss): ReviewNote => ({ kind: "weakened-rule", artifact, text: `Rule weakened on this branch: ${loss}.` }),
    ),
    ...waivers.map(
      (waiver): ReviewNote => ({
        kind: "added-waiver",
        artifact,
        text: `Waiver added on this branch: for ${Text.fileName(waiver.path)}, ${Wording.waiver(waiver.partner, waiver)}.`,
      }),
    ),
  ])

export const summary = ({ verdict: { findings, uncovered } }: Judgement): string => {
  const files = findings.length + uncovered.length
  if (files === 0) return "Nothing has changed, so there is nothing to judge."
  const tally = (["deny", "warn", "annotate"] as const).flatMap((action, index) => {
    const amount = findings.filter((finding) => finding.action === action).length
    return amount === 0 ? [] : [index === 0 ? `${amount} denied` : Text.count(amount, index === 1 ? "warning" : "note")]
  })
  return `${Text.count(files, "file")} checked: ${tally.join(", ") || "no rule objects. That is not an approval"}.`
}
