/** Holds an answer's text and its structured content to the limit each, cutting the least important first. */
import * as Schema from "effect/Schema"
import * as Text from "../../domain/Text.ts"
import type { CheckedEvidence } from "../../domain/verdict/Verdict.ts"

export const CHARACTER_LIMIT = 12_000

export const cutFields = {
  truncated: Schema.optionalKey(Schema.Boolean),
  omitted: Schema.optionalKey(Schema.Int.annotate({ description: "List items left out, over all lists" })),
  characterLimit: Schema.optionalKey(Schema.Int),
}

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

/** Shortens things to one level of detail, and keeps count. */
export interface Scissors {
  /** How many items of the answer's main list to keep. */
  readonly entries: number
  readonly detail: Detail
  readonly isFullDetail: boolean
  readonly list: <A>(items: ReadonlyArray<A>, keep: number) => ReadonlyArray<A>
  readonly text: (text: string, scale?: number) => string
  readonly evidence: (records: ReadonlyArray<CheckedEvidence>) => ReadonlyArray<CheckedEvidence>
}

export interface Answer<A> {
  readonly structured: A
  readonly text: string
}

export interface Draft<A> {
  readonly entries: number
  /** Detail gives way before any of the first this many entries does. */
  readonly essential: number
  readonly write: (scissors: Scissors) => Answer<A>
}

const attempt = <A extends object>(draft: Draft<A>, entries: number, detail: Detail): Answer<A> => {
  let [omitted, isShortened] = [0, false]
  const list: Scissors["list"] = (items, keep) => {
    omitted += Math.max(0, items.length - keep)
    return items.slice(0, keep)
  }
  const text: Scissors["text"] = (whole, scale = 1) => {
    isShortened ||= whole.length > detail.characters * scale
    return Text.excerpt(whole, detail.characters * scale)
  }
  const evidence: Scissors["evidence"] = (records) =>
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

const fits = ({ structured, text }: Answer<object>): boolean =>
  text.length <= CHARACTER_LIMIT && JSON.stringify(structured).length <= CHARACTER_LIMIT

export const fit = <A extends object>(draft: Draft<A>): Answer<A> => {
  const richest = [FULL, REDUCED, BRIEF].find((detail) => fits(attempt(draft, draft.essential, detail)))
  const detail = richest ?? (fits(attempt(draft, 1, BRIEF)) ? BRIEF : BAREST)
  let [low, high] = [richest === undefined ? 0 : draft.essential, draft.entries]
  for (let next = high; low < high; next = Math.ceil((low + high) / 2)) {
    if (fits(attempt(draft, next, detail))) low = next
    else high = next - 1
  }
  return attempt(draft, low, detail)
}
