/** Replays a journal's notes into what a model was told, and what came of each. */
import * as MultiMap from "../MultiMap.ts"
import { LEVELS, type Level, type Note, type Settled, type Source } from "./Note.ts"

/** A mined pair stops interrupting once it has been left this many times in a row. */
export const LEFT_IN_A_ROW = 3

export interface Pair {
  readonly file: string
  readonly partner: string
}

export type Outcome = Settled | "open"

/** A finding or lead, from when it first reached a model until its turn ended. Paths are relative to `checkout`. */
export interface Entry extends Pair {
  readonly time: number
  readonly session: string
  readonly checkout: string
  readonly level: Level
  readonly source: Source
  readonly outcome: Outcome
}

export interface OftenLeft extends Pair {
  readonly times: number
}

export const idOf = ({ file, partner }: Pair): string => `${file}\0${partner}`

/** Oldest first. A pair that is told again while it is open stays one entry, at the loudest level that it reached. */
export const entries = (notes: ReadonlyArray<Note>): ReadonlyArray<Entry> => {
  const all: Array<Entry> = []
  const openAt = new Map<string, number>()
  for (const note of notes) {
    if (note.kind !== "told" && note.kind !== "settled") continue
    const { time, session } = note
    for (const pair of note.pairs) {
      const id = `${session}\0${idOf(pair)}`
      const index = openAt.get(id) ?? all.length
      const open = all[index]
      if ("outcome" in pair) {
        if (open !== undefined) all[index] = { ...open, outcome: pair.outcome }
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
 * The mined pairs that were left several times since their partner was last edited. A lead that is left does not count,
 * since it asked for nothing; one that is followed does end the run.
 */
export const oftenLeft = (all: ReadonlyArray<Entry>): ReadonlyArray<OftenLeft> =>
  [...MultiMap.groupBy(all, idOf).values()].flatMap((history) => {
    const [last, ...earlier] = history
      .slice(history.findLastIndex(({ outcome }) => outcome === "edited") + 1)
      .filter(({ source, level, outcome }) => source !== "recorded" && level !== "lead" && outcome === "left")
    const times = earlier.length + 1
    return last === undefined || times < LEFT_IN_A_ROW ? [] : [{ file: last.file, partner: last.partner, times }]
  })
