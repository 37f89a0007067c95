/**
 * Rules that stand in a file's own comments, between an IfChange and a ThenChange directive. They have no evidence, so
 * they only warn, and they are no part of the artifact, so they have no record in kinds/.
 */
import * as Path from "node:path"
import { linesOf } from "../change/Diff.ts"
import type { Hunk } from "../change/Hunk.ts"
import * as Key from "../Key.ts"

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

/** Blocks may nest. A directive with no counterpart is passed over. */
export const blocksIn = (text: string): ReadonlyArray<Block> => {
  const lines = linesOf(text)
  const open: Array<Pick<Block, "label" | "opens">> = []
  return lines.flatMap((line, index) => {
    const [, directive, rest] = (line.includes("LINT.") && DIRECTIVE.exec(line)) || []
    if (directive === undefined) return []
    const given = rest === undefined ? [] : argumentsFrom(rest, lines.slice(index + 1, index + MOST_DIRECTIVE_LINES))
    if (directive === "IfChange") open.push({ label: given[0], opens: index + 1 })
    const opening = directive === "IfChange" ? undefined : open.pop()
    return opening === undefined ? [] : { ...opening, closes: index + 1, targets: given }
  })
}

/** The line, after the change, of the first edit between a block's directives. The block is from before the change. */
export const firstEditIn = ({ opens, closes }: Block, hunks: ReadonlyArray<Hunk>): number | undefined => {
  for (const { beforeStart, afterStart, lines } of hunks) {
    let [before, after, replaced] = [beforeStart, afterStart, 0]
    for (const line of lines) {
      const isInside = before > opens && (line[0] === "+" ? before <= closes : before < closes)
      // A line that takes the place of a directive is not inside the block.
      if (isInside && (line[0] === "-" || (line[0] === "+" && replaced-- <= 0))) return Math.max(1, after)
      if (line[0] === "-" && before === opens) replaced = 1
      if (line[0] === " ") replaced = 0
      if (line[0] !== "+") before++
      if (line[0] !== "-") after++
    }
  }
  return undefined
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
