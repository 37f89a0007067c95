/** Every kind of leftover. To add one, write a file in kinds/ and list it here. */
import { brokenPaths } from "./kinds/BrokenPaths.ts"
import { lastUses } from "./kinds/LastUses.ts"
import { oldValues } from "./kinds/OldValues.ts"
import { removedNames } from "./kinds/RemovedNames.ts"
import { sameEdit } from "./kinds/SameEdit.ts"
import { staleLockfiles } from "./kinds/StaleLockfiles.ts"
import { twins } from "./kinds/Twins.ts"
import type { LeftoverKind } from "./Search.ts"

/** A line that two kinds find is reported by the earlier one. */
export const KINDS: ReadonlyArray<LeftoverKind> = [
  brokenPaths,
  removedNames,
  oldValues,
  staleLockfiles,
  twins,
  lastUses,
]

/** These give only leads, so an audit leaves them out. */
export const LEAD_KINDS: ReadonlyArray<LeftoverKind> = [sameEdit]
