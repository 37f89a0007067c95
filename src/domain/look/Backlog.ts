/** The agent's own work that has had no second look yet, summed over a conversation's turns. It holds no content. */
import * as Schema from "effect/Schema"
import * as MultiMap from "../MultiMap.ts"
import { LINES_PER_LOOK, type Mode } from "./Setting.ts"

const FileWork = Schema.Struct({
  path: Schema.String,
  status: Schema.Literals(["added", "modified", "deleted", "renamed"]),
  /** The lines that count towards a look. */
  added: Schema.Number,
  removed: Schema.Number,
})
export type FileWork = typeof FileWork.Type

export const Backlog = Schema.Struct({
  files: Schema.Array(FileWork),
  /** The look that is under way: its turn, and a digest of each changed file, to tell later which ones it edited. */
  look: Schema.optional(Schema.Struct({ turn: Schema.String, digests: Schema.Record(Schema.String, Schema.String) })),
})
export type Backlog = typeof Backlog.Type

export const NO_BACKLOG: Backlog = { files: [] }

/** Files with no line that counts could otherwise pile up without end. */
const MOST_FILES = 1_000

const sizeOf = ({ added, removed }: FileWork): number => added + removed

export const linesIn = (files: ReadonlyArray<FileWork>): number => files.reduce((sum, file) => sum + sizeOf(file), 0)

/** Adds a turn's work to the earlier work. The largest edits come first. */
export const plus = (earlier: ReadonlyArray<FileWork>, turn: ReadonlyArray<FileWork>): ReadonlyArray<FileWork> =>
  Array.from(MultiMap.groupBy([...earlier, ...turn], ({ path }) => path).values(), (edits) =>
    edits.reduce((first, next) => ({
      path: first.path,
      status: next.status === "modified" ? first.status : next.status,
      added: first.added + next.added,
      removed: first.removed + next.removed,
    })),
  )
    .sort((left, right) => sizeOf(right) - sizeOf(left))
    .slice(0, MOST_FILES)

/** A turn that adds nothing to the work is never the one to be continued. */
export const isLookDue = (mode: Mode, earlier: ReadonlyArray<FileWork>, turn: ReadonlyArray<FileWork>): boolean =>
  mode === "always"
    ? turn.length > 0
    : mode === "auto" && linesIn(turn) > 0 && linesIn(earlier) + linesIn(turn) >= LINES_PER_LOOK

/** The files whose digest is not the same on both sides, which includes those that only one side has. */
export const editedBetween = (
  before: Readonly<Record<string, string>>,
  after: Readonly<Record<string, string>>,
): ReadonlyArray<string> => Object.keys({ ...before, ...after }).filter((path) => before[path] !== after[path])
