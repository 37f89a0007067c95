/** Replays a journal's notes to find which partners a model was told of, and whether it then edited them. */
import * as MultiMap from "../MultiMap.ts"
import { LEVELS, type Level, type Note, type Settled, type Source } from "./Note.ts"

/** A mined pair stops interrupting turns once its partner has been left unedited this many times in a row. */
const LEFT_IN_A_ROW = 3

/** A changed file, and the partner that a model was told to look at. */
export interface FileAndPartner {
  readonly file: string
  readonly partner: string
}

export type PairOutcome = Settled | "open"

/** A finding or lead, from when it first reached a model until its turn ended. Paths are relative to `checkout`. */
export interface JournalEntry extends FileAndPartner {
  readonly time: number
  readonly session: string
  readonly checkout: string
  readonly level: Level
  readonly source: Source
  readonly outcome: PairOutcome
  /** The turn at whose end it was settled. */
  readonly turn?: { readonly began: number | undefined; readonly ended: number }
}

export interface OftenLeft extends FileAndPartner {
  readonly times: number
}

export const idOf = ({ file, partner }: FileAndPartner): string => `${file}\0${partner}`

/**
 * Returns the entries, oldest first. A pair that is told again before its turn ends stays one entry, at its strongest
 * level.
 */
export const entries = (notes: ReadonlyArray<Note>): ReadonlyArray<JournalEntry> => {
  const all: Array<JournalEntry> = []
  const openAt = new Map<string, number>()
  for (const note of notes) {
    if (note.kind !== "told" && note.kind !== "settled") continue
    const { time, session } = note
    for (const pair of note.pairs) {
      const id = `${session}\0${idOf(pair)}`
      const index = openAt.get(id) ?? all.length
      const open = all[index]
      if ("outcome" in pair) {
        const turn = { began: note.kind === "settled" ? note.began : undefined, ended: time }
        if (open !== undefined) all[index] = { ...open, outcome: pair.outcome, turn }
        openAt.delete(id)
      } else if (open !== undefined) {
        if (LEVELS.indexOf(pair.level) > LEVELS.indexOf(open.level)) all[index] = { ...open, ...pair }
      } else if (note.kind === "told") {
        all.push({ time, session, checkout: note.checkout, ...pair, outcome: "open" })
        openAt.set(id, index)
      }
    }
  }
  return all
}

/**
 * Counts the separate times that a pair was left. Parallel conversations in one checkout are all told of the same edit,
 * so turns that overlap count as one.
 */
const occasionsIn = (left: ReadonlyArray<JournalEntry>): number => {
  let occasions = 0
  let lastEnd = 0
  for (const { turn } of left) {
    if (turn?.began !== undefined && turn.began < lastEnd) continue
    occasions++
    lastEnd = turn?.ended ?? 0
  }
  return occasions
}

/**
 * Returns the mined pairs and leftovers that were left too often since their partner was last edited. Ignoring a lead
 * does not count, since a lead asks for nothing, but following one does reset the count.
 */
export const oftenLeft = (notes: ReadonlyArray<Note>): ReadonlyArray<OftenLeft> => {
  const editedTogetherAt = new Map(
    notes.flatMap((note) => (note.kind === "edited together" ? note.pairs.map((pair) => [idOf(pair), note.time]) : [])),
  )
  return [...MultiMap.groupBy(entries(notes), idOf)].flatMap(([id, history]) => {
    const left = history
      .slice(history.findLastIndex(({ outcome }) => outcome === "edited") + 1)
      .filter(({ source, level, outcome }) => source !== "recorded" && level !== "lead" && outcome === "left")
      .filter(({ time }) => time > (editedTogetherAt.get(id) ?? -1))
    const [first] = left
    const times = occasionsIn(left)
    return first === undefined || times < LEFT_IN_A_ROW ? [] : { file: first.file, partner: first.partner, times }
  })
}
