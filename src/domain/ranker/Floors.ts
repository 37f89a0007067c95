/**
 * A floor is evidence so nearly certain that its file is called missing whatever the model's score. The model
 * underrates what its training seldom shows, such as new code whose docs or build file were left out. The thresholds
 * are trained with the floors in place, so they allow for the warnings that the floors add.
 */

import { ROLES, type Role } from "../paths/Role.ts"
import type { Candidate } from "./Candidates.ts"
import type { Fact } from "./Fact.ts"

export interface Floor {
  /** The kind of fact that explains it. */
  readonly fact: Fact["_tag"]
  readonly roles: ReadonlyArray<Role>
  /** Bounds on the candidate's features. It must also be among those that the second forest weighs. */
  readonly least: Readonly<Record<string, number>>
  readonly most: Readonly<Record<string, number>>
  /** It is so seldom wrong that it may deny a change. The other floors only warn. */
  readonly mayDeny?: true
}

/** Below this budget, in percent, the floors alone would spend too much of it. */
export const LEAST_BUDGET = 2

const NOT_CHANGELOG = ROLES.filter((role) => role !== "changelog")
const NEITHER_TEST_NOR_CHANGELOG = NOT_CHANGELOG.filter((role) => role !== "test")

/** In a larger change such evidence is more often chance, so it takes more of it. */
const SMALL = { files: 3 }
const MEDIUM = { files: 6 }
const ANY_SIZE = {}
/** Files that only ever meet in large commits, such as releases, do not need each other. The size is a logarithm. */
const SMALL_COMMITS = { ...SMALL, mainSize: Math.log(5.5) }

export const FLOORS: ReadonlyArray<Floor> = [
  // It lists nearly all the relatives of a new name or a new file.
  { fact: "Family", roles: NOT_CHANGELOG, least: { prefixListed: 8 }, most: SMALL },
  { fact: "Family", roles: NOT_CHANGELOG, least: { prefixListed: 20, confidence: 0.25 }, most: ANY_SIZE },
  { fact: "Family", roles: NOT_CHANGELOG, least: { siblingListed: 8 }, most: SMALL },
  // Nearly every new file of this kind went into it.
  { fact: "Additions", roles: ROLES, least: { sureAdditions: 5 }, most: MEDIUM },
  // It describes an identifier that no code has any longer.
  { fact: "Removed", roles: ["doc"], least: { goneFromCode: 1 }, most: MEDIUM },
  // The main file almost never changes without it.
  { fact: "Together", roles: ROLES, least: { sureOfMain: 10, mainConfidence: 0.86 }, most: SMALL_COMMITS },
  // The same, in twenty commits or more, with hardly an exception.
  {
    fact: "Together",
    roles: ROLES,
    least: { sureOfMain: 20, mainConfidence: 0.9 },
    most: SMALL_COMMITS,
    mayDeny: true,
  },
  // It and the main file seldom change without each other.
  {
    fact: "Together",
    roles: NEITHER_TEST_NOR_CHANGELOG,
    least: { sureOfMain: 10, mainConfidence: 0.8, reverseConfidence: 0.7 },
    most: SMALL_COMMITS,
  },
]

/** The floors whose bounds a candidate meets. */
export const reachedBy = ({ pathInfo, features }: Candidate): ReadonlyArray<Floor> => {
  const feature = (column: string): number => features.find((row) => column in row)?.[column] ?? Number.NaN
  // A changelog records other changes, and needs none itself.
  if (feature("mainRole") === ROLES.indexOf("changelog")) return []
  return FLOORS.filter(
    ({ roles, least, most }) =>
      roles.includes(pathInfo.role) &&
      Object.entries(least).every(([column, bound]) => feature(column) >= bound) &&
      Object.entries(most).every(([column, bound]) => feature(column) <= bound),
  )
}
