import * as Clock from "effect/Clock"
import * as Argument from "effect/cli/Argument"
import * as Command from "effect/cli/Command"
import * as Flag from "effect/cli/Flag"
import * as Effect from "effect/Effect"
import * as Amend from "../../../domain/artifact/Amend.ts"
import * as Key from "../../../domain/Key.ts"
import * as Text from "../../../domain/Text.ts"
import * as Wording from "../../../domain/verdict/Wording.ts"
import { ArtifactWriter } from "../../../services/rules/ArtifactWriter.ts"
import { Rulebook } from "../../../services/rules/Rulebook.ts"
import { Settings } from "../../../services/system/Settings.ts"
import * as Arguments from "../Arguments.ts"
import { Refusal } from "../Failure.ts"
import { print, printAside } from "../Output.ts"

const DAY_MILLIS = 24 * 60 * 60 * 1000
const MOST_DAYS = 365

export const waive = Command.make(
  "waive",
  {
    file: Argument.String("file").pipe(Argument.withDescription("The file that is changing")),
    partners: Arguments.text("partner", "path", "A partner that needs no edit; may be repeated").pipe(Flag.atLeast(1)),
    reason: Arguments.text("reason", "text", "Why it needs none"),
    days: Flag.Int("days").pipe(
      Flag.withDescription("How long the waiver lasts"),
      Flag.filter(
        (days) => days >= 1 && days <= MOST_DAYS,
        () => `a number from 1 to ${MOST_DAYS}`,
      ),
      Flag.withDefault(7),
    ),
  },
  Effect.fn("waive")(function* ({ file, partners, reason, days }) {
    if (reason === Wording.REASON_BLANK)
      return yield* new Refusal({
        message: `Replace ${reason} with the reason why the partner needs no edit: reviewers will read it.`,
      })
    const rulebook = yield* Rulebook
    const rules = yield* rulebook.requireRules((yield* Arguments.file(file)).place)
    const path = yield* Arguments.keyIn(rules.root, file)
    const keys = new Set(yield* Effect.forEach(partners, (partner) => Arguments.existingKeyIn(rules.root, partner)))
    if (keys.has(path)) return yield* new Refusal({ message: "A file cannot be its own partner." })
    const expires = new Date((yield* Clock.currentTimeMillis) + days * DAY_MILLIS).toISOString().replace(/\.\d+Z$/, "Z")
    const waivers = [...keys].map((partner) => ({ path, partner, reason, expires }))
    yield* (yield* ArtifactWriter).amend(rules.file, waivers.map(Amend.waive))

    const { recorded, mined } = rules.workspace
    const hasRules = recorded.groups(path).length > 0 || mined.pairedFiles().includes(path)
    if (!hasRules)
      yield* printAside([
        {
          label: "Note:",
          tone: "caution",
          text: `no rule here gives ${Text.fileName(path)} a partner. Is that the right file?`,
        },
      ])
    yield* print([
      ...waivers.map((waiver) => `For ${Text.fileName(path)}, ${Wording.waiver(waiver.partner, waiver)}.`),
      `Commit ${Text.fileName(Key.relativeTo((yield* Settings).cwd, rules.file))} with the change, so that reviewers see the waiver.`,
    ])
  }),
).pipe(Command.withDescription("Excuse a partner that needs no edit, for some days"))
