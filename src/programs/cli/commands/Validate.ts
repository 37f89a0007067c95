import * as Clock from "effect/Clock"
import * as Command from "effect/cli/Command"
import * as Effect from "effect/Effect"
import * as Lint from "../../../domain/artifact/Lint.ts"
import * as Location from "../../../domain/artifact/Location.ts"
import * as Normalize from "../../../domain/artifact/Normalize.ts"
import * as Repoint from "../../../domain/artifact/Repoint.ts"
import { countErrors } from "../../../domain/json/Problem.ts"
import * as Key from "../../../domain/Key.ts"
import * as Listing from "../../../domain/rules/Listing.ts"
import * as Text from "../../../domain/Text.ts"
import type { Rules } from "../../../domain/verdict/Verdict.ts"
import * as DeadComments from "../../../services/assess/DeadComments.ts"
import { READ_FAILURES } from "../../../services/change/Change.ts"
import { Settings } from "../../../services/system/Settings.ts"
import * as Authoring from "../../../services/workspace/Authoring.ts"
import * as Problems from "../../../services/workspace/Problems.ts"
import type { Candidate, Place } from "../../../services/workspace/RootLocator.ts"
import { Rulebook } from "../../../services/workspace/Rulebook.ts"
import { WorkspaceLoader } from "../../../services/workspace/WorkspaceLoader.ts"
import * as Arguments from "../Arguments.ts"
import { Unsuccessful } from "../Failure.ts"
import { type Line, print } from "../Output.ts"

/** Rewrites the paths of renamed files, and says which. */
const followRenames = Effect.fn("validate.followRenames")(function* (
  artifact: Pick<Rules, "file" | "root" | "checkout">,
  name: string,
) {
  const loader = yield* WorkspaceLoader
  const { dead } = yield* Problems.survey({ root: artifact.root, workspace: yield* loader.load(artifact.file) })
  const newNames = yield* Problems.newNames(artifact.root, dead)
  if (newNames.size === 0) return
  yield* Authoring.write(artifact, [Repoint.to(newNames)])
  yield* print(Array.from(newNames, ([from, to]) => `${name}: changed ${Text.fileName(from)} to ${Text.fileName(to)}.`))
})

/** Prints one artifact's problems, and says whether it is free of errors. */
const report = Effect.fn("validate.report")(function* ({ file, root }: Candidate, note: string, fix: boolean) {
  const loader = yield* WorkspaceLoader
  const { start } = yield* Rulebook
  const { cwd } = yield* Settings
  const name = Text.fileName(Key.relativeTo(cwd, file))
  if (fix) yield* followRenames({ file, root, checkout: start.checkout }, name)
  const text = yield* loader.readText(file)
  const workspace = yield* Effect.fromResult(Normalize.parse(file, text))
  const found = yield* Problems.of({ root, workspace })
  const problems = Lint.lint(text, workspace.recorded, found, yield* Clock.currentTimeMillis)
  const errors = countErrors(problems)
  const recorded = Listing.counts(workspace.recorded)
  yield* print([
    ...problems.flatMap(
      ({ severity, line, column, pointer, message, remedy }): ReadonlyArray<Line> => [
        {
          label: `${name}:${line}:${column}: ${severity}:`,
          tone: severity === "error" ? "bad" : "caution",
          text: `${Text.excerpt(pointer)} ${message}.`,
        },
        { indent: 2, tone: "quiet", text: remedy },
      ],
    ),
    {
      tone: "strong",
      text: `${name}${note}: ${Text.count(errors, "error")}, ${Text.count(problems.length - errors, "warning")}. Recorded: ${recorded.join(", ")}.`,
    },
  ])
  return errors === 0
})

const othersInCheckout = Effect.fn("validate.othersInCheckout")(function* ({ checkout, candidates }: Place) {
  if (checkout === undefined || candidates[0]?.isExplicit) return []
  const files = yield* Authoring.artifactsIn(checkout)
  return files.map((file): Candidate => ({ file, root: Location.rootOf(file) }))
})

/** They only warn, as the comments themselves do, and other tools may read the same comments in their own way. */
const reportDeadComments = Effect.fn("validate.reportDeadComments")(function* (checkout: string) {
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
})

export const validate = Command.make(
  "validate",
  { fix: Arguments.toggle("fix", "Follow renamed files in rules, waivers and dismissals") },
  ({ fix }) =>
    Effect.gen(function* () {
      const rulebook = yield* Rulebook
      const { checkout } = rulebook.start
      if (checkout !== undefined)
        yield* Effect.catchTag(reportDeadComments(checkout), READ_FAILURES, ({ message }) =>
          print([{ tone: "caution", text: `LINT.IfChange comments could not be checked: ${message}` }]),
        )
      const all = yield* othersInCheckout(rulebook.start)
      const hasNested = all.some(({ root }) => root !== checkout)
      const home = yield* hasNested ? rulebook.rulesAt(rulebook.start) : rulebook.requireRules(rulebook.start)
      const results = home === undefined ? [] : [yield* report(home, "", fix)]
      for (const other of all.filter(({ file }) => file !== home?.file)) {
        const note =
          other.root === home?.root ? " (unused: the one above wins)" : " (judges the files under its own folder)"
        results.push(
          yield* report(other, note, fix).pipe(
            Effect.catch((error) =>
              Effect.as(print([error.message]), error._tag === "ArtifactForeign" || error._tag === "ArtifactAbsent"),
            ),
          ),
        )
      }
      if (results.includes(false)) return yield* new Unsuccessful({ exitCode: 1 })
    }),
).pipe(Command.withDescription("List every problem in the artifact, with its place and a remedy"))
