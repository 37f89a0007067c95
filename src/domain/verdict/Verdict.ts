/** What the Assessor says about a change. */
import type { Evidence, Fragility, Origin, Waiver, Workspace } from "../artifact/Workspace.ts"
import type { Key } from "../Key.ts"
import type { Freshness } from "./Freshness.ts"

/** Mildest first. There is no action that approves. */
export const ACTIONS = ["none", "annotate", "warn", "deny"] as const
export type Action = (typeof ACTIONS)[number]

export const TIERS = ["ASSERTED", "OBSERVED", "VERIFIED"] as const
export type Tier = (typeof TIERS)[number]

/** An artifact, and the folder that its keys are relative to. */
export interface Rules {
  readonly file: string
  readonly root: string
  readonly checkout: string | undefined
  readonly workspace: Workspace
}

export interface Verification {
  readonly status: "reproduced" | "not reproduced" | "refused"
  readonly reason: string
}

export interface CheckedEvidence extends Evidence {
  readonly verification?: Verification
}

export interface TieredFragility extends Fragility {
  readonly tier: Tier
  readonly evidence: ReadonlyArray<CheckedEvidence>
}

/** Partners that one rule expects. The members of a group share one Gap, which keeps a large group linear. */
export interface Gap {
  readonly origin: Origin
  readonly partners: ReadonlyArray<Key>
  readonly strength?: number | undefined
  readonly counts?: string | undefined
}

export interface Touched {
  readonly path: string
  readonly key: Key
  readonly rules: Rules
}

export interface Finding extends Touched {
  readonly action: Action
  readonly fragility: TieredFragility | undefined
  readonly gaps: ReadonlyArray<Gap>
  readonly waivers: ReadonlyArray<Waiver>
}

/** A file that a change may have left out, by the ranker's reading of the diff and the history. */
export interface Suggestion {
  /** The touched file that it follows from. */
  readonly file: Key
  readonly partner: Key
  /** A fact that can be checked at a glance. Repository text in it is already printable. */
  readonly why: string
  /** Worth telling the model unasked, with an edit. */
  readonly isStrong: boolean
  readonly isGenerated: boolean
}

/** A further file worth a look. It never changes an action. */
export interface Lead extends Suggestion {
  readonly rules: Rules
}

export interface Verdict {
  readonly action: Action
  readonly findings: ReadonlyArray<Finding>
  /** At most three, best first. */
  readonly leads: ReadonlyArray<Lead>
  /** Touched paths that no artifact covers. */
  readonly uncovered: ReadonlyArray<string>
  /** Recorded partners that were skipped because no such file exists. */
  readonly deadPartners: ReadonlyArray<string>
  /** Holds only the artifacts whose age was looked up. */
  readonly freshness: ReadonlyMap<Rules, Freshness>
}

export const severity = (action: Action): number => ACTIONS.indexOf(action)

export const worstFirst = <A extends { readonly action: Action }>(items: ReadonlyArray<A>): ReadonlyArray<A> =>
  ACTIONS.toReversed().flatMap((action) => items.filter((item) => item.action === action))

export const missingPartners = ({ gaps }: Finding): ReadonlyArray<Key> => [
  ...new Set(gaps.flatMap(({ partners }) => partners)),
]
