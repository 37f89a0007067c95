/**
 * Counts the agent's changed lines that have had no second look yet, over a conversation's turns. It stores no file
 * content.
 */
import * as Schema from "effect/Schema"
import * as MultiMap from "../MultiMap.ts"
import { LINES_PER_LOOK, type Mode } from "./Setting.ts"

const FileWork = Schema.Struct({
  path: Schema.String,
  status: Schema.Literals(["added", "modified", "deleted", "renamed"]),
  /** Only lines that count towards a second look are in these two numbers. */
  added: Schema.Number,
  removed: Schema.Number,
})
export type FileWork = typeof FileWork.Type

export const Backlog = Schema.Struct({
  files: Schema.Array(FileWork),
  /**
   * Set during a second look: its turn, and a hash of each changed file, to tell afterwards which files the agent
   * edited.
   */
  look: Schema.optional(Schema.Struct({ turn: Schema.String, digests: Schema.Record(Schema.String, Schema.String) })),
})
export type Backlog = typeof Backlog.Type

export const NO_BACKLOG: Backlog = { files: [] }

/** Bounds the backlog. A file with no counted line never makes a look due, so such files could pile up without end. */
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

/** Whether this turn should end with a second look. A turn that changed nothing never does, whatever the backlog. */
export const isLookDue = (mode: Mode, earlier: ReadonlyArray<FileWork>, turn: ReadonlyArray<FileWork>): boolean =>
  mode === "always"
    ? turn.length > 0
    : mode === "auto" && linesIn(turn) > 0 && linesIn(earlier) + linesIn(turn) >= LINES_PER_LOOK

/** Returns the files whose hash differs between the two sides, or that only one side has. */
export const editedBetween = (
  before: Readonly<Record<string, string>>,
  after: Readonly<Record<string, string>>,
): ReadonlyArray<string> => Object.keys({ ...before, ...after }).filter((path) => before[path] !== after[path])
