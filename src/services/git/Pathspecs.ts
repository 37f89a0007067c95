/** Limits a git command to some files. */
import * as Location from "../../domain/artifact/Location.ts"

/** Beyond this, naming the paths is slower than looking at the whole tree. */
const MOST_PATHSPECS = 100

/** Matches an artifact under a standard name, at any depth. */
export const ARTIFACTS: ReadonlyArray<string> = Location.STANDARD_NAMES.map((name) => `:(glob)**/${name}`)

/** Matches this file or folder alone, whatever characters its name has. */
export const literal = (name: string): string => `:(literal)${name}`

/** Matches these names. With too many it is empty, so that the command covers every file. */
export const atLeast = (names: ReadonlyArray<string>): ReadonlyArray<string> =>
  names.length > MOST_PATHSPECS ? [] : names.map(literal)

/** Returns the closing arguments of a command that covers at least these names, or with none, every file. */
export const pathspecs = (only: ReadonlyArray<string> = []): ReadonlyArray<string> => ["--", ...atLeast(only)]
