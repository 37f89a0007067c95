/** What an agent's edit tool is about to do to one file. The path is as the tool gave it. */

import { linesOf } from "./Diff.ts"
import { added, type Hunk } from "./Hunk.ts"
import * as Substance from "./Substance.ts"

export type ProposedEdit =
  /** Creates the file, or replaces all of it. */
  | { readonly _tag: "Write"; readonly path: string; readonly content: string }
  | { readonly _tag: "Delete"; readonly path: string }
  /** Replaces the first occurrence of some text, or every occurrence. */
  | {
      readonly _tag: "Replace"
      readonly path: string
      readonly before: string
      readonly after: string
      readonly everywhere: boolean
    }
  /** Applies hunks that are found by their content, in order, and perhaps moves the file. */
  | {
      readonly _tag: "Patch"
      readonly path: string
      readonly hunks: ReadonlyArray<Pick<Hunk, "heading" | "lines">>
      readonly movesTo?: string | undefined
    }
  /** Changes the file in a way that the event does not spell out, such as one cell of a notebook. */
  | { readonly _tag: "Unspecified"; readonly path: string }

const linesWithout = (leftOut: "+" | "-", lines: ReadonlyArray<string>): ReadonlyArray<string> =>
  lines.flatMap((line) => (line[0] === leftOut ? [] : [line.slice(1)]))

/** Returns false if the edit's old and new text differ only in white space. */
export const mayChangeAnything = (edit: ProposedEdit): boolean => {
  if (edit._tag === "Replace") return !Substance.differOnlyInWhiteSpace(edit.before, edit.after)
  return edit._tag !== "Patch" || edit.movesTo !== undefined || !Substance.changeOnlyWhiteSpace(edit.hunks)
}

/**
 * Returns the first index at or after `from` where `wanted` occurs, or -1. White space at the ends of lines is ignored.
 */
const find = (lines: ReadonlyArray<string>, wanted: ReadonlyArray<string>, from: number): number =>
  lines.findIndex((_, at) => at >= from && wanted.every((line, index) => lines[at + index]?.trim() === line.trim()))

/** Applies hunks in order. One that only adds lines, or whose place cannot be found, is added at the end. */
const patched = (text: string, hunks: Extract<ProposedEdit, { _tag: "Patch" }>["hunks"]): string => {
  let lines = linesOf(text)
  let from = 0
  for (const hunk of hunks) {
    const before = linesWithout("+", hunk.lines)
    const after = linesWithout("-", hunk.lines)
    if (hunk.heading !== "") from = Math.max(from, find(lines, [hunk.heading], from))
    const found = before.length === 0 ? -1 : find(lines, before, from)
    lines =
      found < 0
        ? [...lines, ...added(hunk)]
        : [...lines.slice(0, found), ...after, ...lines.slice(found + before.length)]
    if (found >= 0) from = found + after.length
  }
  return lines.map((line) => `${line}\n`).join("")
}

const unixText = (text: string): string => text.replaceAll("\r\n", "\n")

/** Returns the file's text after the edit. Undefined if the edit deletes the file, or does not give its new text. */
export const applyTo = (text: string | undefined, edit: ProposedEdit): string | undefined => {
  switch (edit._tag) {
    case "Write":
      return edit.content
    case "Patch":
      return patched(text ?? "", edit.hunks)
    case "Replace": {
      const whole = unixText(text ?? "")
      const before = unixText(edit.before)
      return edit.everywhere ? whole.replaceAll(before, () => edit.after) : whole.replace(before, () => edit.after)
    }
    case "Delete":
    case "Unspecified":
      return undefined
  }
}
