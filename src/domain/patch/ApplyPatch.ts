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

interface Update {
  readonly path: string
  /** Each hunk's lines before and after, compared when the hunk ends. */
  before: Array<string>
  after: Array<string>
  changes: boolean
}

const endHunk = (update: Update): void => {
  const { before, after } = update
  update.changes ||= before.length !== after.length || before.some((line, index) => line !== after[index])
  update.before = []
  update.after = []
}

const envelope = (text: string): ReadonlyArray<string> | undefined => {
  const all = trim(text).split(/\r?\n/)
  const lines = HEREDOC_OPENERS.includes(trim(all[0] ?? "")) ? all.slice(1, -1) : all
  return trim(lines[0] ?? "") === BEGIN ? lines.slice(1) : undefined
}

/** The paths whose content the patch changes, both ends of a move included; undefined if it is no such patch. */
export const changedPaths = (text: string): ReadonlyArray<string> | undefined => {
  const lines = envelope(text)
  if (lines === undefined) return undefined
  const paths: Array<string> = []
  let update: Update | undefined
  const endSection = (): void => {
    if (update === undefined) return
    endHunk(update)
    if (update.changes) paths.push(update.path)
    update = undefined
  }
  for (const line of lines) {
    // Inside an update, a leading space marks context, so an indented header is no header there.
    const marker = line.startsWith("+") ? "" : update === undefined ? trim(line) : trimEnd(line)
    const header = marker.startsWith("***") ? HEADER.exec(marker) : null
    const path = header?.[2]
    if (path !== undefined) {
      endSection()
      if (header?.[1] === "Update") update = { path, before: [], after: [], changes: false }
      else paths.push(path)
    } else if (marker === END) break
    else if (update === undefined) continue
    else if (marker.startsWith(MOVE)) {
      const destination = marker.slice(MOVE.length)
      if (destination !== update.path) {
        update.changes = true
        paths.push(destination)
      }
    } else if (marker.startsWith("@@")) endHunk(update)
    else if (!marker.startsWith("***")) {
      if (!line.startsWith("+")) update.before.push(line.slice(1))
      if (!line.startsWith("-")) update.after.push(line.slice(1))
    }
  }
  endSection()
  // Codex drops tabs and carriage returns from anywhere in a path.
  return paths.map((path) => path.replace(/[\t\r]/g, ""))
}
