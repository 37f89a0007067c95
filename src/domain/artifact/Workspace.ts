/** An artifact as the rest of the product sees it, whatever shape it was written in. */
import type { Key } from "../Key.ts"
import type { Model } from "./MinedModel.ts"
import type { Problem } from "./Problem.ts"

/** `recorded` is a person's word, `mined` our own statistics, `imported` another producer's. */
export type Origin = "recorded" | "mined" | "imported"

export interface Evidence {
  readonly claim: string
  readonly command?: string
  readonly output?: string
}

export interface Fragility {
  readonly origin: Origin
  readonly reason: string | undefined
  readonly score: number | undefined
  readonly evidence: ReadonlyArray<Evidence>
}

/** Every member is a partner of every other. */
export interface Group {
  readonly files: ReadonlyArray<Key>
  readonly strength: number | undefined
}

export interface Waiver {
  readonly path: Key
  readonly partner: Key
  readonly reason: string
  readonly expires: string
}

/** `file` tends to need `partner`; the reverse is a different pair. */
export interface MinedPair {
  readonly file: Key
  readonly partner: Key
  readonly together: number
  readonly outOf: number
  /** The two numbers in words, since producers count different things. */
  readonly counts: string
}

export interface Recorded {
  readonly fragility: (key: Key) => Fragility | undefined
  readonly groups: (key: Key) => ReadonlyArray<Group>
  readonly waivers: (key: Key) => ReadonlyArray<Waiver>
  /** Globs for the paths that mining leaves out. */
  readonly exclude: () => ReadonlyArray<string>
  /** `manual.minedFindings` is true: each user's own index gives mined findings, with no `generated` committed. */
  readonly wantsMined: boolean
  readonly all: () => RecordedInventory
}

export interface RecordedInventory {
  readonly fragile: ReadonlyMap<Key, Fragility>
  readonly groups: ReadonlyArray<Group>
  readonly waivers: ReadonlyArray<Waiver>
  /** Where each rule names a file, so that a dead path can be pointed at. */
  readonly mentions: ReadonlyArray<{ readonly key: Key; readonly at: Problem["at"] }>
  readonly problems: ReadonlyArray<Problem>
}

export interface MiningRun {
  readonly commits: number
  readonly budgetPerMille: number
  /** Absent if the history was too short for any rule. */
  readonly calibration?: { readonly threshold: number; readonly replayed: number; readonly alarms: number }
  readonly excluded: ReadonlyArray<string>
}

export interface MinedRules {
  readonly origin: Exclude<Origin, "recorded">
  readonly fragile: () => ReadonlyMap<Key, Fragility>
  /** Partners worth listing for one file, strongest first. */
  readonly pairs: (key: Key) => ReadonlyArray<MinedPair>
  /** Partners that this change as a whole seems to lack. */
  readonly predict: (touched: ReadonlyArray<Key>) => ReadonlyArray<MinedPair>
  readonly pairedFiles: () => ReadonlyArray<Key>
  /** How our own miner ran, and what it measured. */
  readonly run?: MiningRun
  /** The file histories that our own miner stored. */
  readonly model?: Model
  /** Set if they are from the user's cache. They refresh themselves, so these notes stand in for their age. */
  readonly localNotes?: ReadonlyArray<string>
  readonly problems: () => ReadonlyArray<Problem>
}

export interface Workspace {
  readonly version: string | null
  readonly basis: string | undefined
  readonly generatedAt: string | undefined
  readonly recorded: Recorded
  readonly mined: MinedRules
  readonly index: () => ReadonlySet<string>
  readonly frameworks: () => Readonly<Record<string, string | number | boolean>> | null
  readonly problems: () => ReadonlyArray<Problem>
}

/** A person's entry wins, unless only the mined one has evidence. */
export const fragilityOf = ({ recorded, mined }: Workspace, key: Key): Fragility | undefined => {
  const byPerson = recorded.fragility(key)
  const byHistory = mined.fragile().get(key)
  if (byPerson === undefined) return byHistory
  if (byPerson.evidence.length > 0 || !byHistory?.evidence.length) return byPerson
  return byPerson.reason === undefined
    ? byHistory
    : { ...byHistory, reason: `${byHistory.reason}; also recorded: ${byPerson.reason}` }
}

/** Highest score first. */
export const fragileFiles = (workspace: Workspace): ReadonlyArray<readonly [Key, Fragility]> =>
  [...new Set([...workspace.recorded.all().fragile.keys(), ...workspace.mined.fragile().keys()])]
    .flatMap((key) => {
      const fragility = fragilityOf(workspace, key)
      return fragility === undefined ? [] : [[key, fragility] as const]
    })
    .sort(([, left], [, right]) => (right.score ?? 0) - (left.score ?? 0))

export interface Partner {
  readonly key: Key
  readonly origin: Origin
  readonly strength?: number | undefined
  readonly counts?: string | undefined
}

/** Recorded partners first, each partner once. */
export const partnersOf = ({ recorded, mined }: Workspace, key: Key): ReadonlyArray<Partner> => {
  const partners = new Map<Key, Partner>()
  for (const { files, strength } of recorded.groups(key)) {
    for (const file of files) if (file !== key) partners.set(file, { key: file, origin: "recorded", strength })
  }
  for (const { partner, counts } of mined.pairs(key)) {
    if (!partners.has(partner)) partners.set(partner, { key: partner, origin: mined.origin, counts })
  }
  return [...partners.values()]
}

export const isInForce = (waiver: Waiver, now: number): boolean => Date.parse(waiver.expires) > now

/** The same rules, also honouring the waivers of a later version. */
export const withWaiversOf = (rules: Workspace, later: Workspace): Workspace => ({
  ...rules,
  recorded: { ...rules.recorded, waivers: (key) => [...later.recorded.waivers(key), ...rules.recorded.waivers(key)] },
})
