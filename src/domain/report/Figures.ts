/** A backtest in words that need no introduction, sorted into benefits and costs. */
import { type Example, LEAST_CASES, type Rate, type Score } from "../mining/Backtest.ts"
import { anonymous } from "../mining/FragileFiles.ts"
import * as Text from "../Text.ts"
import { subjectOf } from "./Churn.ts"
import { line, pathIn } from "./Lists.ts"
import type { Figure, Item, ReportBacktest } from "./Report.ts"

export type Tested = Score & { readonly tested: number }

const figure = ({ count, of }: Rate, label: string, noun = "commit"): Figure => {
  const counts = `${Text.number(count)} of ${Text.count(of, noun)}`
  if (of >= LEAST_CASES) return { value: Text.percent(count, of), label, counts }
  return { value: undefined, label, counts: `Too few cases to tell: ${of === 0 ? "none came up" : counts}` }
}

/**
 * A reason may quote the subject of a commit. Names and addresses are blanked there, as in every subject on the page.
 */
const reasonFor = (why: string): string => line(why.replace(/"(?:[^"\\]|\\.)*"/g, anonymous))

/** Words an example as "A change to <file><middle><partner><end>". */
const example =
  (middle: string, end: string) =>
  (each: Example): Item => {
    const { commit, date, file, partner, counts, borneOutBy } = each
    const lacking = partner.endsWith("/") ? `${middle}a new file in ` : middle
    return {
      says: ["A change to ", pathIn(file), lacking, pathIn(partner), end],
      asides: [
        `${commit.slice(0, 7)} ${date} ${subjectOf(each)}`,
        `Why, as things stood then: ${reasonFor(counts)}`,
        ...(borneOutBy ? [`Changed in ${borneOutBy.commit.slice(0, 7)} ${subjectOf(borneOutBy)}`] : []),
      ],
    }
  }

const methodOf = ({ tested, warned }: Tested): string => {
  const skipped = tested - warned.of
  return [
    `These are the figures of wjson backtest. It replayed the newest ${Text.count(tested, "commit")}, each against the files and history before it. A merged branch counts as one.`,
    ...(skipped > 0 ? [`${Text.number(skipped)} of them changed too many files to judge, or none.`] : []),
    "Each was judged as it was really made, and then with edited files other than its main one held back, as if they had been forgotten.",
    "A warning that no later commit bore out may be a false alarm, or an omission that is still there. The team's recorded rules are not replayed.",
  ].join(" ")
}

export const describe = (score: Tested): ReportBacktest => {
  const caught = figure(score.caught, "of the times that one file of a real commit was held back, wjson asked for it")
  const warned = figure(score.warned, "of real commits would have drawn a warning or a block")
  const denied = figure(score.denied, "of real commits would have been blocked")
  return {
    method: methodOf(score),
    benefits: {
      headlines: [caught],
      figures: [
        caught,
        figure(score.substantive, "the same, not counting manifests, lockfiles and changelogs"),
        figure(score.precision, "of the files that it then asked for were the one held back", "request"),
        figure(score.listed, "of the files held back were among the first three that it asked for or hinted at"),
        figure(score.several, "of the times that several files were held back, it asked for at least one"),
        figure(score.borneOut, "of its warnings on real commits were borne out by a later commit", "warning"),
      ],
      examples: [
        ...score.examples.caught.map(example(" that forgot ", " would have been told.")),
        ...score.examples.borneOut.map(example(" would have been asked for ", ", which a later commit then changed.")),
      ],
    },
    costs: {
      headlines: [warned, denied],
      figures: [
        warned,
        denied,
        figure(score.cautioned, "of real commits would have drawn only a caution about a fragile file"),
      ],
      examples: [
        ...score.examples.denied.map(example(" would have been blocked for lacking ", ".")),
        ...score.examples.warned.map(example(" would have been asked for ", ", which it did without.")),
      ],
    },
  }
}
