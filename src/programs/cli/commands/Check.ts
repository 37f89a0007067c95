/** `wjson check` judges a change, as a gate for a commit or a pull request. */
import * as Path from "node:path"
import * as Argument from "effect/cli/Argument"
import * as Command from "effect/cli/Command"
import * as Flag from "effect/cli/Flag"
import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import { Gate, type GateScope } from "../../../services/gate/Gate.ts"
import { Settings } from "../../../services/system/Settings.ts"
import * as Checkout from "../../../services/workspace/Checkout.ts"
import { Rulebook } from "../../../services/workspace/Rulebook.ts"
import * as Arguments from "../Arguments.ts"
import * as Formats from "../check/Formats.ts"
import { Refusal, Unsuccessful } from "../Failure.ts"
import { print } from "../Output.ts"
import * as TypedPath from "../TypedPath.ts"

const scopeOf = Effect.fnUntraced(function* (isListed: boolean, staged: boolean, ref: string | undefined) {
  if (staged && ref !== undefined) return yield* new Refusal({ problem: "Give only one of: --staged, --base." })
  if (isListed && !staged && ref === undefined) return { _tag: "Paths" } satisfies GateScope
  const { start } = yield* Rulebook
  const checkout = yield* Checkout.containing(start)
  if (ref !== undefined) return { _tag: "Branch", checkout, ref } satisfies GateScope
  return { _tag: staged ? "Staged" : "WorkingTree", checkout } satisfies GateScope
})

export const check = Command.make(
  "check",
  {
    names: Argument.String("path").pipe(
      Argument.withDescription("The files of the change (default: the working tree). They do not narrow a flag below"),
      Argument.variadic(),
    ),
    staged: Arguments.toggle("staged", "Judge the index"),
    base: Arguments.text("base", "ref", "Judge the commits since the merge base, by that ref's rules").pipe(
      Flag.optional,
    ),
    format: Flag.Literals("format", Formats.NAMES).pipe(
      Flag.withDescription("Output format"),
      Flag.withDefault("text"),
    ),
    failOn: Flag.Literals("fail-on", ["deny", "warn"]).pipe(
      Flag.withDescription("The mildest action that exits 2"),
      Flag.withDefault("deny"),
    ),
    verify: Arguments.toggle("verify", "Re-run the git commands in the evidence"),
  },
  Effect.fn("check")(function* ({ names, staged, base, format, failOn, verify }) {
    const rulebook = yield* Rulebook
    const gate = yield* Gate
    const settings = yield* Settings
    const { isPublished, render } = Formats.FORMATS[format]
    const scope = yield* scopeOf(names.length > 0, staged, Option.getOrUndefined(base))
    // What a hook manager appends may be a folder: git lists a submodule among the staged files.
    const files = yield* Effect.forEach(names, (name) =>
      scope._tag === "Paths" ? TypedPath.file(name) : rulebook.resolve(Path.resolve(settings.cwd, name)),
    )
    const judgement = yield* gate.judge({
      scope,
      paths: files.map(({ path }) => path),
      failsAt: failOn,
      verifies: verify || settings.verify,
      isPublished,
    })
    yield* print(yield* render(judgement))
    if (judgement.isRefused) return yield* new Unsuccessful({ exitCode: 2 })
    if (judgement.isUndecided) return yield* new Unsuccessful({ exitCode: 1 })
  }),
).pipe(Command.withDescription("Judge a change: the working tree, the index, a branch or some paths"))
