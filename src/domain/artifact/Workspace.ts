/** An artifact as the rest of the product sees it, whatever shape it was written in. */

import type { Problem } from "../json/Problem.ts"
import type { Key } from "../Key.ts"
import type { BothReasons, Fragility, Origin } from "../rules/kinds/Fragile.ts"
import type { Recorded } from "../rules/Recorded.ts"
import type { FileHistory } from "./MinedModel.ts"

/** `file` tends to need `partner`; the reverse is a different pair. */
export interface MinedPair {
  readonly file: Key
  readonly partner: Key
  readonly together: number
  readonly outOf: number
  /** The two numbers in words, since producers count different things. */
  readonly counts: string
}

/** The first release's threshold, and how it was chosen. */
export interface Calibration {
  /** That release names a partner whose score is above this. */
  readonly threshold: number
  readonly replayed: number
  /** How many of the replayed commits, all taken as complete, would have drawn a warning. */
  readonly alarms: number
}

/** How the committed `generated` section was mined. */
export interface MiningRun {
  readonly commits: number
  readonly budgetPerMille: number
  /** Absent if the history was too short for any rule. */
  readonly calibration?: Calibration
  readonly excluded: ReadonlyArray<string>
}

export interface MinedRules {
  readonly origin: Exclude<Origin, "recorded">
  readonly fragile: () => ReadonlyMap<Key, Fragility>
  /** Partners worth listing for one file, strongest first, as they were last counted. */
  readonly pairs: (key: Key) => ReadonlyArray<MinedPair>
  /** Partners that another producer's pairs ask for. For our own data, the ranker decides. */
  readonly predict: (touched: ReadonlyArray<Key>) => ReadonlyArray<MinedPair>
  readonly pairedFiles: () => ReadonlyArray<Key>
  /** The share of complete changes that the ranker may warn on. Set for our own mining. */
  readonly budgetPercent?: number
  /** Set if the artifact holds our own mined data. */
  readonly run?: MiningRun
  /** A file's history as that data has it. */
  readonly storedHistory?: (path: string) => FileHistory | undefined
  /**
   * Set if the rules were mined into the user's cache. Those refresh themselves, so these notes replace the one on age.
   */
  readonly localNotes?: ReadonlyArray<string>
  /** A sentence with the cause, if git failed while they were being mined locally. */
  readonly failure?: string | undefined
  readonly problems: () => ReadonlyArray<Problem>
}

export interface Workspace {
  readonly version: string | null
  /** The commit at which the mined data was taken. */
  readonly basis: string | undefined
  readonly generatedAt: string | undefined
  readonly recorded: Recorded
  readonly mined: MinedRules
  /** The files that the mined data lists. */
  readonly index: () => ReadonlySet<string>
  readonly frameworks: () => Readonly<Record<string, string | number | boolean>> | null
  readonly problems: () => ReadonlyArray<Problem>
}

export const joinReasons = ({ mined, recorded }: BothReasons): string => `${mined}; also recorded: ${recorded}`

/**
 * Says why a file is fragile. If it is both recorded and mined, the recorded entry wins, unless only the other has
 * evidence.
 */
export const fragilityOf = ({ recorded, mined }: Workspace, key: Key): Fragility | undefined => {
  const byPerson = recorded.fragility(key)
  const byHistory = mined.fragile().get(key)
  if (byPerson === undefined) return byHistory
  if (byPerson.evidence.length > 0 || !byHistory?.evidence.length) return byPerson
  if (byPerson.reason === undefined) return byHistory
  const both = { mined: byHistory.reason ?? "", recorded: byPerson.reason }
  return { ...byHistory, reason: joinReasons(both), bothReasons: both }
}

/** Returns every fragile file, recorded or mined, highest score first. */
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

/** Returns a file's partners, each once: the members of its groups, then the mined ones that nobody has dismissed. */
export const partnersOf = ({ recorded, mined }: Workspace, key: Key): ReadonlyArray<Partner> => {
  const partners = new Map<Key, Partner>()
  for (const { files, strength } of recorded.groups(key)) {
    for (const file of files) if (file !== key) partners.set(file, { key: file, origin: "recorded", strength })
  }
  for (const { partner, counts } of mined.pairs(key)) {
    if (!partners.has(partner) && !recorded.isDismissed(key, partner))
      partners.set(partner, { key: partner, origin: mined.origin, counts })
  }
  return [...partners.values()]
}

export const withMoreWaivers = (workspace: Workspace, more: Workspace["recorded"]["waivers"]): Workspace => ({
  ...workspace,
  recorded: { ...workspace.recorded, waivers: (key) => [...more(key), ...workspace.recorded.waivers(key)] },
})

/** Adds the waivers and dismissals of a later version of the artifact. */
export const withWaiversOf = (workspace: Workspace, { recorded: later }: Workspace): Workspace => ({
  ...workspace,
  recorded: {
    ...withMoreWaivers(workspace, later.waivers).recorded,
    isDismissed: (one, other) => later.isDismissed(one, other) || workspace.recorded.isDismissed(one, other),
  },
})

/** Whether wjson may say more here than what people have recorded: mined findings, leftovers and comment rules. */
export const hasFindingsOn = ({ mined, recorded }: Workspace): boolean =>
  mined.origin === "mined" || recorded.wantsMined
