/** `wjson log` shows the user's journal of what the hook said, and what came of it. */
import * as Clock from "effect/Clock"
import * as Command from "effect/cli/Command"
import * as Effect from "effect/Effect"
import type { Level } from "../../../domain/journal/Note.ts"
import type { JournalEntry, OftenLeft, PairOutcome } from "../../../domain/journal/Outcomes.ts"
import type { LookEdit } from "../../../domain/journal/Summary.ts"
import * as TotalsText from "../../../domain/journal/TotalsText.ts"
import * as Key from "../../../domain/Key.ts"
import * as Text from "../../../domain/Text.ts"
import * as Wording from "../../../domain/verdict/Wording.ts"
import * as Dismissals from "../../../services/journal/Dismissals.ts"
import { Journal, type JournalContents } from "../../../services/journal/Journal.ts"
import { Settings } from "../../../services/system/Settings.ts"
import * as Viewpoint from "../../../services/workspace/Viewpoint.ts"
import * as Arguments from "../Arguments.ts"
import { Refusal } from "../Failure.ts"
import { data, type Line, type Lines, print, section, type Tone } from "../Output.ts"

const ENTRIES_SHOWN = 10
const OFFERS_SHOWN = 10
const FILES_SHOWN = 8

const TONES: Readonly<Record<PairOutcome, Tone>> = { edited: "good", waived: "quiet", left: "caution", open: "quiet" }
const LEVELS: Readonly<Record<Level, string>> = { deny: "deny", warn: "missing partner", lead: "lead" }

interface Offer extends OftenLeft {
  readonly dismiss: string
}

const offerFor = (pair: OftenLeft, checkout: string, view: Wording.Viewpoint): Offer => {
  const typed = (name: string): string => Wording.pathArgument(Key.relativeTo(view.cwd, Key.resolve(checkout, name)))
  const rest = `dismiss ${typed(pair.file)} --partner ${typed(pair.partner)} --reason "${Wording.REASON_BLANK}"`
  return { ...pair, dismiss: Wording.command(view, rest) }
}

const toJson = (contents: JournalContents, offers: ReadonlyArray<Offer>): object => {
  const { totals, entries, lookEdits, lastRuns, lastFailure, keptIn } = contents
  const iso = (time: number): string => new Date(time).toISOString()
  return {
    findings: entries.map(({ time, file, partner, level, source, outcome }) => ({
      time: iso(time),
      file,
      partner,
      level,
      source,
      outcome,
    })),
    since: totals.since === undefined ? null : iso(totals.since),
    turns: totals.turns,
    outcomes: { partners: totals.findings, leads: totals.leads },
    secondLooks: { ...totals.looks, edits: lookEdits.map(({ time, files }) => ({ time: iso(time), files })) },
    oftenLeft: offers,
    lastRuns: lastRuns.map(({ host, time }) => ({ host, time: iso(time) })),
    failedOpen: {
      count: totals.failedOpen,
      last: lastFailure ? { host: lastFailure.host, cause: lastFailure.cause, time: iso(lastFailure.time) } : null,
    },
    keptIn,
  }
}

const healthLines = ({ lastRuns, lastFailure, totals }: JournalContents, now: number): Lines => {
  const when = (time: number): string => `${Text.ago(time, now)} (${Text.moment(time)})`
  return [
    ...lastRuns.map(({ host, time }) => `The ${Text.excerpt(host)} hook last ran here ${when(time)}.`),
    lastFailure === undefined
      ? "It has not failed open."
      : {
          tone: "caution",
          text: `It failed open ${Text.count(totals.failedOpen, "time")}, last ${when(lastFailure.time)}, with ${Text.excerpt(lastFailure.cause)}. wjson doctor may say why.`,
        },
  ]
}

const entryLine = ({ time, file, partner, level, source, outcome }: JournalEntry): Line => ({
  indent: 2,
  label: `${Text.moment(time).slice(0, 10)} ${outcome.padEnd(6)}`,
  tone: TONES[outcome],
  text: `${Text.fileName(partner)}, for ${Text.fileName(file)} (${source === "leftover" ? source : `${source} ${LEVELS[level]}`})`,
})

const lookLine = ({ time, files }: LookEdit): Line => ({
  indent: 2,
  label: Text.moment(time).slice(0, 10),
  tone: "good",
  text: Text.listSome(files, FILES_SHOWN, Text.fileName),
})

const offerLines = ({ file, partner, times, dismiss }: Offer): Lines => [
  { indent: 2, text: `${Text.fileName(partner)}, for ${Text.fileName(file)}: left ${times} times in a row` },
  { indent: 4, ...data(dismiss) },
]

const toLines = (contents: JournalContents, offers: ReadonlyArray<Offer>, now: number): Lines => {
  const { entries, lookEdits, totals, lastRuns } = contents
  if (totals.since === undefined && lastRuns.length === 0) {
    return ["The journal is empty: no hook has run in this repository for you. wjson doctor checks the wiring."]
  }
  const some = (shown: number, all: number): string =>
    all > shown ? ` (${shown} of ${Text.number(all)}; --json has all)` : ""
  return [
    ...TotalsText.totals(totals),
    ...healthLines(contents, now),
    ...section(
      `Edited after a second look${some(ENTRIES_SHOWN, lookEdits.length)}`,
      lookEdits.slice(-ENTRIES_SHOWN).reverse().map(lookLine),
    ),
    ...section(`Newest${some(ENTRIES_SHOWN, entries.length)}`, entries.slice(-ENTRIES_SHOWN).reverse().map(entryLine)),
    ...section(
      `These pairs no longer interrupt your turns. If one is wrong, dismiss it for everyone${some(OFFERS_SHOWN, offers.length)}:`,
      offers.slice(0, OFFERS_SHOWN).flatMap(offerLines),
    ),
    ...(entries.length === 0 ? [] : ["", { tone: "quiet", text: TotalsText.OUTCOMES_EXPLAINED } satisfies Line]),
  ]
}

export const log = Command.make(
  "log",
  { json: Arguments.toggle("json", "Print every finding, and the totals, as JSON") },
  Effect.fn("log")(function* ({ json }) {
    const journal = yield* Journal
    const { cwd } = yield* Settings
    const contents = yield* journal.read(cwd)
    if (contents === undefined) {
      return yield* new Refusal({ problem: "This folder is not in a repository, and each repository has its own log." })
    }
    const view = yield* Viewpoint.from(cwd)
    const offers = (yield* Dismissals.toOffer(contents)).map((pair) => offerFor(pair, contents.checkout, view))
    const now = yield* Clock.currentTimeMillis
    yield* print(json ? [data(Text.printableJson(toJson(contents, offers)))] : toLines(contents, offers, now))
  }),
).pipe(
  Command.withDescription("Show what the hook said in this repository, and what came of it"),
  Command.provide(Journal.layerNoDeps),
)
