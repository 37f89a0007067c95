/** Puts a past commit to the ranker: whole, and then with one file left out. */
import type { Commit } from "../git/Log.ts"
import type { Answered } from "../mining/Backtest.ts"
import type { Corpus } from "./Corpus.ts"
import type { Digest } from "./Digest.ts"
import { forgettable, OMISSIONS_PER_COMMIT } from "./Omissions.ts"
import * as Ranking from "./Ranking.ts"
import * as Subject from "./Subject.ts"
import * as Why from "./Why.ts"

export const of = (
  commit: Commit,
  corpus: Corpus,
  digests: ReadonlyArray<Digest>,
  budgetPercent: number,
  fragile: ReadonlySet<string>,
): ReadonlyArray<Answered> => {
  const answer = (omitted: Digest | undefined, weight: number): Answered => {
    const touched = digests.filter((digest) => digest !== omitted)
    const choices = Ranking.of(Subject.make(corpus, touched), budgetPercent, { isFragile: (path) => fragile.has(path) })
    const named = choices.flatMap(({ path: partner, facts: [fact], isSure }) =>
      isSure && fact ? [{ file: fact.file, partner, counts: Why.inBrief(fact), isDenied: fragile.has(fact.file) }] : [],
    )
    return {
      commit,
      omitted: omitted?.path,
      weight,
      named,
      firstThree: choices.slice(0, 3).map(({ path }) => path),
      isCautioned: named.length === 0 && touched.some(({ path }) => fragile.has(path)),
    }
  }
  const omissions = forgettable(commit.id, digests).slice(0, OMISSIONS_PER_COMMIT)
  return [answer(undefined, 1), ...omissions.map((omitted) => answer(omitted, 1 / omissions.length))]
}
