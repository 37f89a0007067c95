/**
 * Evidence so nearly certain that it is reported whatever the trees say. Trees under-rate what training seldom shows,
 * and made omissions seldom show new code whose docs or build file were left out. The training script reads this
 * table, so the thresholds allow for the warnings that it adds.
 */
import type { Fact } from "./Fact.ts"
import { ROLES, type Role } from "./Role.ts"

export interface Floor {
  /** The kind of fact that explains it. */
  readonly fact: Fact["_tag"]
  readonly roles: ReadonlyArray<Role>
  /** The least value of each of these figures. */
  readonly least: Readonly<Record<string, number>>
}

/** Below this budget, in percent, the floors alone would spend too much of it. */
export const LEAST_BUDGET = 2

const NOT_CHANGELOG = ROLES.filter((role) => role !== "changelog")
const NEITHER_TEST_NOR_CHANGELOG = NOT_CHANGELOG.filter((role) => role !== "test")

export const FLOORS: ReadonlyArray<Floor> = [
  // It lists nearly all of a family of names, and is either their documentation or has kept up with them before.
  { fact: "Family", roles: ["doc"], least: { prefixListed: 8 } },
  { fact: "Family", roles: NOT_CHANGELOG, least: { prefixListed: 8, confidence: 0.25 } },
  // Nearly every new file of this kind went into it.
  { fact: "Additions", roles: ROLES, least: { sureAdditions: 5 } },
  // It describes an identifier that no code has any longer.
  { fact: "Removed", roles: ["doc"], least: { goneFromCode: 1 } },
  // The main file all but never changes without it.
  { fact: "Together", roles: ROLES, least: { sureOfMain: 10, mainConfidence: 0.86 } },
  // It and the main file hardly ever change without each other.
  { fact: "Together", roles: NEITHER_TEST_NOR_CHANGELOG, least: { sureOfMain: 10, reverseConfidence: 0.7 } },
]
