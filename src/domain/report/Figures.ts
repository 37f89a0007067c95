/** A backtest in words that need no introduction, sorted into benefits and costs. */
import type { Example, Rate, Score } from "../mining/Backtest.ts"
import * as Text from "../Text.ts"
import { subjectOf } from "./Churn.ts"
import { pathIn } from "./Lists.ts"
import type { Figure, Item, ReportBacktest } from "./Report.ts"

export type Tested = Score & { readonly tested: number }

/** With fewer, one case would move the percentage by more than five points. */
const LEAST_CASES = 20

const figure = ({ count, of }: Rate, label: string, noun: string): Figure => {
  const counts = `${Text.number(Math.round(count))} of ${Text.count(Math.round(of), noun)}`
  if (of >= LEAST_CASES) return { value: Text.percent(count, of), label, counts }
  return { value: undefined, label, counts: `Too few cases to tell: ${Math.round(of) === 0 ? "none came up" : counts}` }
}

const example =
  (middle: string, end: string) =>
  (each: Example): Item => ({
    says: ["A change to ", pathIn(each.file), middle, pathIn(each.partner), end],
    asides: [
      `${each.commit.slice(0, 7)} ${each.date} ${subjectOf(each)}`,
      `Why, as things stood then: ${Text.excerpt(each.counts, 400)}`,
    ],
  })

const methodOf = ({ tested, warned }: Tested): string => {
  const skipped = tested - warned.of
  return [
    `These are the figures of wjson backtest. It replayed the newest ${Text.count(tested, "commit")}, each against the files and history before it. A merged branch counts as one.`,
    ...(skipped > 0 ? [`${Text.number(skipped)} of them changed too many files to judge, or none.`] : []),
    "For the benefits, one edited file other than the commit's main one was held back, as if it had been forgotten. For the costs, each commit was judged as it was really made. The team's recorded rules are not replayed.",
  ].join(" ")
}

export const of = (score: Tested): ReportBacktest => {
  const caught = figure(score.caught, "of the times that a file was held back, wjson asked for it", "commit")
  const warned = figure(score.warned, "of real commits would have drawn a warning or a block", "commit")
  const denied = figure(score.denied, "of real commits would have been blocked", "commit")
  return {
    method: methodOf(score),
    benefits: {
      headlines: [caught],
      figures: [
        caught,
        figure(score.substantive, "the same, not counting manifests, lockfiles and changelogs", "commit"),
        figure(score.precision, "of the files that it then asked for were the one held back", "request"),
        figure(
          score.listed,
          "of the files held back were among the first three that it asked for or hinted at",
          "commit",
        ),
      ],
      examples: score.examples.caught.map(example(" that forgot ", " would have been told.")),
    },
    costs: {
      headlines: [warned, denied],
      figures: [
        warned,
        denied,
        figure(score.cautioned, "of real commits would have drawn only a caution about a fragile file", "commit"),
      ],
      examples: [
        ...score.examples.denied.map(example(" would have been blocked for lacking ", ".")),
        ...score.examples.warned.map(example(" would have been asked for ", ", which it did without.")),
      ],
    },
  }
}
