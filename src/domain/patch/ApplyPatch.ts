/**
 * Codex's apply_patch grammar. Whether a line is a header depends on the section that it stands in, so no pattern
 * over single lines can tell which files a patch changes.
 */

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

/** The lines that an update's hunks cover, context included. */
export interface Rewrite {
  readonly before: ReadonlyArray<string>
  readonly after: ReadonlyArray<string>
}

export interface Patch {
  /** Every path whose content it changes, both ends of a move included. */
  readonly paths: ReadonlyArray<string>
  /** For the files that it edits in place. */
  readonly rewrites: ReadonlyMap<string, Rewrite>
}

interface Update {
  readonly path: string
  readonly before: Array<string>
  readonly after: Array<string>
  moves: boolean
  /** A line taken from one hunk and added in the next is a change, though the totals agree. */
  shifts: boolean
}

/** Codex drops tabs and carriage returns from anywhere in a path. */
const asCodexReads = (path: string): string => path.replace(/[\t\r]/g, "")

const changesAnything = ({ before, after, moves, shifts }: Update): boolean =>
  moves || shifts || before.length !== after.length || before.some((line, index) => line !== after[index])

const addToHunk = (update: Update, line: string): void => {
  if (line.startsWith("@@")) update.shifts ||= update.before.length !== update.after.length
  else {
    if (line[0] !== "+") update.before.push(line.slice(1))
    if (line[0] !== "-") update.after.push(line.slice(1))
  }
}

const envelope = (text: string): ReadonlyArray<string> | undefined => {
  const all = trim(text).split(/\r?\n/)
  const lines = HEREDOC_OPENERS.includes(trim(all[0] ?? "")) ? all.slice(1, -1) : all
  return trim(lines[0] ?? "") === BEGIN ? lines.slice(1) : undefined
}

/** Undefined if the text is no such patch. */
export const parse = (text: string): Patch | undefined => {
  const lines = envelope(text)
  if (lines === undefined) return undefined
  const paths: Array<string> = []
  const rewrites = new Map<string, Rewrite>()
  let update: Update | undefined
  const endSection = (): void => {
    if (update !== undefined && changesAnything(update)) paths.push(update.path)
    if (update?.moves === false) rewrites.set(update.path, update)
    update = undefined
  }
  for (const line of lines) {
    // Inside an update, a leading space marks context, so an indented header is no header there.
    if (update !== undefined && !line.startsWith("***")) {
      addToHunk(update, line)
      continue
    }
    const marker = line.startsWith("+") ? "" : trim(line)
    const header = HEADER.exec(marker)
    if (header !== null) {
      endSection()
      const path = asCodexReads(header[2] ?? "")
      if (header[1] === "Update") update = { path, before: [], after: [], moves: false, shifts: false }
      else paths.push(path)
    } else if (marker === END) break
    else if (update !== undefined && marker.startsWith(MOVE)) {
      const destination = asCodexReads(marker.slice(MOVE.length))
      update.moves = destination !== update.path
      if (update.moves) paths.push(destination)
    }
  }
  endSection()
  return { paths, rewrites }
}
