/** `wjson validate` lists the problems in each artifact. */
import * as Command from "effect/cli/Command"
import * as Effect from "effect/Effect"
import type { LocatedProblem } from "../../../domain/artifact/Lint.ts"
import { countErrors } from "../../../domain/json/Problem.ts"
import * as Key from "../../../domain/Key.ts"
import * as Listing from "../../../domain/rules/Listing.ts"
import * as Text from "../../../domain/Text.ts"
import * as DeadComments from "../../../services/assess/DeadComments.ts"
import { READ_FAILURES } from "../../../services/change/Change.ts"
import { Settings } from "../../../services/system/Settings.ts"
import type { PossibleArtifact } from "../../../services/workspace/RootLocator.ts"
import { Rulebook } from "../../../services/workspace/Rulebook.ts"
import * as Validation from "../../../services/workspace/Validation.ts"
import { BROKEN } from "../../../services/workspace/WorkspaceLoader.ts"
import * as Arguments from "../Arguments.ts"
import { Unsuccessful } from "../Failure.ts"
import { type Line, type Lines, print } from "../Output.ts"

const problemLines = (name: string, { severity, line, column, pointer, message, remedy }: LocatedProblem): Lines => [
  {
    label: `${name}:${line}:${column}: ${severity}:`,
    tone: severity === "error" ? "bad" : "caution",
    text: `${Text.excerpt(pointer)} ${message}.`,
  },
  { indent: 2, tone: "quiet", text: remedy },
]

/** Prints one artifact's problems, after following renames if `fix` is set. Returns true if it has no errors. */
const report = Effect.fn("validate.report")(function* (artifact: PossibleArtifact, note: string, fix: boolean) {
  const { cwd } = yield* Settings
  const name = Text.fileName(Key.relativeTo(cwd, artifact.file))
  const renamed = fix ? [...(yield* Validation.followRenames(artifact))] : []
  yield* print(renamed.map(([from, to]) => `${name}: changed ${Text.fileName(from)} to ${Text.fileName(to)}.`))
  const { problems, recorded } = yield* Validation.inspect(artifact)
  const errors = countErrors(problems)
  const totals = `${Text.count(errors, "error")}, ${Text.count(problems.length - errors, "warning")}`
  yield* print([
    ...problems.flatMap((problem) => problemLines(name, problem)),
    { tone: "strong", text: `${name}${note}: ${totals}. Recorded: ${Listing.counts(recorded).join(", ")}.` },
  ])
  return errors === 0
})

/** Like `report`, but prints a failure and goes on. A file that is gone, or is another tool's, is not an error. */
const reportOther = (artifact: PossibleArtifact, note: string, fix: boolean) =>
  report(artifact, note, fix).pipe(
    Effect.catchTag(["ArtifactAbsent", "ArtifactForeign"], ({ message }) => Effect.as(print([message]), true)),
    Effect.catchTag([...BROKEN, "ArtifactUneditable", "DiskError", "LockBusy"], ({ message }) =>
      Effect.as(print([message]), false),
    ),
  )

/**
 * Prints the IfChange targets that name nothing. They are only warnings, since other tools may read them differently.
 */
const reportDeadComments = Effect.fn("validate.reportDeadComments")(
  function* (checkout: string) {
    const { cwd } = yield* Settings
    const dead = yield* DeadComments.inCheckout(checkout)
    if (dead.length === 0) return
    yield* print([
      ...dead.map(
        ({ path, line, flaw }): Line => ({
          label: `${Text.fileName(Key.relativeTo(cwd, path))}:${line}: warning:`,
          tone: "caution",
          text: `the LINT.ThenChange target ${flaw}.`,
        }),
      ),
      {
        indent: 2,
        tone: "quiet",
        text: "Correct each target, or remove it. A path that starts with // is from the top.",
      },
      { tone: "strong", text: `LINT.IfChange comments: ${Text.count(dead.length, "warning")}.` },
    ])
  },
  Effect.catchTag(READ_FAILURES, ({ message }) =>
    print([{ tone: "caution", text: `LINT.IfChange comments could not be checked: ${message}` }]),
  ),
)

export const validate = Command.make(
  "validate",
  { fix: Arguments.toggle("fix", "Follow renamed files in rules, waivers and dismissals") },
  Effect.fn("validate")(function* ({ fix }) {
    const { start } = yield* Rulebook
    if (start.checkout !== undefined) yield* reportDeadComments(start.checkout)
    const { home, others } = yield* Validation.artifacts
    const results = home === undefined ? [] : [yield* report(home, "", fix)]
    for (const other of others) {
      const note =
        other.root === home?.root ? " (unused: the one above wins)" : " (judges the files under its own folder)"
      results.push(yield* reportOther(other, note, fix))
    }
    if (results.includes(false)) return yield* new Unsuccessful({ exitCode: 1 })
  }),
).pipe(Command.withDescription("List every problem in the artifact, with its place and a remedy"))
