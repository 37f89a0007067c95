/**
 * Fits a tool's answer into the character limit, by cutting the least important parts first. The text and the
 * structured content each have the whole limit.
 */
import * as Schema from "effect/Schema"
import * as Text from "../../domain/Text.ts"
import type { CheckedEvidence } from "../../domain/verdict/Verdict.ts"

export const CHARACTER_LIMIT = 12_000

export const cutFields = {
  truncated: Schema.optionalKey(Schema.Boolean),
  omitted: Schema.optionalKey(Schema.Int.annotate({ description: "List items left out, over all lists" })),
  characterLimit: Schema.optionalKey(Schema.Int),
}

/** How much is kept: the characters of one text, and the items of each kind of list. */
interface Detail {
  readonly characters: number
  readonly evidence: number
  readonly partners: number
  readonly missing: number
}

/** No more than 2,400 items of any list could fit. */
const FULL: Detail = { characters: 2_000, evidence: 2_400, partners: 2_400, missing: 2_400 }
const REDUCED: Detail = { characters: 400, evidence: 5, partners: 100, missing: 100 }
const BRIEF: Detail = { characters: 160, evidence: 1, partners: 5, missing: 20 }
/** For names so long that not one brief entry fits. */
const BAREST: Detail = { characters: 80, evidence: 0, partners: 0, missing: 1 }

/** Shortens lists and texts to one level of detail, and counts what it leaves out. */
export interface Shortener {
  /** How many items of the answer's main list to keep. */
  readonly entries: number
  readonly detail: Detail
  readonly isFullDetail: boolean
  readonly list: <A>(items: ReadonlyArray<A>, keep: number) => ReadonlyArray<A>
  /** `scale` multiplies the number of characters that are kept. */
  readonly text: (text: string, scale?: number) => string
  readonly evidence: (records: ReadonlyArray<CheckedEvidence>) => ReadonlyArray<CheckedEvidence>
}

export interface ToolAnswer<A> {
  readonly structured: A
  readonly text: string
}

/** An answer that can be written at any length. */
export interface AnswerDraft<A> {
  /** The length of its main list. */
  readonly entries: number
  /**
   * How many entries at the start of that list matter more than detail. Detail is reduced before any of them is cut.
   */
  readonly essential: number
  readonly write: (cut: Shortener) => ToolAnswer<A>
}

const attempt = <A extends object>(draft: AnswerDraft<A>, entries: number, detail: Detail): ToolAnswer<A> => {
  let omitted = 0
  let isShortened = false
  const list: Shortener["list"] = (items, keep) => {
    omitted += Math.max(0, items.length - keep)
    return items.slice(0, keep)
  }
  const text: Shortener["text"] = (whole, scale = 1) => {
    isShortened ||= whole.length > detail.characters * scale
    return Text.excerpt(whole, detail.characters * scale)
  }
  const evidence: Shortener["evidence"] = (records) =>
    list(records, detail.evidence).map(({ claim, command, output, verification }) => ({
      claim: text(claim),
      ...(command === undefined ? {} : { command: text(command) }),
      ...(output === undefined ? {} : { output: text(output) }),
      ...(verification === undefined ? {} : { verification }),
    }))
  const answer = draft.write({ entries, detail, isFullDetail: detail === FULL, list, text, evidence })
  if (omitted === 0 && !isShortened) return answer
  const cuts = [
    ...(omitted > 0 ? [`${Text.count(omitted, "list item")} left out`] : []),
    ...(isShortened ? ["long text shortened"] : []),
  ]
  return {
    structured: { ...answer.structured, truncated: true, omitted, characterLimit: CHARACTER_LIMIT },
    text: `${answer.text}\n[Truncated to fit ${Text.count(CHARACTER_LIMIT, "character")}: ${cuts.join(", ")}.]`,
  }
}

const fits = ({ structured, text }: ToolAnswer<object>): boolean =>
  text.length <= CHARACTER_LIMIT && JSON.stringify(structured).length <= CHARACTER_LIMIT

/**
 * Takes the most detail at which the essential entries fit, then searches for the most entries that fit at that detail.
 */
export const fit = <A extends object>(draft: AnswerDraft<A>): ToolAnswer<A> => {
  const richest = [FULL, REDUCED, BRIEF].find((detail) => fits(attempt(draft, draft.essential, detail)))
  const detail = richest ?? (fits(attempt(draft, 1, BRIEF)) ? BRIEF : BAREST)
  let low = richest === undefined ? 0 : draft.essential
  let high = draft.entries
  for (let next = high; low < high; next = Math.ceil((low + high) / 2)) {
    if (fits(attempt(draft, next, detail))) low = next
    else high = next - 1
  }
  return attempt(draft, low, detail)
}
