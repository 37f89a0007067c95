/** What a change to an artifact takes away from its rules. */
import type { Key } from "../Key.ts"
import * as Text from "../Text.ts"
import type { Group, Waiver, Workspace } from "./Workspace.ts"

const lostLink = (
  files: ReadonlyArray<Key>,
  later: Workspace,
  members: (group: Group) => ReadonlySet<Key>,
): string | undefined => {
  for (const file of files) {
    const groups = later.recorded.groups(file).map(members)
    if (groups.some((kept) => files.every((member) => kept.has(member)))) return undefined
    const lost = files.filter((partner) => partner !== file && !groups.some((kept) => kept.has(partner)))
    if (lost.length > 0) return `${Text.fileName(file)} no longer needs ${Text.listSome(lost, 5, Text.fileName)}`
  }
  return undefined
}

const hasMinedRules = ({ mined }: Workspace): boolean => mined.fragile().size > 0 || mined.pairedFiles().length > 0

type IsRemoved = (key: Key) => boolean

const namedIn = ({ recorded }: Workspace): ReadonlySet<Key> => {
  const { fragile, groups } = recorded.all()
  return new Set([...fragile.keys(), ...groups.flatMap(({ files }) => files)])
}

/** A rule that follows its file to a new name loses nothing. Names edited in place keep their order. */
const renaming = (earlier: Workspace, later: Workspace, isRemoved: IsRemoved): ((key: Key) => Key) => {
  const [before, after] = [namedIn(earlier), namedIn(later)]
  const from = [...before].filter((key) => !after.has(key) && isRemoved(key))
  const to = [...after].filter((key) => !before.has(key))
  const renamed = new Map(from.map((key, index) => [key, to[index]]))
  return (key) => renamed.get(key) ?? key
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
  const before = earlier.recorded.all()
  const nameNow = renaming(earlier, later, isRemoved)
  const memberSets = new Map<Group, ReadonlySet<Key>>()
  const members = (group: Group): ReadonlySet<Key> => {
    const set = memberSets.get(group) ?? new Set(group.files)
    memberSets.set(group, set)
    return set
  }
  const fragility = [...before.fragile].flatMap(([key, was]) => {
    const now = later.recorded.fragility(nameNow(key))
    if (now === undefined) return [`${Text.fileName(key)} is no longer recorded as fragile`]
    return was.evidence.length > 0 && now.evidence.length === 0 ? [`${Text.fileName(key)} lost its evidence`] : []
  })
  const exclusions = later.recorded
    .exclude()
    .filter((glob) => !earlier.recorded.exclude().includes(glob))
    .map((glob) => `${Text.quote(glob)} is now excluded from mining`)
  const minedLost = hasMinedRules(earlier) && !hasMinedRules(later) ? ["the mined rules were removed"] : []
  return [
    ...fragility,
    ...new Set(before.groups.flatMap(({ files }) => lostLink(files.map(nameNow), later, members) ?? [])),
    ...exclusions,
    ...minedLost,
    ...(earlier.recorded.wantsMined && !later.recorded.wantsMined ? ["mined findings were switched off"] : []),
  ]
}

export const addedWaivers = (earlier: Workspace | undefined, later: Workspace): ReadonlyArray<Waiver> => {
  const known = new Set(earlier?.recorded.all().waivers.map((waiver) => JSON.stringify(waiver)))
  return later.recorded.all().waivers.filter((waiver) => !known.has(JSON.stringify(waiver)))
}
