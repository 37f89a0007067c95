/** `wjson dismiss` records that a mined pair is wrong. */
import * as Argument from "effect/cli/Argument"
import * as Command from "effect/cli/Command"
import * as Flag from "effect/cli/Flag"
import * as Effect from "effect/Effect"
import * as Amend from "../../../domain/artifact/Amend.ts"
import { doubtsAboutDismissal } from "../../../domain/artifact/Exceptions.ts"
import * as Key from "../../../domain/Key.ts"
import * as Text from "../../../domain/Text.ts"
import * as PastCommits from "../../../services/git/PastCommits.ts"
import { Settings } from "../../../services/system/Settings.ts"
import * as WriteTarget from "../../../services/workspace/WriteTarget.ts"
import * as Arguments from "../Arguments.ts"
import { print, printNotes } from "../Output.ts"
import * as TypedPath from "../TypedPath.ts"
import * as Writing from "../Writing.ts"

export const dismiss = Command.make(
  "dismiss",
  {
    file: Argument.String("file").pipe(Argument.withDescription("One file of the mined pair")),
    partners: Arguments.text("partner", "path", "The other file, or a folder; may be repeated").pipe(Flag.atLeast(1)),
    reason: Arguments.text("reason", "text", "Why they do not belong together"),
  },
  Effect.fn("dismiss")(function* ({ file, reason, ...typed }) {
    const { cwd } = yield* Settings
    yield* Writing.requireReason(reason, "why the files do not belong together")
    const target = yield* WriteTarget.forException(yield* TypedPath.placeOf(file))
    // The file need not exist if it once did, since deleting a file can cause leftovers too.
    const key = yield* TypedPath.keyIn(target.root, file)
    const path = (yield* PastCommits.hasHad(target.root, key)) ? key : yield* TypedPath.existingKeyIn(target.root, file)
    const partners = yield* TypedPath.existingPatternsIn(target.root, typed.partners)
    if (partners.includes(path)) return yield* Writing.refuseOwnPartner
    yield* Writing.write(
      target,
      partners.map((partner) => Amend.dismissal({ path, partner, reason })),
    )

    const workspace = target.rules?.workspace
    yield* printNotes(workspace ? doubtsAboutDismissal(workspace, path, partners) : [])
    const artifact = Text.fileName(Key.relativeTo(cwd, target.file))
    yield* print([
      ...partners.map(
        (partner) =>
          `Dismissed the mined pair of ${Text.fileName(path)} and ${Text.fileName(partner)}, in both directions: ${Text.quote(reason)}.`,
      ),
      `${workspace ? `Commit ${artifact}` : `Created ${artifact} to hold it. Commit that`}, so that it holds for everyone.`,
    ])
  }),
).pipe(Command.withDescription("Say for good that a mined pair is wrong"))
