/**
 * The score of a backtest. Each real commit is judged whole, and then with edited files left out as if they were
 * forgotten.
 */
import { type Commit, dateOf } from "../git/LogParser.ts"
import { isBookkeeping } from "../paths/Role.ts"

export const TESTED_SHARE = 0.2
/** A share of fewer cases than this is not given as a percentage. */
export const LEAST_CASES = 20
const MOST_EXAMPLES = 3
const MOST_BORNE_OUT = 20

/** A partner that was called missing. */
export interface Named {
  readonly file: string
  /** A file, or a folder (with its closing slash) in which a new file was expected. */
  readonly partner: string
  /** The reason, as `check` gives it. */
  readonly counts: string
  readonly isDenied: boolean
  /** The later commit that made the change which this warning asked for. */
  readonly borneOutBy?: { readonly commit: string; readonly subject: string } | undefined
}

export interface Example extends Named {
  readonly commit: string
  readonly date: string
  readonly subject: string
}

/** What the ranker said about one version of a commit. */
export interface Answered {
  /** Empty for the whole commit. */
  readonly omitted: ReadonlyArray<string>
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
  readonly several: Rate
  /** `substantive` and `precision`, under the names that programs written for 0.1 read. */
  readonly caughtInCode: Rate
  readonly rightWhenNamed: Rate
  readonly warned: Rate
  readonly borneOut: Rate
  readonly denied: Rate
  readonly cautioned: Rate
  readonly examples: Readonly<Record<"caught" | "borneOut" | "warned" | "denied", ReadonlyArray<Example>>>
}

type Choice = (answer: Answered) => Named | undefined

const hit: Choice = ({ named, omitted }) => named.find(({ partner }) => omitted.includes(partner))
const denial: Choice = ({ named }) => named.find(({ isDenied }) => isDenied)
const vindication: Choice = ({ named }) => named.find(({ borneOutBy }) => borneOutBy !== undefined)
const otherWarning: Choice = (answer) => (denial(answer) || vindication(answer) ? undefined : answer.named[0])

const rate = (answers: ReadonlyArray<Answered>, holds: (answer: Answered) => unknown): Rate => ({
  count: answers.filter(holds).length,
  of: answers.length,
})

/** Newest first. */
const examplesOf = (answers: ReadonlyArray<Answered>, pick: Choice): ReadonlyArray<Example> =>
  answers.toReversed().flatMap((answer) => {
    const { commit } = answer
    const named = pick(answer)
    return named === undefined ? [] : { commit: commit.id, date: dateOf(commit), subject: commit.subject, ...named }
  })

/** The first few that are about different partners. */
const varied = (examples: ReadonlyArray<Example>): ReadonlyArray<Example> =>
  examples
    .filter(({ partner }, at) => examples.findIndex((other) => other.partner === partner) === at)
    .slice(0, MOST_EXAMPLES)

export const score = (answers: ReadonlyArray<Answered>): Score => {
  const whole = answers.filter(({ omitted }) => omitted.length === 0)
  const oneShort = answers.filter(({ omitted }) => omitted.length === 1)
  const severalShort = answers.filter(({ omitted }) => omitted.length > 1)
  const warned = whole.filter(({ named }) => named.length > 0)
  const caught = rate(oneShort, hit)
  const substantive = rate(
    oneShort.filter(({ omitted }) => !omitted.some(isBookkeeping)),
    hit,
  )
  const precision = { count: caught.count, of: oneShort.flatMap(({ named }) => named).length }
  return {
    caught,
    substantive,
    precision,
    listed: rate(oneShort, ({ firstThree, omitted }) => firstThree.some((path) => omitted.includes(path))),
    several: rate(severalShort, hit),
    caughtInCode: substantive,
    rightWhenNamed: precision,
    warned: { count: warned.length, of: whole.length },
    borneOut: rate(warned, vindication),
    denied: rate(whole, denial),
    cautioned: rate(whole, ({ isCautioned }) => isCautioned),
    examples: {
      caught: varied(examplesOf(oneShort, hit)),
      borneOut: examplesOf(whole, vindication).slice(0, MOST_BORNE_OUT),
      warned: varied(examplesOf(whole, otherWarning)),
      denied: varied(examplesOf(whole, denial)),
    },
  }
}

/** The rates in words. */
export const LABELS: ReadonlyArray<readonly [Exclude<keyof Score, "examples">, string]> = [
  ["caught", "omitted file named"],
  ["substantive", "the same, without manifests, lockfiles and changelogs"],
  ["precision", "named partners that were right"],
  ["listed", "omitted file among the first three named or given as leads"],
  ["several", "at least one named, where several files were omitted"],
  ["warned", "whole commits warned or denied"],
  ["borneOut", "those warnings that a later commit bore out"],
  ["denied", "whole commits denied"],
  ["cautioned", "whole commits with only a fragile-file caution"],
]
