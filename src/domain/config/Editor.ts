/**
 * Edits a config's text in place. Each edit must read back as exactly the intended data, or nothing is changed. No
 * edit loses a comment, and each comes with the splice that undoes it.
 */

import * as Result from "effect/Result"
import type { Style } from "../json/Layout.ts"
import { withoutBom } from "../Text.ts"
import type { ConfigFormat } from "./ConfigFormat.ts"
import * as Json from "./Json.ts"
import * as Splice from "./Splice.ts"
import * as Toml from "./Toml.ts"
import * as Values from "./Values.ts"

export interface EditedConfig {
  readonly text: string
  /** Applied in order, these give back the text as it was. */
  readonly undo: ReadonlyArray<Splice.Splice>
}

export const formatOf = (file: string): ConfigFormat => (file.endsWith(".toml") ? Toml.format : Json.format)

export const parse = (file: string, text: string): Result.Result<Values.Table, string> =>
  formatOf(file).parse(withoutBom(text))

/** The comments of a text, which must parse. */
export const commentsIn = (file: string, text: string): ReadonlyArray<string> =>
  formatOf(file).commentsIn(withoutBom(text))

/** Puts back the comments that an edit removed, each on a line of its own above the edit. */
const keepingComments = ({ commentsIn }: ConfigFormat, before: string, after: string): string => {
  const [start, end] = Splice.between(before, after)
  if (!/[#/]/.test(before.slice(start, end))) return after
  const kept = [...commentsIn(after)]
  const lost = commentsIn(before).filter((comment) => {
    const index = kept.indexOf(comment)
    if (index >= 0) kept.splice(index, 1)
    return index < 0
  })
  const at = Splice.startOfLine(after, start)
  const indent = /^[ \t]*/.exec(before.slice(at))?.[0] ?? ""
  return Splice.apply(after, [[at, at, lost.map((comment) => indent + comment + Splice.eolOf(before)).join("")]])
}

/**
 * Whether the data has room for the edit: each step of its path is absent, or is a table or a list as the path needs.
 */
const fits = (data: unknown, { op, path }: Values.DataEdit): boolean => {
  const isAbsentOr = (value: unknown, test: (value: unknown) => boolean): boolean => value === undefined || test(value)
  const holders = path.every((step, depth) =>
    isAbsentOr(Values.get(data, path.slice(0, depth)), typeof step === "number" ? Array.isArray : Values.isTable),
  )
  return holders && (op !== "append" || isAbsentOr(Values.get(data, path), Array.isArray))
}

/** Applies the edits in order. `usual` is the layout for JSON that shows none of its own. */
export const apply = (
  file: string,
  text: string,
  edits: ReadonlyArray<Values.DataEdit>,
  usual?: Style,
): Result.Result<EditedConfig, string> =>
  Result.gen(function* () {
    const format = formatOf(file)
    const bom = text.slice(0, text.length - withoutBom(text).length)
    let edited: EditedConfig = { text, undo: [] }
    let data = yield* parse(file, text)
    for (const edit of edits) {
      const name = Values.printKey(edit.path)
      if (!fits(data, edit))
        return yield* Result.fail(`${name}, or a key above it, is not of the type that the agent expects`)
      const unsure = `${name} is written in a way that wjson cannot edit with certainty`
      const intended = Values.after(data, edit)
      const before = withoutBom(edited.text)
      const after = yield* Result.try({
        try: () => bom + keepingComments(format, before, format.edit(before, edit, usual)),
        catch: () => unsure,
      })
      data = yield* Result.mapError(parse(file, after), () => unsure)
      if (!Values.isSame(data, intended)) return yield* Result.fail(unsure)
      edited = { text: after, undo: [Splice.between(after, edited.text), ...edited.undo] }
    }
    return edited
  })

/** Removes whole comment lines that match, unless one turns out to be part of a string. */
export const withoutComments = (file: string, text: string, pattern: RegExp): string =>
  [...text.matchAll(pattern)].reverse().reduce((sofar, found) => {
    const shorter = Splice.apply(sofar, [[found.index, found.index + found[0].length, ""]])
    const before = Result.getOrUndefined(parse(file, sofar))
    const after = Result.getOrUndefined(parse(file, shorter))
    return Values.isSame(before, after) ? shorter : sofar
  }, text)
