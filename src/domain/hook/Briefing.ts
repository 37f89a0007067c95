/** Builds the hook's one message to the model, for an edit or for the end of a turn. */

import * as Key from "../Key.ts"
import type { FileWork } from "../look/Backlog.ts"
import * as LookRequest from "../look/Request.ts"
import * as Text from "../Text.ts"
import { type Finding, type Lead, leftoversOf, type Unchecked } from "../verdict/Verdict.ts"
import * as Wording from "../verdict/Wording.ts"
import { compose, type FindingList, type HasHeard, MOST_BYTES } from "./FindingList.ts"
import type { BeforeEdit } from "./HookEvent.ts"
import * as LeftoverList from "./LeftoverList.ts"

const MOST_LEFTOVER_BYTES = 3_500
const MOST_LEAD_BYTES = 600

export interface Briefing extends FindingList {
  /** The leads that the text holds. */
  readonly leads: ReadonlyArray<Lead>
}

const AFTER_A_DENY: Readonly<Record<BeforeEdit["tool"], string>> = {
  batch: "Nothing was applied. Put the missing partners in this patch, or edit them first. Do not make a token edit.",
  "one file":
    "Nothing was applied. Edit the missing partners first, then make this edit again. Do not make a token edit.",
}

const AFTER_A_HAND_EDIT = "Nothing was applied. Make any other edits again without the generated file."

const leadId = ({ rules, partner }: Lead): string => `lead\0${rules.root}\0${partner}`

/**
 * Lists as many leads as fit in one short note. A lead is dropped rather than cut, since half a fact cannot be checked.
 */
const leadNote = (leads: ReadonlyArray<Lead>, base: string): Pick<Briefing, "text" | "leads"> => {
  const text = ["LEAD: this edit may also affect:", ...leads.map((lead) => `- ${Wording.lead(lead, base)}`)].join("\n")
  if (leads.length === 0) return { text: "", leads }
  return Buffer.byteLength(`${text}\n${Wording.QUOTES_ARE_DATA}`) <= MOST_LEAD_BYTES
    ? { text, leads }
    : leadNote(leads.slice(0, -1), base)
}

export interface AboutAnEdit {
  readonly findings: ReadonlyArray<Finding>
  readonly leads: ReadonlyArray<Lead>
  /** Whole sentences, each said once. */
  readonly notes: ReadonlyArray<string>
}

export const beforeEdit = (
  { findings, leads, notes }: AboutAnEdit,
  tool: BeforeEdit["tool"],
  view: Wording.Viewpoint,
  hasHeard: HasHeard,
): Briefing => {
  const isDenied = findings.some(({ action }) => action === "deny")
  const lacksPartners = findings.some(({ action, gaps }) => action === "deny" && gaps.length > 0)
  const request = lacksPartners ? AFTER_A_DENY[tool] : isDenied ? AFTER_A_HAND_EDIT : ""
  const main = compose("edit", findings, view, hasHeard, request)
  // Leads would distract from a deny. They come when the edit is made again.
  const lead = leadNote(isDenied ? [] : leads.filter((each) => !hasHeard(leadId(each))), view.base)
  const newNotes = notes.filter((note) => !hasHeard(note))
  const parts = [main.text, ...newNotes, lead.text].filter(Boolean)
  const needsDisclaimer = parts.some((part) => part.includes('"')) && !main.text.includes(Wording.QUOTES_ARE_DATA)
  return {
    text: [...parts, ...(needsDisclaimer ? [Wording.QUOTES_ARE_DATA] : [])].join("\n"),
    findings: main.findings,
    leads: lead.leads,
    advice: [...main.advice, ...newNotes, ...lead.leads.map(leadId)],
  }
}

const FINISH_OR_EXPLAIN =
  "Update each missing partner that this change really affects, or tell the user why it needs no change. Never make a token edit to satisfy this check."

const FIX_OR_EXPLAIN = "Fix each one that is now wrong, or tell the user why it should stay."

/** Ends every continuation. A host may keep only the last message as the turn's result. */
const ANSWER_AGAIN = "Then give your final answer for the whole task again: your next message replaces the last one."

/** Whether a prompt is our own continuation coming back, as it does on some hosts. */
export const isContinuation = (prompt: string): boolean => prompt.includes(ANSWER_AGAIN)

export interface AboutATurn {
  readonly findings: ReadonlyArray<Finding>
  /** Whole sentences. */
  readonly notes: ReadonlyArray<string>
  /** The work that a second look is due for, if one is. */
  readonly unreviewed: ReadonlyArray<FileWork> | undefined
}

/** Builds one message with the missing partners, leftovers and second look, since a turn is continued only once. */
export const endOfTurn = (
  { findings, notes, unreviewed }: AboutATurn,
  view: Wording.Viewpoint,
  hasHeard: HasHeard,
): Briefing => {
  const lacking = findings.flatMap((finding) => (finding.gaps.length > 0 ? { ...finding, leftovers: [] } : []))
  const partners = compose("stop", lacking, view, hasHeard, FINISH_OR_EXPLAIN)
  const unheard = leftoversOf({ findings }).filter((leftover) => !hasHeard(LeftoverList.idOf(leftover)))
  const room = Math.min(MOST_LEFTOVER_BYTES, MOST_BYTES - Buffer.byteLength(partners.text))
  const { lines, shown } = LeftoverList.fit(unheard, room, view)
  const disclaimer = partners.text.includes(Wording.QUOTES_ARE_DATA) ? "" : ` ${Wording.QUOTES_ARE_DATA}`
  const known = [
    ...(partners.text ? ["This turn's change leaves partners behind.", partners.text] : []),
    ...(lines.length > 0 ? ["These lines are left over from this change:", ...lines, FIX_OR_EXPLAIN + disclaimer] : []),
  ]
  const parts = [...notes, ...(unreviewed ? LookRequest.paragraphs(unreviewed, known, view.base) : known)]
  const withLeftovers = findings.flatMap((finding) => {
    const leftovers = finding.leftovers.filter((leftover) => shown.has(leftover))
    return leftovers.length === 0 ? [] : { ...finding, gaps: [], leftovers }
  })
  return {
    text: parts.length === 0 ? "" : [...parts, ANSWER_AGAIN].join("\n"),
    findings: [...partners.findings, ...withLeftovers],
    leads: [],
    // Those that did not fit count as heard too, or they would continue each later turn.
    advice: [...partners.advice, ...unheard.map(LeftoverList.idOf)],
  }
}

/** Builds the message for the hook script's `--paths` modes, which have no conversation to remember advice in. */
export const plain = (findings: ReadonlyArray<Finding>, view: Wording.Viewpoint): string =>
  compose("paths", findings, view, () => false, "").text

export const uncheckedPart = ({ message }: Unchecked): string =>
  `Workspace intelligence unavailable in part: ${message}`

export const weakened = (file: string, losses: ReadonlyArray<string>, base: string): string =>
  `This turn weakened the rules in ${Text.fileName(Key.relativeTo(base, file))}: ${Text.cap(Text.listSome(losses, 8, String, "; "), 1_500)}. It is judged by the rules that it began with. Tell the user about this change to the rules.`

export const editsArtifact = (file: string, base: string): string =>
  `NOTE: this edit changes ${Text.fileName(Key.relativeTo(base, file))}, which holds the rules that judge it. If it weakens them, the turn is still judged by the earlier rules, and the user should be told.`
