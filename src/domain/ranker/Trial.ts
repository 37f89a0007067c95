/** Has the ranker judge past commits in turn: each whole, with one file left out, and with several left out. */
import type { Commit } from "../git/LogParser.ts"
import type { Answered, Named } from "../mining/Backtest.ts"
import * as Advice from "./Advice.ts"
import type { Corpus } from "./Corpus.ts"
import type { Digest } from "./Digest.ts"
import * as JudgedChange from "./JudgedChange.ts"
import * as Omissions from "./Omissions.ts"
import * as Sequel from "./Sequel.ts"

/** A commit, and the repository as it was just before it. */
export interface ReplayStep {
  readonly commit: Commit
  readonly corpus: Corpus
  readonly tree: () => ReadonlySet<string>
  readonly textOf: (path: string) => string | undefined
  /** Undefined for a bulk commit. */
  readonly digests: ReadonlyArray<Digest> | undefined
}

export interface Trial {
  /** Takes the commits oldest first. */
  readonly judge: (step: ReplayStep, fragile: ReadonlySet<string>) => void
  readonly answers: () => ReadonlyArray<Answered>
}

/** A warning on a whole commit, which a later commit may yet bear out. */
interface OpenWarning {
  readonly named: Named
  readonly commitNumber: number
  readonly bearsOut: Sequel.BearsOut
}

export const make = (budgetPercent: number): Trial => {
  const answers: Array<Answered> = []
  const sequels = new Map<Named, Named["borneOutBy"]>()
  let open: ReadonlyArray<OpenWarning> = []
  let commitNumber = 0

  const settle = ({ id, subject }: Commit, digests: ReadonlyArray<Digest>): void => {
    for (const warning of open)
      if (warning.bearsOut(warning.named.partner, digests, commitNumber - warning.commitNumber))
        sequels.set(warning.named, { commit: id, subject })
    open = open.filter(
      (each) => !sequels.has(each.named) && commitNumber - each.commitNumber < Sequel.MOST_COMMITS_LATER,
    )
  }

  const judge: Trial["judge"] = ({ commit, corpus, textOf, digests }, fragile) => {
    commitNumber++
    settle(commit, digests ?? [])
    if (digests === undefined) return
    const ask = (omitted: ReadonlyArray<Digest>): void => {
      const touched = digests.filter((digest) => !omitted.includes(digest))
      const change = JudgedChange.make(corpus, touched)
      const advice = Advice.draft(change, { budgetPercent, isWhole: true }).check(textOf)
      const named = advice
        .filter(({ level }) => level !== "lead")
        .map(({ file, partner, why, level }) => ({
          file,
          partner,
          counts: why,
          isDenied: level === "may deny" && fragile.has(file),
        }))
      answers.push({
        commit,
        named,
        omitted: omitted.map(({ path }) => path),
        firstThree: advice.slice(0, 3).map(({ partner }) => partner),
        isCautioned: named.length === 0 && touched.some(({ path }) => fragile.has(path)),
      })
      if (omitted.length > 0 || named.length === 0) return
      const partners = named.map(({ partner }) => partner)
      const bearsOut = Sequel.testFor(change, partners)
      open = [...open, ...named.map((each) => ({ named: each, commitNumber, bearsOut }))]
    }
    const others = Omissions.forgettable(commit.id, digests)
    const several = Omissions.several(commit.id, others)
    ask([])
    if (others.length > 0) ask(others.slice(0, 1))
    if (several.length > 0) ask(several)
  }

  const withSequel = (named: Named): Named => ({ ...named, borneOutBy: sequels.get(named) })
  return { judge, answers: () => answers.map((answer) => ({ ...answer, named: answer.named.map(withSequel) })) }
}
