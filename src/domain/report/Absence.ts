/** Tells a file that is gone from one that a rule does not expect to be there, such as ignored, generated output. */
import type { Key } from "../Key.ts"
import * as Pattern from "../rules/Pattern.ts"
import { mentionsIn, type Recorded } from "../rules/Recorded.ts"

export type IsGone = (pattern: Pattern.Pattern) => boolean

export const goneFrom = (recorded: Recorded, exists: (key: Key) => boolean): IsGone => {
  const mayBeAbsent = new Set(
    mentionsIn(recorded.sections).flatMap(({ pattern, mayMatchNothing }) => (mayMatchNothing ? pattern : [])),
  )
  return (pattern) =>
    Pattern.isFile(pattern) &&
    !exists(pattern) &&
    !mayBeAbsent.has(pattern) &&
    recorded.generated(pattern) === undefined
}
