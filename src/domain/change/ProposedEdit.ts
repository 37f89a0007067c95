/** What an agent's edit tool is about to do to one file. The path is as the tool gave it. */

import { linesOf } from "./Diff.ts"
import { added, type Hunk } from "./Hunk.ts"
import * as Substance from "./Substance.ts"

export type ProposedEdit =
  /** Creates the file, or replaces all of it. */
  | { readonly _tag: "Write"; readonly path: string; readonly content: string }
  | { readonly _tag: "Delete"; readonly path: string }
  /** Replaces text, at its first place or at all of them. */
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

const sideOf = (lines: ReadonlyArray<string>, leftOut: "+" | "-"): ReadonlyArray<string> =>
  lines.flatMap((line) => (line[0] === leftOut ? [] : [line.slice(1)]))

/** False for an edit that spells out the same text on both sides, white space aside. */
export const mayChangeAnything = (edit: ProposedEdit): boolean => {
  if (edit._tag === "Replace") return !Substance.differOnlyInWhiteSpace(edit.before, edit.after)
  return edit._tag !== "Patch" || edit.movesTo !== undefined || !Substance.changeOnlyWhiteSpace(edit.hunks)
}

/** Where these lines first stand at or after `from`, white space at their ends aside, or -1. */
const find = (lines: ReadonlyArray<string>, wanted: ReadonlyArray<string>, from: number): number =>
  lines.findIndex((_, at) => at >= from && wanted.every((line, index) => lines[at + index]?.trim() === line.trim()))

/** A hunk that only adds, or whose place cannot be found, goes at the end. */
const patched = (text: string, hunks: Extract<ProposedEdit, { _tag: "Patch" }>["hunks"]): string => {
  let [lines, from] = [linesOf(text), 0]
  for (const hunk of hunks) {
    const [before, after] = [sideOf(hunk.lines, "+"), sideOf(hunk.lines, "-")]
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

/** The file's text once the edit has landed. Undefined if it is deleted, or if the edit does not say. */
export const applyTo = (text: string | undefined, edit: ProposedEdit): string | undefined => {
  switch (edit._tag) {
    case "Write":
      return edit.content
    case "Patch":
      return patched(text ?? "", edit.hunks)
    case "Replace": {
      const [whole, before] = [unixText(text ?? ""), unixText(edit.before)]
      return edit.everywhere ? whole.replaceAll(before, () => edit.after) : whole.replace(before, () => edit.after)
    }
    case "Delete":
    case "Unspecified":
      return undefined
  }
}
