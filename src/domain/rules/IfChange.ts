/**
 * Rules that stand in a file's own comments, between an IfChange and a ThenChange directive. They have no evidence, so
 * they only warn, and they are no part of the artifact, so they have no record in kinds/.
 */

import * as Path from "node:path"
import { linesOf } from "../change/Diff.ts"
import type { Hunk } from "../change/Hunk.ts"
import { withoutWhiteSpace } from "../change/Substance.ts"
import * as Key from "../Key.ts"
import * as Markdown from "../Markdown.ts"

export interface Target {
  readonly key: Key.Key
  /** Narrows it to the block of that name. */
  readonly label: string | undefined
}

export interface Block {
  readonly label: string | undefined
  /** The lines of its two directives, counted from 1. */
  readonly opens: number
  readonly closes: number
  /** As they were typed. */
  readonly targets: ReadonlyArray<string>
  /** The text between its directives, without white space. */
  readonly body: string
}

export const MARK = "LINT.IfChange"

/** Only a comment's opening marks may come first, so that prose or code that mentions a directive is not one. */
const DIRECTIVE =
  /^\s*(?:[^\w\s`"]{1,5}\s*|"\s+|(?:dnl|rem)\s+){0,3}LINT\.(IfChange|ThenChange)(?=\s*(?:$|[^\w\s`])|\s*\()\s*(\(.*)?/i
const COMMENT_OPENING = /^\s*(?:\/\/+(?=\s)|#+|--+|;+|%+|\*|<!--)?\s*/
const MOST_DIRECTIVE_LINES = 100

/** What stands between a directive's brackets, which may go on over several lines of comment. */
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

/** Blocks may nest. A directive with no counterpart is passed over, and so is an example in a Markdown code fence. */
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

/** Names what a block holds, so that one which was only moved or indented anew is known again. */
export const contentOf = ({ label = "", body }: Block): string => `${label}\n${body}`

/** A line that a change adds or removes. */
export interface EditedLine {
  readonly sign: "+" | "-"
  readonly text: string
  /** Where it stands, or stood, in the file after the change. */
  readonly line: number
}

/** The edited lines between a block's directives, blank ones aside. The block is from before the change. */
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
 * Where a target may lead, likeliest first: a path that starts with `/` or `//` is from the top of the checkout, and any
 * other from the file's folder. `top` is the way from the artifact's root to that top.
 */
export const readings = (file: Key.Key, typed: string, top: string): ReadonlyArray<Target> => {
  const [, path = "", label] = /^(.*?)(?:[:#]([\w.-]+))?$/.exec(typed) ?? []
  if (path === "") return [{ key: file, label }]
  const bases = path.startsWith("/") ? [top, "."] : [Path.posix.dirname(file), top]
  return [...new Set(bases.map((base) => Path.posix.join(base, Key.asMeant(path))))]
    .filter(Key.isKey)
    .map((key) => ({ key, label }))
}
