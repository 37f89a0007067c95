/** A backtest in words that need no introduction, sorted into benefits and costs. */
import type { Example, Rate, Score } from "../mining/Backtest.ts"
import * as Text from "../Text.ts"
import { subjectOf } from "./Churn.ts"
import { pathIn } from "./Lists.ts"
import type { Figure, Item, ReportBacktest } from "./Report.ts"

export type Tested = Score & { readonly tested: number }

/** A commit's omissions share a count of 1, so a count need not be whole. */
const figure = ({ count, of }: Rate, label: string, noun: string): Figure => {
  const about = Number.isInteger(count) && Number.isInteger(of) ? "" : "about "
  return {
    value: Text.percent(count, of),
    label,
    counts: `${about}${Text.number(Math.round(count))} of ${Text.count(Math.round(of), noun)}`,
  }
}

const example =
  (middle: string, end: string) =>
  (each: Example): Item => ({
    says: ["A change to ", pathIn(each.file), middle, pathIn(each.partner), end],
    asides: [`${each.commit.slice(0, 7)} ${each.date} ${subjectOf(each)}`, Text.excerpt(each.counts)],
  })

export const of = (score: Tested): ReportBacktest => ({
  method: `The newest ${Text.count(score.tested, "commit")} were replayed, each against the files and history before it; a merged branch counts as one. Each was judged with one edit other than its main one held back, as if that had been forgotten. It was then judged complete, when any warning is a false alarm. Recorded rules are not replayed. wjson backtest goes further back in a long history.`,
  benefits: {
    figures: [
      figure(score.caught, "of the times that a file was forgotten, wjson asked for it", "commit"),
      figure(score.substantive, "the same, not counting manifests, lockfiles and changelogs", "commit"),
      figure(score.precision, "of the files that it then asked for were the forgotten one", "request"),
      figure(score.listed, "of forgotten files were among the first three that it asked for or hinted at", "commit"),
    ],
    examples: score.examples.caught.map(example(" that forgot ", " would have been told.")),
  },
  costs: {
    figures: [
      figure(score.warned, "of complete commits drew a false alarm", "commit"),
      figure(score.denied, "of complete commits would have been blocked", "commit"),
      figure(score.cautioned, "of complete commits drew only a caution about a fragile file", "commit"),
    ],
    examples: [
      ...score.examples.denied.map(example(" would have been blocked for lacking ", ".")),
      ...score.examples.warned.map(example(" would have been asked for ", ", which it did without.")),
    ],
  },
})
