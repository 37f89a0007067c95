/** `wjson suggest` proposes rules that the history bears out. */
import * as Command from "effect/cli/Command"
import * as Effect from "effect/Effect"
import * as Key from "../../../domain/Key.ts"
import type { Lineage } from "../../../domain/mining/Lineage.ts"
import * as Shell from "../../../domain/Shell.ts"
import * as Phrasing from "../../../domain/suggest/Phrasing.ts"
import type { Proposal } from "../../../domain/suggest/Selection.ts"
import * as Text from "../../../domain/Text.ts"
import * as Wording from "../../../domain/verdict/Wording.ts"
import * as Suggester from "../../../services/suggest/Suggester.ts"
import { Settings } from "../../../services/system/Settings.ts"
import * as Viewpoint from "../../../services/workspace/Viewpoint.ts"
import * as Arguments from "../Arguments.ts"
import * as Mining from "../Mining.ts"
import { data, type Lines, print, printAside } from "../Output.ts"

const MOST_SHOWN = 10

type CommandFor = (proposal: Proposal) => string

/** One entry for each partner, since programs read `needs` as one path. */
const toJson = (
  proposals: ReadonlyArray<Proposal>,
  lineage: Lineage,
  recentCommits: number,
  commandFor: CommandFor,
) => ({
  suggestions: proposals.flat().map((suggestion) => {
    const { occasions, kept, ...claim } = suggestion
    return {
      ...claim,
      ...Phrasing.timesHeld([suggestion], lineage),
      stopped: Phrasing.stopped([suggestion]),
      commits: Phrasing.cited(suggestion),
      record: commandFor([suggestion]),
    }
  }),
  recentCommits,
})

const toLines = (
  proposals: ReadonlyArray<Proposal>,
  lineage: Lineage,
  recentCommits: number,
  commandFor: CommandFor,
): Lines =>
  proposals.flatMap(
    (proposal): Lines => [
      { tone: "strong", text: Phrasing.claim(proposal) },
      { indent: 2, text: Phrasing.grounds(proposal, lineage, recentCommits) },
      { indent: 2, ...data(commandFor(proposal)) },
      "",
    ],
  )

export const suggest = Command.make(
  "suggest",
  {
    all: Arguments.toggle("all", `Show every suggestion, and not just the best ${MOST_SHOWN}`),
    deny: Arguments.toggle("deny", "Give commands that cite commits, so that their rules deny and do not just warn"),
    json: Arguments.toggle("json", "Print every suggestion as JSON"),
  },
  Effect.fn("suggest")(function* ({ all, deny, json }) {
    const { cwd } = yield* Settings
    const view = yield* Viewpoint.from(cwd)
    const { target, past } = yield* Mining.readHere
    const { proposals, recentCommits } = yield* Suggester.run(target.root, past, target.rules)
    const locate = (pattern: string): string =>
      Key.relativeTo(cwd, Key.toHost(target.root, pattern.replace(/\/$/, ""))) + (pattern.endsWith("/") ? "/" : "")
    const commandFor: CommandFor = (proposal) =>
      Wording.command(view, Phrasing.recordArguments(proposal, past.lineage, locate, deny).map(Shell.word).join(" "))
    yield* printAside(past.notes)
    if (json)
      return yield* print([data(Text.printableJson(toJson(proposals, past.lineage, recentCommits, commandFor)))])
    if (proposals.length === 0) {
      return yield* print([`No habit in ${Text.count(past.commits.length, "commit")} is left to record as a rule.`])
    }
    const shown = all ? proposals : proposals.slice(0, MOST_SHOWN)
    const hidden = proposals.length - shown.length
    yield* print([
      ...toLines(shown, past.lineage, recentCommits, commandFor),
      ...(hidden > 0 ? [`--all shows ${Text.number(hidden)} more.`] : []),
      deny
        ? "Nothing was recorded. Run the commands that say what you mean: each cites commits, so its rule denies."
        : "Nothing was recorded. Run the commands that say what you mean: their rules warn. For rules that deny, add --deny to wjson suggest.",
    ])
  }),
).pipe(Command.withDescription("Propose rules that the history bears out, each with its record command"))
