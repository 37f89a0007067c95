/** Fits findings into one message for the model, worst first. */
import * as Key from "../Key.ts"
import * as Text from "../Text.ts"
import { type Finding, worstFirst } from "../verdict/Verdict.ts"
import * as Wording from "../verdict/Wording.ts"

/** Codex shortens context past about 10,000 bytes. */
const MOST_BYTES = 7_000
const MOST_WAIVER_OFFERS = 3

export interface Briefing {
  readonly text: string
  /** The pieces of advice in it, to be said only once. */
  readonly advice: ReadonlyArray<string>
}

/** Advice is the same piece while it is about the same file, the same partners and the same waivers. */
const adviceId = (occasion: string, { path, action, gaps, waivers }: Finding): string =>
  [
    occasion,
    path,
    action,
    waivers.length,
    ...gaps.map(({ partners }) => `${partners.length}:${partners.slice(0, 20)}`),
  ].join("\0")

type WasSaid = (advice: string) => boolean

/** A deny is repeated every time. Advice is looked up only until the message is full, since a patch may be huge. */
const select = (
  occasion: string,
  findings: ReadonlyArray<Finding>,
  base: string,
  wasSaid: WasSaid,
): { readonly shown: ReadonlyArray<Finding>; readonly text: string } => {
  const shown: Array<Finding> = []
  const messages: Array<string> = []
  let room = MOST_BYTES
  for (const [index, finding] of worstFirst(findings).entries()) {
    if (finding.action !== "deny" && wasSaid(adviceId(occasion, finding))) continue
    const message = Text.cap(Wording.message(finding, base), MOST_BYTES / 3)
    room -= Buffer.byteLength(message)
    if (room < 0 && shown.length > 0) {
      messages.push(
        `Findings on ${Text.count(findings.length - index, "more file")} are left out; wjson check lists them all.`,
      )
      break
    }
    shown.push(finding)
    messages.push(message)
  }
  return { shown, text: messages.join(" | ") }
}

const compose = (
  occasion: string,
  findings: ReadonlyArray<Finding>,
  view: Wording.Viewpoint,
  wasSaid: WasSaid,
  request: string,
): Briefing => {
  const { shown, text } = select(occasion, findings, view.base, wasSaid)
  const offers = shown
    .filter(({ action }) => action === "deny")
    .slice(0, MOST_WAIVER_OFFERS)
    .map((finding) => Wording.waiverOffer(finding, view))
  const closing = [request, ...(text.includes('"') ? [Wording.QUOTES_ARE_DATA] : [])].join(" ").trim()
  return {
    text: text === "" ? "" : [text, closing, ...offers].filter(Boolean).join("\n"),
    advice: shown.filter(({ action }) => action !== "deny").map((finding) => adviceId(occasion, finding)),
  }
}

const NOT_APPLIED =
  "Nothing was applied. Put the missing partners in this patch, or edit them first. Do not make a token edit."
const FINISH_OR_EXPLAIN =
  "Update each missing partner that this change really affects, or tell the user why it needs no change. Never make a token edit to satisfy this check."

/** The text is empty if there is nothing new to say. */
export const beforeEdit = (findings: ReadonlyArray<Finding>, view: Wording.Viewpoint, wasSaid: WasSaid): Briefing =>
  compose("edit", findings, view, wasSaid, findings.some(({ action }) => action === "deny") ? NOT_APPLIED : "")

export const endOfTurn = (findings: ReadonlyArray<Finding>, view: Wording.Viewpoint, wasSaid: WasSaid): Briefing => {
  const { text, advice } = compose("stop", findings, view, wasSaid, FINISH_OR_EXPLAIN)
  return { text: text && `This turn's change leaves partners behind.\n${text}`, advice }
}

/** For a caller that only lists paths. */
export const plain = (findings: ReadonlyArray<Finding>, view: Wording.Viewpoint): string =>
  compose("", findings, view, () => false, "").text

export const weakened = (file: string, losses: ReadonlyArray<string>, base: string): string =>
  `This turn weakened the rules in ${Text.fileName(Key.relativeTo(base, file))}: ${Text.cap(Text.listSome(losses, 8, String, "; "), 1_500)}. It is judged by the rules that it began with. Tell the user about this change to the rules.`

export const editsArtifact = (file: string, base: string): string =>
  `NOTE: this patch changes ${Text.fileName(Key.relativeTo(base, file))}, which holds the rules that judge it. If it weakens them, the turn is still judged by the earlier rules, and the user should be told.`
