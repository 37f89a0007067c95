import * as Command from "effect/cli/Command"
import * as Effect from "effect/Effect"
import * as Key from "../../../domain/Key.ts"
import * as Shell from "../../../domain/Shell.ts"
import * as Phrasing from "../../../domain/suggest/Phrasing.ts"
import type { Suggestion } from "../../../domain/suggest/Suggestion.ts"
import * as Text from "../../../domain/Text.ts"
import * as Wording from "../../../domain/verdict/Wording.ts"
import * as Suggester from "../../../services/mining/Suggester.ts"
import * as Viewpoint from "../../../services/rules/Viewpoint.ts"
import { Settings } from "../../../services/system/Settings.ts"
import * as Arguments from "../Arguments.ts"
import * as Mining from "../Mining.ts"
import { data, type Lines, print, printAside } from "../Output.ts"

const SHOWN_OF_A_KIND = 5

const HEADINGS: ReadonlyArray<readonly [Suggestion["kind"], string]> = [
  ["if-new", "When a file is added"],
  ["if-added", "When a text is added"],
  ["generated-by", "Generated files"],
  ["needs", "On every change"],
]

const toLines = (found: ReadonlyArray<Suggestion>, most: number, commandFor: (each: Suggestion) => string): Lines => [
  ...HEADINGS.flatMap(([kind, heading]): Lines => {
    const own = found.filter((each) => each.kind === kind)
    const entries = own.slice(0, most).flatMap((each) => [
      { indent: 2, text: `${Phrasing.claim(each)} (${Phrasing.counts(each)})` },
      { indent: 4, ...data(commandFor(each)) },
    ])
    const rest = own.length > most ? [{ indent: 2, text: `and ${own.length - most} more (--all)` }] : []
    return own.length === 0 ? [] : [{ text: heading, tone: "strong" }, ...entries, ...rest, ""]
  }),
  "Nothing was recorded. Run the commands that say what you mean: each cites commits, so its rule denies.",
]

export const suggest = Command.make(
  "suggest",
  {
    all: Arguments.toggle("all", `Show every suggestion, and not just ${SHOWN_OF_A_KIND} of each kind`),
    json: Arguments.toggle("json", "Print every suggestion as JSON"),
  },
  Effect.fn("suggest")(function* ({ all, json }) {
    const { cwd } = yield* Settings
    const view = yield* Viewpoint.from(cwd)
    const { target, past } = yield* Mining.readHere
    const found = yield* Suggester.run(target.root, past, target.rules)
    const locate = (pattern: string): string =>
      Key.relativeTo(cwd, Key.toHost(target.root, pattern.replace(/\/$/, ""))) + (pattern.endsWith("/") ? "/" : "")
    const commandFor = (each: Suggestion): string =>
      Wording.command(
        view,
        Phrasing.recordArguments(each, locate)
          .map((word) => Shell.word(word))
          .join(" "),
      )
    yield* printAside(past.notes)
    if (json) {
      const suggestions = found.map((each) => ({
        ...each,
        kept: each.kept.length,
        commits: Phrasing.cited(each),
        record: commandFor(each),
      }))
      return yield* print([data(Text.printableJson({ suggestions }))])
    }
    if (found.length > 0) return yield* print(toLines(found, all ? found.length : SHOWN_OF_A_KIND, commandFor))
    yield* print([`No near-certain pattern in ${Text.count(past.commits.length, "commit")} is left to record.`])
  }),
).pipe(Command.withDescription("Propose rules that the history bears out, each with its record command"))
