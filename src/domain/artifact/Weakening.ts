/** Finds the rules that a change to an artifact removes or weakens. */

import * as Key from "../Key.ts"
import { everyKind } from "../rules/Kinds.ts"
import * as Pattern from "../rules/Pattern.ts"
import { mentionsIn } from "../rules/Recorded.ts"
import type { NameNow } from "../rules/RuleKind.ts"
import * as Text from "../Text.ts"
import type { Workspace } from "./Workspace.ts"

const hasMinedRules = ({ mined }: Workspace): boolean => mined.fragile().size > 0 || mined.pairedFiles().length > 0

/**
 * Says whether the change removes a file. Asked about `db/**`, it says whether the change removes that whole folder.
 */
type IsRemoved = (key: Key.Key) => boolean

const namedIn = ({ recorded }: Workspace): ReadonlySet<Pattern.Pattern> =>
  new Set(mentionsIn(recorded.sections).flatMap(({ pattern, role }) => (role === "rule" ? pattern : [])))

const isGone = (pattern: Pattern.Pattern, isRemoved: IsRemoved): boolean =>
  [pattern, Pattern.canonical(Pattern.baseOf(pattern))].filter(Key.isKey).some(isRemoved)

/**
 * Guesses the new name of each path whose file the change removed, so that a rule which follows a rename does not count
 * as lost. The paths that disappear from the rules are paired, in order, with those that appear.
 */
const renaming = (earlier: Workspace, later: Workspace, isRemoved: IsRemoved): NameNow => {
  const before = namedIn(earlier)
  const after = namedIn(later)
  const from = [...before].filter((pattern) => !after.has(pattern) && isGone(pattern, isRemoved))
  const to = [...after].filter((pattern) => !before.has(pattern))
  const renamed = new Map(from.map((pattern, index) => [pattern, to[index]]))
  return (pattern) => renamed.get(pattern) ?? pattern
}

/** Returns a sentence for each file or folder that the change removes and that a rule still names. */
export const stranded = (later: Workspace, isRemoved: IsRemoved): ReadonlyArray<string> =>
  [...namedIn(later)]
    .filter((pattern) => isGone(pattern, isRemoved))
    .map(
      (pattern) =>
        `${Text.fileName(pattern)} is gone, so its rules no longer fire; run wjson validate --fix if it was renamed, or remove it`,
    )

/**
 * Returns a sentence for each thing that the rules no longer ask for. `later` is undefined if the artifact is gone or
 * unusable.
 */
export const between = (
  earlier: Workspace,
  later: Workspace | undefined,
  isRemoved: IsRemoved,
): ReadonlyArray<string> => {
  if (later === undefined) return ["the artifact was removed or made unusable, which drops every rule"]
  const before = earlier.recorded
  const after = later.recorded
  const nameNow = renaming(earlier, later, isRemoved)
  const losses = everyKind((name) =>
    before.sections[name].kind.weakened(before.sections[name], after.sections[name], nameNow),
  )
  return [
    ...new Set(losses),
    ...after
      .exclude()
      .filter((glob) => !glob.startsWith("!") && !before.exclude().includes(glob))
      .map((glob) => `${Text.quote(glob)} is now excluded from mining`),
    ...(hasMinedRules(earlier) && !hasMinedRules(later) && !after.wantsMined ? ["the mined rules were removed"] : []),
    ...(before.wantsMined && !after.wantsMined ? ["mined findings were switched off"] : []),
    ...(before.wantsSecondLook && !after.wantsSecondLook ? ["`secondLook` was switched off"] : []),
  ]
}
