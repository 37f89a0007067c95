/** Lists findings for the model: worst first, within a size limit, and without repeating advice. */
import * as Text from "../Text.ts"
import * as FindingText from "../verdict/FindingText.ts"
import * as Folding from "../verdict/Folding.ts"
import { type Finding, worstFirst } from "../verdict/Verdict.ts"
import * as Wording from "../verdict/Wording.ts"

/** Hosts shorten context past about 10,000 bytes. */
export const MOST_BYTES = 7_000
const MOST_WAIVER_OFFERS = 3

export interface FindingList {
  /** Empty if there is nothing new to say. */
  readonly text: string
  /** The findings that the text holds. */
  readonly findings: ReadonlyArray<Finding>
  /** An id for each piece of advice in the text. The caller stores them, so that no advice is given twice. */
  readonly advice: ReadonlyArray<string>
}

/** When a message is sent: before an edit, at the end of a turn, or for a plain list of paths. */
type Occasion = "edit" | "stop" | "paths"

/** Identifies advice by its file, action, partners and waivers, and by its reason if it asks for a fresh edit. */
const adviceId = (occasion: Occasion, finding: Finding): string =>
  [
    occasion,
    occasion === "edit" ? Folding.topicOf(finding) : finding.path,
    finding.action,
    finding.waivers.length,
    ...finding.gaps.map(({ partners, since, why }) => `${partners.length}:${partners.slice(0, 20)}:${since && why}`),
  ].join("\0")

/**
 * Whether to say it even if the model has heard it: a deny, or a recorded rule whose condition this turn has met again.
 */
const isAlwaysSaid = (occasion: Occasion, { action, gaps }: Finding): boolean =>
  action === "deny" || (occasion === "stop" && gaps.some(({ origin, since }) => origin === "recorded" && since))

/** Says whether the model has already been given the advice with this id. */
export type HasHeard = (advice: string) => boolean

/** Picks the findings that are new and fit. It stops once the message is full, since a patch may have thousands. */
const select = (
  occasion: Occasion,
  findings: ReadonlyArray<Finding>,
  view: Wording.Viewpoint,
  hasHeard: HasHeard,
): { readonly shown: ReadonlyArray<Finding>; readonly text: string } => {
  const shown: Array<Finding> = []
  const messages: Array<string> = []
  let room = MOST_BYTES
  for (const [index, finding] of worstFirst(findings).entries()) {
    if (!isAlwaysSaid(occasion, finding) && hasHeard(adviceId(occasion, finding))) continue
    const message = Text.cap(FindingText.message(finding, view.base), MOST_BYTES / 3)
    room -= Buffer.byteLength(message)
    if (room < 0 && shown.length > 0) {
      messages.push(
        `Findings on ${Text.count(findings.length - index, "more file")} are left out; ${Wording.command(view, "check")} lists them all.`,
      )
      break
    }
    shown.push(finding)
    messages.push(message)
  }
  return { shown, text: messages.join(" | ") }
}

/** Lists the findings, then `request`, then a waiver command for the first few denies. */
export const compose = (
  occasion: Occasion,
  findings: ReadonlyArray<Finding>,
  view: Wording.Viewpoint,
  hasHeard: HasHeard,
  request: string,
): FindingList => {
  const { shown, text } = select(occasion, Folding.fold(findings), view, hasHeard)
  const offers = shown
    .filter(({ action }) => action === "deny")
    .slice(0, MOST_WAIVER_OFFERS)
    .map((finding) => Wording.waiverOffer(finding, view))
  const closing = [request, ...(text.includes('"') ? [Wording.QUOTES_ARE_DATA] : [])].join(" ").trim()
  return {
    text: text === "" ? "" : [text, closing, ...offers].filter(Boolean).join("\n"),
    findings: shown,
    advice: shown.filter(({ action }) => action !== "deny").map((finding) => adviceId(occasion, finding)),
  }
}
