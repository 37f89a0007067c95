/** How an edit bears on a past fix or revert of the same file: not at all, by touching its lines, or by undoing it. */
import type { Hunk } from "../change/Hunk.ts"
import * as MultiMap from "../MultiMap.ts"
import * as Text from "../Text.ts"

export interface Repair {
  readonly commit: string
  readonly subject: string
  /** The lines of each of its hunks, marked as in a Hunk. */
  readonly hunks: ReadonlyArray<ReadonlyArray<string>>
}

/** An edit to a file that holds `before`. */
export interface Edit {
  readonly before: string
  readonly hunks: ReadonlyArray<Pick<Hunk, "beforeStart" | "lines">>
}

export interface Bearing {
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
/** A line that stands in more places than this cannot be told from its copies. */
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
  let [before, after] = [start, start]
  lines.forEach((line, index) => {
    if (line[0] !== " " && (lines[index - 1] ?? " ")[0] === " ") blocks.push({ before, after, removed: [], added: [] })
    if (line[0] !== " ") blocks.at(-1)?.[line[0] === "+" ? "added" : "removed"].push(bare(line.slice(1)))
    if (line[0] !== "+") before++
    if (line[0] !== "-") after++
  })
  return blocks
}

/** Gives, for the lines that a past hunk left, the index of each in today's file, if it can be told. */
const locator = (file: ReadonlyArray<string>): ((left: ReadonlyArray<string>) => ReadonlyArray<number | undefined>) => {
  const places = MultiMap.groupBy(file.keys(), (index) => file[index])
  return (left) =>
    left.map((line, index) => {
      const copies = places.get(line) ?? []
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

const without = (lines: ReadonlyArray<string>, others: ReadonlyArray<string>): ReadonlyArray<string> => {
  const taken = new Set(others)
  return lines.filter((line) => isCode(line) && !taken.has(line))
}

/** Prepares the edit once, for all the repairs of its file. */
export const bearingOf = (edit: Edit): ((repair: Repair) => Bearing | undefined) => {
  const file = edit.before.split("\n").map(bare)
  const locate = locator(file)
  const edits = edit.hunks.flatMap(({ lines, beforeStart }) => blocksIn(lines, beforeStart - 1))
  const present = new Set(file)
  const written = new Set(edits.flatMap(({ added }) => added))

  /** `places` are those of the hunk's lines, of which the block's added ones begin at `block.after`. */
  const judge = (block: Block, places: ReadonlyArray<number | undefined>) => {
    const own = new Set(places.slice(block.after, block.after + block.added.length))
    const [above, below] = [places[block.after - 1], places[block.after]]
    const isAtGap = (at: number): boolean => block.added.length === 0 && (at === below || at - 1 === above)
    const meeting = edits.filter(({ before, removed, added }) =>
      removed.length > 0
        ? removed.some((_, offset) => own.has(before + offset) || (added.length > 0 && isAtGap(before + offset)))
        : (own.has(before - 1) && own.has(before)) || (isAtGap(before) && added.some(isCode)),
    )
    const [taken, given] = [meeting.flatMap(({ removed }) => removed), meeting.flatMap(({ added }) => added)]
    const [wrong, right] = [without(block.removed, block.added), without(block.added, block.removed)]
    const isDistinctive = wrong.filter((line) => !present.has(line)).join("").length >= DISTINCTIVE_LENGTH
    const restoresWrong = wrong.every((line) => (isDistinctive ? written.has(line) : given.includes(line)))
    const dropsRight = right.every((line) => !written.has(line) && (taken.includes(line) || !present.has(line)))
    // Where the repair only added lines, replacing them is a rewrite, and only deleting them is an undo.
    const isUndone =
      wrong.length > 0
        ? restoresWrong && (dropsRight || isDistinctive)
        : dropsRight &&
          right.some((line) => taken.includes(line)) &&
          without(given, [...taken, ...block.removed]).length === 0
    const isTouched = meeting.some(({ removed }) => removed.length === 0 || block.added.length > 0)
    const at = meeting[0] ?? edits.find(({ added }) => wrong.some((line) => added.includes(line)))
    return { matters: wrong.length + right.length > 0, isUndone, isTouched, line: (at?.before ?? 0) + 1 }
  }

  return ({ hunks }) => {
    const judged = hunks
      .flatMap((lines) => {
        const places = locate(lines.flatMap((line) => (line[0] === "-" ? [] : bare(line.slice(1)))))
        return blocksIn(lines, 0).map((block) => judge(block, places))
      })
      .filter(({ matters }) => matters)
    const undone = judged.filter(({ isUndone }) => isUndone)
    if (undone[0] !== undefined)
      return { kind: undone.length === judged.length ? "undoes" : "undoes part", line: undone[0].line }
    const touched = judged.find(({ isTouched }) => isTouched)
    return touched && { kind: "touches", line: touched.line }
  }
}

const sentence = (path: string, { commit, subject }: Repair, { kind, line }: Bearing): string => {
  const cited = `${commit.slice(0, 7)} (${Text.quote(subject, 100)})`
  const part = kind === "undoes part" ? "part of " : ""
  const deed = isRevert(subject)
    ? kind === "touches"
      ? `touches lines that were reverted in ${cited}`
      : `makes ${part}a change again that was reverted in ${cited}`
    : kind === "touches"
      ? `touches lines that were fixed in ${cited}`
      : `takes ${part}the fix ${cited} back out`
  return `This edit to ${Text.fileName(path)}, at line ${line}, ${deed}. Read git show ${commit.slice(0, 7)} before going on.`
}

/** One sentence, for the repair on which the edit bears most. */
export const caution = (path: string, edit: Edit, repairs: ReadonlyArray<Repair>): string | undefined => {
  const bearings = repairs.map(bearingOf(edit))
  for (const kind of ["undoes", "undoes part", "touches"]) {
    const index = bearings.findIndex((bearing) => bearing?.kind === kind)
    const [repair, bearing] = [repairs[index], bearings[index]]
    if (repair !== undefined && bearing !== undefined) return sentence(path, repair, bearing)
  }
  return undefined
}
