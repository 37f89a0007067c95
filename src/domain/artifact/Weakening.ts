/** What a change to an artifact takes away from its rules. */
import type { Key } from "../Key.ts"
import * as Text from "../Text.ts"
import type { Group, Waiver, Workspace } from "./Workspace.ts"

const lostLink = (group: Group, later: Workspace, members: (group: Group) => ReadonlySet<Key>): string | undefined => {
  for (const file of group.files) {
    const groups = later.recorded.groups(file).map(members)
    if (groups.some((kept) => group.files.every((member) => kept.has(member)))) return undefined
    const lost = group.files.filter((partner) => partner !== file && !groups.some((kept) => kept.has(partner)))
    if (lost.length > 0) return `${Text.fileName(file)} no longer needs ${Text.listSome(lost, 5, Text.fileName)}`
  }
  return undefined
}

const hasMinedRules = ({ mined }: Workspace): boolean => mined.fragile().size > 0 || mined.pairedFiles().length > 0

/** One sentence for each loss. A later artifact that is gone or unusable has lost everything. */
export const between = (earlier: Workspace, later: Workspace | undefined): ReadonlyArray<string> => {
  if (later === undefined) return ["the artifact was removed or made unusable, which drops every rule"]
  const before = earlier.recorded.all()
  const memberSets = new Map<Group, ReadonlySet<Key>>()
  const members = (group: Group): ReadonlySet<Key> => {
    const set = memberSets.get(group) ?? new Set(group.files)
    memberSets.set(group, set)
    return set
  }
  const fragility = [...before.fragile].flatMap(([key, was]) => {
    const now = later.recorded.fragility(key)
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
    ...new Set(before.groups.flatMap((group) => lostLink(group, later, members) ?? [])),
    ...exclusions,
    ...minedLost,
  ]
}

export const addedWaivers = (earlier: Workspace | undefined, later: Workspace): ReadonlyArray<Waiver> => {
  const known = new Set(earlier?.recorded.all().waivers.map((waiver) => JSON.stringify(waiver)))
  return later.recorded.all().waivers.filter((waiver) => !known.has(JSON.stringify(waiver)))
}
