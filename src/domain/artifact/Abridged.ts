/**
 * In a large repository, most of an artifact is `fileIndex` entries that hold only numbers and bear on no decision.
 * Matching them costs far less than parsing them. Only valid JSON is cut, so a broken file stays broken.
 */
import * as Predicate from "effect/Predicate"
import * as Result from "effect/Result"
import type { Members } from "./Fields.ts"
import * as JsonText from "./JsonText.ts"

/** Below this, compiling the patterns costs more than they save. */
const LEAST_LENGTH = 50_000

const SPACE = String.raw`[ \t\r\n]*`
const TEXT = String.raw`[^"\\\x00-\x1f]*`
const STRING = String.raw`"${TEXT}(?:\\["\\/bfnrt]${TEXT}){0,99}"`
const NAME = `${SPACE}${STRING}${SPACE}:${SPACE}`
const NUMERIC = String.raw`${NAME}-?(?:0|[1-9]\d*)(?:\.\d+)?`
const LOOSE = `[^{}"/]*(?:${STRING}[^{}"/]*){0,99}`

// Every repetition is bounded, so that the patterns' own stack stays small.
const PLAIN_ENTRIES = new RegExp(String.raw`(?:${NAME}\{(?:${NUMERIC}(?:,${NUMERIC}){0,9})?${SPACE}\},){0,999}`, "y")
const OTHER_ENTRY = new RegExp(String.raw`${NAME}\{${LOOSE}(?:\{${LOOSE}\}${LOOSE}){0,99}\},`, "y")

/** Put at the start of the cut, to show afterwards that it was made in the real index. It is no valid path. */
const MARK = "/abridged/"

const cut = (text: string, start: number): string | undefined => {
  const kept = [text.slice(0, start), `"${MARK}":{},`]
  let [at, before] = [start, -1]
  while (at > before) {
    before = at
    const other = JsonText.endOf(PLAIN_ENTRIES, text, at)
    at = JsonText.endOf(OTHER_ENTRY, text, other)
    kept.push(text.slice(other, at))
  }
  return at === start ? undefined : kept.join("") + text.slice(at)
}

const indexIn = (root: unknown): unknown =>
  Predicate.isObject(root) && Predicate.isObject(root.generated) ? root.generated.fileIndex : undefined

export interface Abridged {
  /** Its index has at least every entry that holds more than numbers. */
  readonly root: Members
  readonly wholeIndex: () => unknown
}

export const whole = (root: Members): Abridged => ({ root, wholeIndex: () => indexIn(root) })

/** Undefined if the text must be parsed whole. */
export const read = (text: string): Abridged | undefined => {
  const opening = text.length < LEAST_LENGTH ? null : /"fileIndex": ?\{/.exec(text)
  const shorter = opening && cut(text, opening.index + opening[0].length)
  const root = shorter && Result.getOrUndefined(Result.flatMap(JsonText.withinLimits(shorter), JsonText.toStrictValue))
  if (!Predicate.isObject(root) || !Predicate.hasProperty(indexIn(root), MARK)) return undefined
  return { root, wholeIndex: () => indexIn(Result.getOrUndefined(JsonText.toStrictValue(text))) }
}
