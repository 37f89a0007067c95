/** How an edit bears on a past fix or revert of the same file: not at all, by touching its lines, or by undoing it. */
import type { Hunk } from "../change/Hunk.ts"
import * as MultiMap from "../MultiMap.ts"
import * as Text from "../Text.ts"

export interface Repair {
  readonly commit: string
  readonly subject: string
  readonly isMerge?: boolean
  /** The lines of each of its hunks, marked as in a Hunk. */
  readonly hunks: ReadonlyArray<ReadonlyArray<string>>
}

/** An edit to a file that holds `before`. */
export interface FileEdit {
  readonly before: string
  readonly hunks: ReadonlyArray<Pick<Hunk, "beforeStart" | "lines">>
}

interface Bearing {
  readonly kind: "undoes" | "undoes part" | "touches"
  /** Where in the file, counted from 1. */
  readonly line: number
}

/** A run of changed lines. Before the change, `removed` stood at `before`; after it, `added` stands at `after`. */
interface Block {
  readonly before: number
  readonly after: number
  readonly removed: Array<string>
  readonly added: Array<string>
}

const NEIGHBOURS = [-3, -2, -1, 1, 2, 3]
/** A line that stands in more positions than this cannot be told from its copies. */
const MOST_COPIES = 200
/** Code this long does not come back by chance. */
const DISTINCTIVE_LENGTH = 20

export const isRevert = (subject: string): boolean =>
  /^((\[[^\]]*\] *)?(revert\b|back(ed)? out\b)|⏪|:rewind:|回滚|回滾|回退|撤销|撤銷)|差し戻|リバート|を(取り消|元に戻)/i.test(
    subject,
  )

/** Lines are compared without white space, so that a reformat hides nothing. */
const bare = (line: string): string => line.replace(/\s+/g, "")

/** Neither a comment nor only punctuation. */
const isCode = (line: string): boolean =>
  /\w/.test(line) && !/^(\/\/|\/\*|\*(?!\w+=)|#(?!include|if|define|\[)|<!--)/.test(line)

const blocksIn = (lines: ReadonlyArray<string>, start: number): ReadonlyArray<Block> => {
  const blocks: Array<Block> = []
  let before = start
  let after = start
  lines.forEach((line, index) => {
    if (line[0] !== " " && (lines[index - 1] ?? " ")[0] === " ") blocks.push({ before, after, removed: [], added: [] })
    if (line[0] !== " ") blocks.at(-1)?.[line[0] === "+" ? "added" : "removed"].push(bare(line.slice(1)))
    if (line[0] !== "+") before++
    if (line[0] !== "-") after++
  })
  return blocks
}

/** For each line of a past hunk's result, its index in today's file. Undefined where the line cannot be found. */
type Positions = ReadonlyArray<number | undefined>

/**
 * Makes a function that finds a past hunk's lines in today's file: by their text, and among identical lines by their
 * neighbours.
 */
const locator = (file: ReadonlyArray<string>): ((left: ReadonlyArray<string>) => Positions) => {
  const positions = MultiMap.groupBy(file.keys(), (index) => file[index])
  return (left) =>
    left.map((line, index) => {
      const copies = positions.get(line) ?? []
      if (copies.length === 1 && isCode(line) && line.length >= DISTINCTIVE_LENGTH) return copies[0]
      const agreement = (at: number): number =>
        NEIGHBOURS.filter((step) => /\w/.test(left[index + step] ?? "") && left[index + step] === file[at + step])
          .length
      const [best, second] = (copies.length > MOST_COPIES ? [] : copies)
        .map((at) => ({ at, score: agreement(at) }))
        .sort((one, other) => other.score - one.score)
      const least = copies.length === 1 && isCode(line) ? 0 : copies.length === 1 ? 1 : 2
      return best !== undefined && best.score >= least && best.score !== second?.score ? best.at : undefined
    })
}

const codeNotIn = (lines: ReadonlyArray<string>, others: ReadonlyArray<string>): ReadonlyArray<string> => {
  const known = new Set(others)
  return lines.filter((line) => isCode(line) && !known.has(line))
}

/** False for comments and white space alone. */
const changesCode = ({ removed, added }: Block): boolean =>
  removed.filter(isCode).join("") !== added.filter(isCode).join("")

/** The edit's blocks that change the lines that a repair's block added, or put code where it only removed some. */
const meeting = (edits: ReadonlyArray<Block>, repaired: Block, positions: Positions): ReadonlyArray<Block> => {
  const own = new Set(positions.slice(repaired.after, repaired.after + repaired.added.length))
  const above = positions[repaired.after - 1]
  const below = positions[repaired.after]
  return edits.filter(({ before, removed, added }) => {
    if (repaired.added.length === 0) return added.some(isCode) && (before === below || before - 1 === above)
    return removed.some((_, offset) => own.has(before + offset)) || (own.has(before - 1) && own.has(before))
  })
}

/** The lines of the file before the edit, and those that the edit writes anywhere in it. */
interface Lines {
  readonly present: ReadonlySet<string>
  readonly written: ReadonlySet<string>
}

/** Whether the edit, whose blocks `met` meet a repair's block, brings back the code as it was before that block. */
const undoes = (met: ReadonlyArray<Block>, repaired: Block, { present, written }: Lines): boolean => {
  const taken = met.flatMap(({ removed }) => removed)
  const given = met.flatMap(({ added }) => added)
  // The code that the repair took out, and the code that it put in.
  const wrong = codeNotIn(repaired.removed, repaired.added)
  const right = codeNotIn(repaired.added, repaired.removed)
  const dropsRight = right.every((line) => !written.has(line) && (taken.includes(line) || !present.has(line)))
  // Where the repair only added code, replacing that is a rewrite, and only deleting it is an undo.
  if (wrong.length === 0)
    return dropsRight && right.some((line) => taken.includes(line)) && codeNotIn(given, taken).length === 0
  const isDistinctive = wrong.filter((line) => !present.has(line)).join("").length >= DISTINCTIVE_LENGTH
  return isDistinctive
    ? wrong.every((line) => written.has(line))
    : dropsRight && wrong.every((line) => given.includes(line))
}

/** Makes a function that says how the edit bears on a repair. The edit is prepared once for all of them. */
const bearingOf = (edit: FileEdit): ((repair: Repair) => Bearing | undefined) => {
  const file = edit.before.split("\n").map(bare)
  const locate = locator(file)
  const edits = edit.hunks.flatMap(({ lines, beforeStart }) => blocksIn(lines, beforeStart - 1)).filter(changesCode)
  const lines = { present: new Set(file), written: new Set(edits.flatMap(({ added }) => added)) }

  const judge = (hunk: ReadonlyArray<string>) => {
    const positions = locate(hunk.flatMap((line) => (line[0] === "-" ? [] : bare(line.slice(1)))))
    return blocksIn(hunk, 0)
      .filter(changesCode)
      .map((block) => {
        const met = meeting(edits, block, positions)
        const at =
          met[0] ?? edits.find(({ added }) => added.some((line) => isCode(line) && block.removed.includes(line)))
        // Next to a gap, only an insertion counts: a change to the neighbouring line is about that line.
        const isTouched = met.some(({ removed }) => removed.length === 0 || block.added.length > 0)
        return { isUndone: undoes(met, block, lines), isTouched, line: (at?.before ?? 0) + 1 }
      })
  }

  return ({ hunks }) => {
    const blocks = hunks.flatMap(judge)
    const undone = blocks.find(({ isUndone }) => isUndone)
    const touched = blocks.find(({ isTouched }) => isTouched)
    if (undone === undefined) return touched && { kind: "touches", line: touched.line }
    return { kind: blocks.every(({ isUndone }) => isUndone) ? "undoes" : "undoes part", line: undone.line }
  }
}

const sentence = (path: string, { commit, subject, isMerge }: Repair, { kind, line }: Bearing): string => {
  const cited = `${commit.slice(0, 7)} (${Text.quote(subject, 100)})`
  const part = kind === "undoes part" ? "part of " : ""
  const touching = `touches lines that were ${isRevert(subject) ? "reverted" : "fixed"} in ${cited}`
  const undoing = isRevert(subject)
    ? `makes ${part}a change again that was reverted in ${cited}`
    : `takes ${part}the fix ${cited} back out`
  const deed = kind === "touches" ? touching : undoing
  // Git shows no diff for a merge unless it is told which parent to compare with.
  const show = `git show ${isMerge ? "--first-parent " : ""}${commit.slice(0, 7)}`
  return `This edit to ${Text.fileName(path)}, at line ${line}, ${deed}. Read ${show} before going on.`
}

/** One sentence about the repair that the edit most nearly undoes. Undefined if it meets none of them. */
export const caution = (path: string, edit: FileEdit, repairs: ReadonlyArray<Repair>): string | undefined => {
  const bearings = repairs.map(bearingOf(edit))
  for (const kind of ["undoes", "undoes part", "touches"]) {
    const index = bearings.findIndex((bearing) => bearing?.kind === kind)
    const repair = repairs[index]
    const bearing = bearings[index]
    if (repair !== undefined && bearing !== undefined) return sentence(path, repair, bearing)
  }
  return undefined
}
