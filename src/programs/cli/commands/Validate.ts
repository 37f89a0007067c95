import * as Clock from "effect/Clock"
import * as Command from "effect/cli/Command"
import * as Effect from "effect/Effect"
import * as Lint from "../../../domain/artifact/Lint.ts"
import * as Location from "../../../domain/artifact/Location.ts"
import * as Normalize from "../../../domain/artifact/Normalize.ts"
import { countErrors } from "../../../domain/artifact/Problem.ts"
import * as Key from "../../../domain/Key.ts"
import * as Text from "../../../domain/Text.ts"
import { Repository } from "../../../services/git/Repository.ts"
import * as DeadPaths from "../../../services/rules/DeadPaths.ts"
import type { Candidate } from "../../../services/rules/RootLocator.ts"
import { Rulebook } from "../../../services/rules/Rulebook.ts"
import { WorkspaceLoader } from "../../../services/rules/WorkspaceLoader.ts"
import { Settings } from "../../../services/system/Settings.ts"
import { Unsuccessful } from "../Failure.ts"
import { type Line, print } from "../Output.ts"

/** Prints one artifact's problems, and says whether it is free of errors. */
const report = Effect.fn("validate.report")(function* ({ file, root }: Candidate, note: string) {
  const name = Text.fileName(Key.relativeTo((yield* Settings).cwd, file))
  const text = yield* (yield* WorkspaceLoader).readText(file)
  const workspace = yield* Effect.fromResult(Normalize.parse(file, text))
  const dead = [...(yield* DeadPaths.recorded(root, workspace)), ...(yield* DeadPaths.mined(root, workspace))]
  const problems = Lint.lint(text, workspace, dead, yield* Clock.currentTimeMillis)
  const errors = countErrors(problems)
  const { fragile, groups, waivers } = workspace.recorded.all()
  const recorded = [
    Text.count(fragile.size, "fragile file"),
    Text.count(groups.length, "group"),
    Text.count(waivers.length, "waiver"),
  ]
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

const othersInCheckout = Effect.fn("validate.othersInCheckout")(function* ({
  start: { checkout, candidates },
}: Rulebook["Service"]) {
  if (checkout === undefined || candidates[0]?.isExplicit) return []
  const listing = [
    "ls-files",
    "--cached",
    "--others",
    "--exclude-standard",
    "--deduplicate",
    "--",
    ...Location.PATHSPECS,
  ]
  const names = yield* Effect.orElseSucceed((yield* Repository).names(checkout, listing), () => [])
  return names.map(
    (name): Candidate => ({ file: Key.toHost(checkout, name), root: Location.rootOf(Key.toHost(checkout, name)) }),
  )
})

export const validate = Command.make("validate", {}, () =>
  Effect.gen(function* () {
    const rulebook = yield* Rulebook
    const all = yield* othersInCheckout(rulebook)
    const hasNested = all.some(({ root }) => root !== rulebook.start.checkout)
    const home = yield* hasNested ? rulebook.rulesAt(rulebook.start) : rulebook.requireRules(rulebook.start)
    const results = home === undefined ? [] : [yield* report(home, "")]
    for (const other of all.filter(({ file }) => file !== home?.file)) {
      const note =
        other.root === home?.root ? " (unused: the one above wins)" : " (judges the files under its own folder)"
      results.push(
        yield* report(other, note).pipe(
          Effect.catch((error) =>
            Effect.as(print([error.message]), error._tag === "ArtifactForeign" || error._tag === "ArtifactAbsent"),
          ),
        ),
      )
    }
    if (results.includes(false)) return yield* new Unsuccessful({ exitCode: 1 })
  }),
).pipe(Command.withDescription("List every problem in the artifact, with its place and a remedy"))
