/** What a change to an artifact takes away from its rules. */
import type { Key } from "../Key.ts"
import type { NameNow } from "../rules/Kind.ts"
import type { Waiver } from "../rules/kinds/Waiver.ts"
import { everyKind } from "../rules/Recorded.ts"
import * as Text from "../Text.ts"
import type { Workspace } from "./Workspace.ts"

const hasMinedRules = ({ mined }: Workspace): boolean => mined.fragile().size > 0 || mined.pairedFiles().length > 0

type IsRemoved = (key: Key) => boolean

const namedIn = ({ recorded }: Workspace): ReadonlySet<Key> => new Set(recorded.all().mentions.map(({ key }) => key))

/** A rule that follows its file to a new name loses nothing. Names edited in place keep their order. */
const renaming = (earlier: Workspace, later: Workspace, isRemoved: IsRemoved): NameNow => {
  const [before, after] = [namedIn(earlier), namedIn(later)]
  const from = [...before].filter((key) => !after.has(key) && isRemoved(key))
  const to = [...after].filter((key) => !before.has(key))
  const renamed = new Map<string, Key | undefined>(from.map((key, index) => [key, to[index]]))
  return (pattern) => renamed.get(pattern) ?? pattern
}

/** Rules left naming a file that the change removes. */
export const stranded = (later: Workspace, isRemoved: IsRemoved): ReadonlyArray<string> =>
  [...namedIn(later)]
    .filter(isRemoved)
    .map((key) => `${Text.fileName(key)} is gone, so its rules no longer fire; rename or remove it in the artifact`)

/** One sentence for each loss. A later artifact that is gone or unusable has lost everything. */
export const between = (
  earlier: Workspace,
  later: Workspace | undefined,
  isRemoved: IsRemoved,
): ReadonlyArray<string> => {
  if (later === undefined) return ["the artifact was removed or made unusable, which drops every rule"]
  const [before, after] = [earlier.recorded, later.recorded]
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
  ]
}

export const addedWaivers = (earlier: Workspace | undefined, later: Workspace): ReadonlyArray<Waiver> => {
  const known = new Set(earlier?.recorded.all().waivers.map((waiver) => JSON.stringify(waiver)))
  return later.recorded.all().waivers.filter((waiver) => !known.has(JSON.stringify(waiver)))
}
