/** What the Assessor says about a change. */
import type { Workspace } from "../artifact/Workspace.ts"
import type { Key } from "../Key.ts"
import type { Evidence } from "../rules/Evidence.ts"
import type { Fragility, Origin } from "../rules/kinds/Fragile.ts"
import type { Generated } from "../rules/kinds/Generated.ts"
import type { Needs } from "../rules/kinds/Needs.ts"
import type { Waiver } from "../rules/kinds/Waiver.ts"
import type { Pattern } from "../rules/Pattern.ts"
import type { Freshness } from "./Freshness.ts"

/** Mildest first. There is no action that approves. */
export const ACTIONS = ["none", "annotate", "warn", "deny"] as const
export type Action = (typeof ACTIONS)[number]

export const TIERS = ["ASSERTED", "OBSERVED", "VERIFIED"] as const
export type Tier = (typeof TIERS)[number]

/** The rules that apply under one root folder: those of the artifact in `file`, and any that were mined locally. */
export interface RuleSet {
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

/**
 * How far back an edit to a partner may lie and still count. It matters only in a conversation, where an earlier turn's
 * edit may belong to the same task or to another.
 */
export type Since = "conversation" | "last commit" | "this change"

/**
 * Partners that one rule expects. The members of a group share one Gap, so a large group does not take quadratic time.
 */
export interface Gap {
  readonly origin: Origin
  /** A one-way rule may name a folder or a glob, and the ranker a folder. */
  readonly partners: ReadonlyArray<Pattern>
  readonly strength?: number | undefined
  /** For a mined partner, the fact behind it, ready to print. */
  readonly why?: string | undefined
  /** The ranker takes the partner for a generated file. */
  readonly isGenerated?: boolean | undefined
  /** The ranker is sure enough to warn, but not to deny. */
  readonly onlyWarns?: boolean | undefined
  /** The ranker found it in the index, so the age of the artifact's mined data does not bear on it. */
  readonly isFromIndex?: boolean | undefined
  /** The one-way rule that asks for them. */
  readonly rule?: Needs | undefined
  /**
   * The IfChange comment that asks for the partner. `isMissed` means that the partner was edited, but not in the
   * labelled block.
   */
  readonly inComment?: { readonly opens: number; readonly label: string | undefined; readonly isMissed: boolean }
  /** The line of the touched file, after the change, that set the rule off. */
  readonly line?: number | undefined
  /** By default, any edit since the conversation began counts. */
  readonly since?: Since | undefined
}

/** A file of the change: its absolute path, its key, and the artifact that covers it. */
export interface Touched {
  readonly path: string
  readonly key: Key
  readonly rules: RuleSet
}

/** A line that still has what the change removed, moved or replaced, or the place where a file lacks what it added. */
export interface Leftover {
  readonly path: string
  /** Counted from 1. */
  readonly line: number
  readonly text: string
  /** The fact that proves it, ready to print. */
  readonly why: string
  /** The old text on the line, if it has any. */
  readonly stale?: string | undefined
  readonly isInTouchedFile: boolean
  /** What to do in place of an edit, if a tool writes the file. */
  readonly remedy?: string | undefined
}

/** Something that could not be checked. */
export interface Unchecked {
  /** A whole sentence with the cause, ready to print. */
  readonly message: string
  /** The worst action that checking it could have led to. */
  readonly atWorst: Action
}

export interface Finding extends Touched {
  readonly action: Action
  readonly fragility: TieredFragility | undefined
  readonly gaps: ReadonlyArray<Gap>
  /** The lines that this file's edit left behind, in any file. */
  readonly leftovers: ReadonlyArray<Leftover>
  /** The waivers that excused something here. All are in force. */
  readonly waivers: ReadonlyArray<Waiver>
  /** Set if an edit tool is about to change a generated file: the rule that says it is generated. */
  readonly handEdit?: Generated | undefined
  /** How many other files break the same rule in the same way, where findings have been folded. */
  readonly alike?: number
}

/** A file that a change may have left out, by the ranker's reading of the diff and the history. */
export interface Prediction {
  /** The touched file that it follows from. */
  readonly file: Key
  /** A file, or a folder (with its closing slash) in which a new file is expected. */
  readonly partner: Pattern
  /** The ranker is sure enough to warn, but not to deny. */
  readonly onlyWarns?: boolean | undefined
  /** The ranker found it in the index, so the age of the artifact's mined data does not bear on it. */
  readonly isFromIndex?: boolean | undefined
  /** The fact is about the partner's text as it stands now, so an earlier edit to it does not settle the matter. */
  readonly needsOwnEdit?: boolean | undefined
  /** A fact that can be checked at a glance. Repository text in it is already printable. */
  readonly why: string
  /** Worth telling the model unasked, with an edit. */
  readonly isStrong: boolean
  readonly isGenerated: boolean
}

/** A further file worth a look. It never changes an action. */
export interface Lead extends Prediction {
  readonly rules: RuleSet
}

export interface Verdict {
  readonly action: Action
  readonly findings: ReadonlyArray<Finding>
  /** At most three, best first. */
  readonly leads: ReadonlyArray<Lead>
  readonly unchecked: ReadonlyArray<Unchecked>
  /** Touched paths that no artifact covers. */
  readonly uncovered: ReadonlyArray<string>
  /** Recorded partners that were skipped because no such file exists. */
  readonly deadPartners: ReadonlyArray<string>
  /** The age of each artifact's mined data. It is looked up only where it could matter, so some are absent. */
  readonly freshness: ReadonlyMap<RuleSet, Freshness>
}

export const severity = (action: Action): number => ACTIONS.indexOf(action)

export const worstFirst = <A extends { readonly action: Action }>(items: ReadonlyArray<A>): ReadonlyArray<A> =>
  ACTIONS.toReversed().flatMap((action) => items.filter((item) => item.action === action))

export const leftoversOf = ({ findings }: Pick<Verdict, "findings">): ReadonlyArray<Leftover> =>
  findings.flatMap(({ leftovers }) => leftovers)

/** The partners that rules and history ask for. */
export const missingPartners = ({ gaps }: Finding): ReadonlyArray<Pattern> => [
  ...new Set(gaps.flatMap(({ partners }) => partners)),
]

/** The rules behind a finding that have a reason and evidence of their own. */
export const rulesBehind = ({ gaps, handEdit }: Finding): ReadonlyArray<Needs | Generated> => [
  ...(handEdit === undefined ? [] : [handEdit]),
  ...gaps.flatMap(({ rule }) => rule ?? []),
]

/** The evidence of the rules that a change breaks, then that of the file. */
export const evidenceOf = (finding: Finding): ReadonlyArray<CheckedEvidence> => [
  ...rulesBehind(finding).flatMap(({ evidence }) => evidence),
  ...(finding.fragility?.evidence ?? []),
]
