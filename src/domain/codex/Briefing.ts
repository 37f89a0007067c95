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
export const adviceId = (occasion: string, { path, action, gaps, waivers }: Finding): string =>
  [
    occasion,
    path,
    action,
    waivers.length,
    ...gaps.map(({ partners }) => `${partners.length}:${partners.slice(0, 20)}`),
  ].join("\0")

const select = (
  findings: ReadonlyArray<Finding>,
  base: string,
): { readonly shown: ReadonlyArray<Finding>; readonly text: string } => {
  const shown: Array<Finding> = []
  const messages: Array<string> = []
  let room = MOST_BYTES
  for (const finding of worstFirst(findings)) {
    const message = Text.cap(Wording.message(finding, base), MOST_BYTES / 3)
    room -= new TextEncoder().encode(message).length
    if (room < 0 && shown.length > 0) break
    shown.push(finding)
    messages.push(message)
  }
  const left = findings.length - shown.length
  if (left > 0) messages.push(`Findings on ${Text.count(left, "more file")} are left out; wjson check lists them all.`)
  return { shown, text: messages.join(" | ") }
}

const compose = (
  occasion: string,
  findings: ReadonlyArray<Finding>,
  view: Wording.Viewpoint,
  request: string,
): Briefing => {
  const { shown, text } = select(findings, view.base)
  const offers = shown
    .filter(({ action }) => action === "deny")
    .slice(0, MOST_WAIVER_OFFERS)
    .map((finding) => Wording.waiverOffer(finding, view))
  const closing = [request, ...(text.includes('"') ? [Wording.QUOTES_ARE_DATA] : [])].join(" ").trim()
  return {
    text: [text, closing, ...offers].filter(Boolean).join("\n"),
    advice: shown.filter(({ action }) => action !== "deny").map((finding) => adviceId(occasion, finding)),
  }
}

export const BEFORE_EDIT = "edit"
export const END_OF_TURN = "stop"

export const beforeEdit = (findings: ReadonlyArray<Finding>, view: Wording.Viewpoint): Briefing =>
  compose(
    BEFORE_EDIT,
    findings,
    view,
    findings.some(({ action }) => action === "deny")
      ? "Nothing was applied. Put the missing partners in this patch, or edit them first. Do not make a token edit."
      : "",
  )

export const endOfTurn = (findings: ReadonlyArray<Finding>, view: Wording.Viewpoint): Briefing => {
  const request =
    "Update each missing partner that this change really affects, or tell the user why it needs no change. Never make a token edit to satisfy this check."
  const { text, advice } = compose(END_OF_TURN, findings, view, request)
  return { text: `This turn's change leaves partners behind.\n${text}`, advice }
}

export const weakened = (file: string, losses: ReadonlyArray<string>, base: string): string =>
  `This turn weakened the rules in ${Text.fileName(Key.relativeTo(base, file))}: ${Text.cap(Text.listSome(losses, 8, String, "; "), 1_500)}. It is judged by the rules that it began with. Tell the user about this change to the rules.`

export const editsArtifact = (file: string, base: string): string =>
  `NOTE: this patch changes ${Text.fileName(Key.relativeTo(base, file))}, which holds the rules that judge it. If it weakens them, the turn is still judged by the earlier rules, and the user should be told.`
