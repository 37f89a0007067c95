/**
 * Parses rules that are written in a file's own comments, between an IfChange and a ThenChange directive. They have no
 * evidence, so they only warn. They are not in the artifact, so they have no record in kinds/.
 */

import * as Path from "node:path"
import { linesOf } from "../change/Diff.ts"
import type { Hunk } from "../change/Hunk.ts"
import { withoutWhiteSpace } from "../change/Substance.ts"
import * as Key from "../Key.ts"
import * as Markdown from "../Markdown.ts"

/** A file that must change when a block does. */
interface BlockTarget {
  readonly key: Key.Key
  /** If set, the edit must be inside the block with this label. */
  readonly label: string | undefined
}

export interface Block {
  readonly label: string | undefined
  /** The lines of its two directives, counted from 1. */
  readonly opens: number
  readonly closes: number
  /** The arguments of ThenChange, as they were typed. */
  readonly targets: ReadonlyArray<string>
  /** The text between its directives, without white space. */
  readonly body: string
}

export const MARK = "LINT.IfChange"

/**
 * Matches a directive with nothing but comment marks before it, so that prose or code that mentions one does not count.
 */
const DIRECTIVE =
  /^\s*(?:[^\w\s`"]{1,5}\s*|"\s+|(?:dnl|rem)\s+){0,3}LINT\.(IfChange|ThenChange)(?=\s*(?:$|[^\w\s`])|\s*\()\s*(\(.*)?/i
const COMMENT_OPENING = /^\s*(?:\/\/+(?=\s)|#+|--+|;+|%+|\*|<!--)?\s*/
const MOST_DIRECTIVE_LINES = 100

/**
 * Returns a directive's arguments. `first` starts at the opening bracket, and the list may go on in the `following`
 * lines.
 */
const argumentsFrom = (first: string, following: ReadonlyArray<string>): ReadonlyArray<string> => {
  let text = first.slice(1)
  const isClosed = (): boolean => text.split(")").length > text.split("(").length
  for (const line of following) {
    if (isClosed()) break
    text += `,${line.replace(COMMENT_OPENING, "")}`
  }
  const inside = /^((?:[^()]|\([^()]*\))*)\)/.exec(text)?.[1] ?? ""
  return inside.split(",").flatMap((typed) => typed.replace(/^[\s"'[]*["']|["'][\s\]\\]*$|\\\s*$/g, "").trim() || [])
}

/** Returns a file's blocks, which may nest. It skips an unmatched directive, and examples in a Markdown code block. */
export const blocksIn = (name: string, text: string): ReadonlyArray<Block> => {
  const lines = linesOf(text)
  const fenced = Markdown.isMarkdown(name) ? Markdown.fencedLines(lines) : []
  const open: Array<Pick<Block, "label" | "opens">> = []
  return lines.flatMap((line, index) => {
    const [, directive, rest] = (line.includes("LINT.") && !fenced[index] && DIRECTIVE.exec(line)) || []
    if (directive === undefined) return []
    const given = rest === undefined ? [] : argumentsFrom(rest, lines.slice(index + 1, index + MOST_DIRECTIVE_LINES))
    if (directive === "IfChange") open.push({ label: given[0], opens: index + 1 })
    const opening = directive === "IfChange" ? undefined : open.pop()
    if (opening === undefined) return []
    const body = withoutWhiteSpace(lines.slice(opening.opens, index).join("\n"))
    return { ...opening, closes: index + 1, targets: given, body }
  })
}

/** Identifies a block by its label and text, so that it is recognised after it has been moved or re-indented. */
export const contentOf = ({ label = "", body }: Block): string => `${label}\n${body}`

/** A line that a change adds or removes. */
export interface EditedLine {
  readonly sign: "+" | "-"
  readonly text: string
  /** Its line number after the change. For a removed line, that is where it used to be. */
  readonly line: number
}

/**
 * Returns the non-blank lines that the hunks add or remove inside a block. The block is from the text before the
 * change.
 */
export const editsIn = ({ opens, closes }: Block, hunks: ReadonlyArray<Hunk>): ReadonlyArray<EditedLine> => {
  const edits: Array<EditedLine> = []
  for (const { beforeStart, afterStart, lines } of hunks) {
    if (beforeStart > closes || beforeStart + lines.length < opens) continue
    let before = beforeStart
    let after = afterStart
    // A line that takes the place of the opening directive is not inside the block.
    let replacesDirective = false
    for (const line of lines) {
      const sign = line[0] === "+" ? "+" : "-"
      const isInside = before > opens && (sign === "+" ? before <= closes && !replacesDirective : before < closes)
      if (line[0] !== " " && isInside && line.slice(1).trim() !== "")
        edits.push({ sign, text: line.slice(1), line: Math.max(1, after) })
      if (line[0] !== "-") replacesDirective = false
      else if (before === opens) replacesDirective = true
      if (line[0] !== "+") before++
      if (line[0] !== "-") after++
    }
  }
  return edits
}

/**
 * Returns the files that a typed target may mean, likeliest first. A path that starts with `/` or `//` is relative to
 * the top of the checkout, and any other to the folder of `file`. `top` is the path from the artifact's root to that
 * top.
 */
export const readings = (file: Key.Key, typed: string, top: string): ReadonlyArray<BlockTarget> => {
  const [, path = "", label] = /^(.*?)(?:[:#]([\w.-]+))?$/.exec(typed) ?? []
  if (path === "") return [{ key: file, label }]
  const bases = path.startsWith("/") ? [top, "."] : [Path.posix.dirname(file), top]
  return [...new Set(bases.map((base) => Path.posix.join(base, Key.asMeant(path))))]
    .filter(Key.isKey)
    .map((key) => ({ key, label }))
}
