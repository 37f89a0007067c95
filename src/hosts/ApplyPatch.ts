/**
 * The apply_patch grammar, which several hosts use. Whether a line is a header depends on its section, so no pattern
 * over single lines can tell which files a patch changes.
 */

import { added } from "../domain/change/Hunk.ts"
import type { ProposedEdit } from "../domain/change/ProposedEdit.ts"

const BEGIN = "*** Begin Patch"
const END = "*** End Patch"
const MOVE = "*** Move to: "
const HEADER = /^\*\*\* (Add|Delete|Update) File: (.+)$/s
const HEREDOC_OPENERS: ReadonlyArray<string> = ["<<EOF", "<<'EOF'", '<<"EOF"']

/** Rust's idea of white space, which unlike JavaScript's has U+0085 and lacks U+FEFF. */
const isSpace = (character: string): boolean =>
  (character <= " " || character > "~") && (character === "\u0085" || (character !== "\uFEFF" && /\s/.test(character)))

const trimEnd = (text: string): string => {
  let end = text.length
  while (end > 0 && isSpace(text.charAt(end - 1))) end--
  return text.slice(0, end)
}

const trim = (text: string): string => {
  let start = 0
  while (start < text.length && isSpace(text.charAt(start))) start++
  return trimEnd(text.slice(start))
}

interface OpenHunk {
  readonly heading: string
  readonly lines: Array<string>
}

/** One file's part of a patch, while it is being read. */
interface FileSection {
  readonly verb: string
  readonly path: string
  readonly hunks: Array<OpenHunk>
  movesTo?: string | undefined
}

/** Codex drops tabs and carriage returns from anywhere in a path. */
const asCodexReads = (path: string): string => path.replace(/[\t\r]/g, "")

const addLine = ({ hunks }: FileSection, line: string): void => {
  const isHeader = line.startsWith("@@")
  if (isHeader || hunks.length === 0) hunks.push({ heading: isHeader ? line.slice(3) : "", lines: [] })
  if (!isHeader) hunks.at(-1)?.lines.push(line || " ")
}

const toEdit = ({ verb, path, hunks, movesTo }: FileSection): ProposedEdit => {
  if (verb === "Update") return { _tag: "Patch", path, hunks, movesTo }
  if (verb === "Delete") return { _tag: "Delete", path }
  return {
    _tag: "Write",
    path,
    content: hunks
      .flatMap(added)
      .map((line) => `${line}\n`)
      .join(""),
  }
}

const envelope = (text: string): ReadonlyArray<string> | undefined => {
  const all = trim(text).split(/\r?\n/)
  const lines = HEREDOC_OPENERS.includes(trim(all[0] ?? "")) ? all.slice(1, -1) : all
  return trim(lines[0] ?? "") === BEGIN ? lines.slice(1) : undefined
}

/** Undefined if the text is no such patch. */
export const parse = (text: string): ReadonlyArray<ProposedEdit> | undefined => {
  const lines = envelope(text)
  if (lines === undefined) return undefined
  const sections: Array<FileSection> = []
  for (const line of lines) {
    const section = sections.at(-1)
    // Inside an update, a leading space marks context, so an indented header is no header there.
    if (line.startsWith("+") || (section?.verb === "Update" && !line.startsWith("***"))) {
      if (section !== undefined) addLine(section, line)
      continue
    }
    const marker = trim(line)
    const [, verb, path = ""] = HEADER.exec(marker) ?? []
    if (verb !== undefined) sections.push({ verb, path: asCodexReads(path), hunks: [] })
    else if (marker === END) break
    else if (section?.verb === "Update" && marker.startsWith(MOVE)) {
      const destination = asCodexReads(marker.slice(MOVE.length))
      section.movesTo = destination === section.path ? undefined : destination
    }
  }
  return sections.map(toEdit)
}
