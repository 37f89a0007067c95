/** Why a file is suggested, in terms that a reader can check. */
import type { Name } from "./Names.ts"

interface About {
  /** The touched file that it follows from. */
  readonly file: string
  /** How well it would explain the suggestion, from 0 to about 1. */
  readonly weight: number
}

/** The partner holds a name of the diff. */
export interface SharedName extends About {
  readonly _tag: "Removed" | "Shared"
  readonly name: Name
  readonly relation: "removed" | "deleted" | "redefined" | "changed" | "nearby" | "defines" | "mentions"
}

/** The partner holds most of a family of names, but not its new member. */
export interface Family extends About {
  readonly _tag: "Family"
  /** What the members are, such as "ERR_ names", or the pattern of a family of files. */
  readonly label: string
  readonly held: number
  /** With the new member. */
  readonly size: number
  readonly fresh: string
  /** Where the new name is in the touched file. Undefined for a family of files. */
  readonly lineNumber: number | undefined
  /** The nearest member that the partner holds. */
  readonly neighbour: Name
}

/** The partner joined some of a run of past changes. */
export interface Precedents extends About {
  readonly _tag: "Together" | "Additions" | "Folder" | "Busy"
  readonly together: number
  readonly outOf: number
  /** The positions of the changes that it joined, newest first. Empty if the counts are the artifact's. */
  readonly joined: ReadonlyArray<number>
  /** The folder or pattern that the run is about. */
  readonly scope: string
  /** Releases and version bumps were left out of the run. */
  readonly skipsReleases: boolean
}

export interface Namesake extends About {
  readonly _tag: "Namesake"
  /** The word in the diff that it is called by. Absent where it is called like the touched file. */
  readonly word?: string
}

export type Fact = SharedName | Family | Precedents | Namesake
