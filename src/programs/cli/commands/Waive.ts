/** `wjson waive` excuses a partner for some days. */
import * as Clock from "effect/Clock"
import * as Argument from "effect/cli/Argument"
import * as Command from "effect/cli/Command"
import * as Flag from "effect/cli/Flag"
import * as Effect from "effect/Effect"
import * as Amend from "../../../domain/artifact/Amend.ts"
import { doubtsAboutWaiver } from "../../../domain/artifact/Exceptions.ts"
import * as Key from "../../../domain/Key.ts"
import * as Waiver from "../../../domain/rules/kinds/Waiver.ts"
import * as Text from "../../../domain/Text.ts"
import * as Wording from "../../../domain/verdict/Wording.ts"
import { Settings } from "../../../services/system/Settings.ts"
import * as WriteTarget from "../../../services/workspace/WriteTarget.ts"
import * as Arguments from "../Arguments.ts"
import { Refusal } from "../Failure.ts"
import { print, printNotes } from "../Output.ts"
import * as TypedPath from "../TypedPath.ts"
import * as Writing from "../Writing.ts"

const MOST_DAYS = 365

export const waive = Command.make(
  "waive",
  {
    file: Argument.String("file").pipe(
      Argument.withDescription("The file that is changing, or a folder or glob of them"),
    ),
    partners: Arguments.text(
      "partner",
      "path",
      "A partner that needs no edit; may be repeated. Leave it out to allow edits to a generated file",
    ).pipe(Flag.atLeast(0)),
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
  Effect.fn("waive")(function* ({ file, reason, days, ...typed }) {
    const { cwd } = yield* Settings
    yield* Writing.requireReason(reason, "why the partner needs no edit")
    const target = yield* WriteTarget.forException(yield* TypedPath.placeOf(file))
    const workspace = target.rules?.workspace
    const path = yield* TypedPath.patternIn(target.root, file)
    const partners = yield* TypedPath.existingPatternsIn(target.root, typed.partners)
    if (partners.includes(path)) return yield* Writing.refuseOwnPartner
    if (partners.length === 0 && workspace?.recorded.generated(path) === undefined)
      return yield* new Refusal({ problem: "Give --partner: the partner that needs no edit." })
    const expires = Waiver.expiryAfter(days, yield* Clock.currentTimeMillis)
    const waivers = (partners.length > 0 ? partners : [path]).map((partner) => ({ path, partner, reason, expires }))
    yield* Writing.write(target, waivers.map(Amend.waiver))

    const artifact = Text.fileName(Key.relativeTo(cwd, target.file))
    yield* printNotes(workspace ? doubtsAboutWaiver(workspace, path, partners) : [])
    yield* print([
      ...waivers.map((waiver) => `${Waiver.subjectOf(waiver)}${Wording.waiver(waiver.partner, waiver)}.`),
      `${workspace ? `Commit ${artifact}` : `Created ${artifact} to hold it. Commit that`} with the change, so that reviewers see the waiver.`,
    ])
  }),
).pipe(Command.withDescription("Excuse a partner that needs no edit, for some days"))
