/** The score of a backtest. Each real commit is taken as complete, and putting one edited file back makes an omission. */
import { type Commit, dateOf } from "../git/Log.ts"
import { isBookkeeping } from "./FileKind.ts"

export const TESTED_SHARE = 0.2
const MOST_EXAMPLES = 3

export interface Named {
  readonly file: string
  readonly partner: string
  readonly counts: string
  readonly isDenied: boolean
}

export interface Example extends Named {
  readonly commit: string
  readonly date: string
  readonly subject: string
}

export interface Answered {
  /** Undefined for the complete commit. */
  readonly omitted: string | undefined
  /** A commit's omissions share a weight of 1, so that large commits do not dominate. */
  readonly weight: number
  readonly commit: Commit
  readonly named: ReadonlyArray<Named>
  /** The first three of the named partners, then the leads. */
  readonly firstThree: ReadonlyArray<string>
  /** A fragile file drew a caution, with no partner named. */
  readonly isCautioned: boolean
}

export interface Rate {
  readonly count: number
  readonly of: number
}

export interface Score {
  readonly caught: Rate
  readonly substantive: Rate
  readonly precision: Rate
  readonly listed: Rate
  /** `substantive` and `precision`, under the names that programs written for 0.1 read. */
  readonly caughtInCode: Rate
  readonly rightWhenNamed: Rate
  readonly warned: Rate
  readonly denied: Rate
  readonly cautioned: Rate
  readonly examples: Readonly<Record<"caught" | "warned" | "denied", ReadonlyArray<Example>>>
}

export const score = (answers: ReadonlyArray<Answered>): Score => {
  const complete = answers.filter(({ omitted }) => omitted === undefined)
  const omissions = answers.filter(({ omitted }) => omitted !== undefined)
  const sum = (some: ReadonlyArray<Answered>, times: (answer: Answered) => number): number =>
    Math.round(100 * some.reduce((total, answer) => total + answer.weight * times(answer), 0)) / 100
  const rate = (some: ReadonlyArray<Answered>, holds: (answer: Answered) => unknown): Rate => ({
    count: sum(some, (answer) => (holds(answer) ? 1 : 0)),
    of: sum(some, () => 1),
  })
  const hit = ({ named, omitted }: Answered): Named | undefined => named.find(({ partner }) => partner === omitted)
  const denial = ({ named }: Answered): Named | undefined => named.find(({ isDenied }) => isDenied)
  const examples = (
    some: ReadonlyArray<Answered>,
    pick: (answer: Answered) => Named | undefined,
  ): ReadonlyArray<Example> => {
    const byPartner = new Map<string, Example>()
    for (const answer of some.toReversed()) {
      const [named, { commit }] = [pick(answer), answer]
      if (
        named === undefined ||
        byPartner.has(named.partner) ||
        [...byPartner.values()].some((each) => each.commit === commit.id)
      )
        continue
      if (
        byPartner.set(named.partner, { commit: commit.id, date: dateOf(commit), subject: commit.subject, ...named })
          .size >= MOST_EXAMPLES
      )
        break
    }
    return [...byPartner.values()]
  }
  const caught = rate(omissions, hit)
  const substantive = rate(
    omissions.filter(({ omitted = "" }) => !isBookkeeping(omitted)),
    hit,
  )
  const precision = { count: caught.count, of: sum(omissions, ({ named }) => named.length) }
  return {
    caught,
    substantive,
    precision,
    listed: rate(omissions, ({ firstThree, omitted = "" }) => firstThree.includes(omitted)),
    caughtInCode: substantive,
    rightWhenNamed: precision,
    warned: rate(complete, ({ named }) => named.length > 0),
    denied: rate(complete, denial),
    cautioned: rate(complete, ({ isCautioned }) => isCautioned),
    examples: {
      caught: examples(omissions, hit),
      warned: examples(complete, (answer) => (denial(answer) ? undefined : answer.named[0])),
      denied: examples(complete, denial),
    },
  }
}

/** The rates in words. */
export const LABELS: ReadonlyArray<readonly [Exclude<keyof Score, "examples">, string]> = [
  ["caught", "omitted file named"],
  ["substantive", "the same, without manifests, lockfiles and changelogs"],
  ["precision", "named partners that were right"],
  ["listed", "omitted file among the first three named or given as leads"],
  ["warned", "complete commits warned or denied"],
  ["denied", "complete commits denied"],
  ["cautioned", "complete commits with only a fragile-file caution"],
]
