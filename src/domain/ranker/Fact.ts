/** What the index suggests about why a file belongs in a change. reasons/ checks each before it is stated. */

import type { JudgedFile } from "./JudgedChange.ts"
import type { Name } from "./Names.ts"

interface About {
  /** The touched file that it follows from. */
  readonly changedFile: JudgedFile
  /** How well it would explain the suggestion, from 0 to about 1. */
  readonly weight: number
}

/** The partner holds a name of the diff. */
export interface SharedName extends About {
  readonly _tag: "Removed" | "Shared"
  readonly name: Name
  readonly relation: "removed" | "redefined" | "changed" | "nearby" | "defines"
  /** How many untouched files hold it. */
  readonly holders: number
}

/** The partner holds the name of a touched file. "Orphaned": the change deletes or renames that file. */
export interface FileMention extends About {
  readonly _tag: "Mentions" | "Orphaned"
}

/** The partner holds most of a family of names or of files, but not its new member. */
export interface FamilyFact extends About {
  readonly _tag: "Family"
  /** What the members are, such as "ERR_ names", or the pattern of a family of files. */
  readonly label: string
  /**
   * Every member as it is spelt, the nearest to the new one first. For a file, that is its name up to the first dot.
   */
  readonly words: ReadonlyArray<string>
  /** How many of them the partner holds, by the index. */
  readonly held: number
  /** The new member. */
  readonly fresh: string
  /** Where the new name is in the touched file. Undefined for a family of files. */
  readonly lineNumber: number | undefined
}

/**
 * The partner changed in some of a run of past commits. The run is the commits to the touched file ("Together"), those
 * that added a file like it ("Additions"), those to its folder ("Folder"), or the newest of all ("Busy").
 */
export interface Precedents extends About {
  readonly _tag: "Together" | "Additions" | "Folder" | "Busy"
  /** The positions of the whole run, newest first. Undefined if the counts come from the artifact's stored history. */
  readonly run: ReadonlyArray<number> | undefined
  /** The folder or pattern that the run is about. */
  readonly scope: string
}

/** The partner is called like the touched file, as its test or its header is. */
export interface Namesake extends About {
  readonly _tag: "Namesake"
}

export type Fact = SharedName | FileMention | FamilyFact | Precedents | Namesake
