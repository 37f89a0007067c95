import * as Command from "effect/cli/Command"
import * as Effect from "effect/Effect"
import * as Text from "../../../domain/Text.ts"
import { HOSTS } from "../../../hosts/Hosts.ts"
import { Journal } from "../../../services/journal/Journal.ts"
import * as Arguments from "../Arguments.ts"
import * as Checks from "../doctor/Checks.ts"
import { examine } from "../doctor/Examine.ts"
import { Unsuccessful } from "../Failure.ts"
import { data, type Line, print } from "../Output.ts"

const summary = (checks: ReadonlyArray<Checks.Labelled>): Line => {
  if (Checks.failures(checks).length > 0) return Checks.failureLine(checks)
  const unsure = new Set(checks.flatMap(({ status, host }) => (status === "unknown" && host ? [HOSTS[host].name] : [])))
  const text = checks.some(({ name }) => name === "off")
    ? "The wiring works, but it is switched off."
    : unsure.size > 0
      ? `The wiring works, but whether ${[...unsure].join(" or ")} will run it is unknown.`
      : "Everything that is installed is live."
  return { text, tone: "strong" }
}

export const doctor = Command.make(
  "doctor",
  {
    json: Arguments.toggle("json", "Print the checks as JSON"),
    run: Arguments.toggle("run", "After wjson setup: also run the commands in this repository's own config"),
  },
  Effect.fn("doctor")(function* ({ json, run }) {
    const checks = yield* examine(run)
    const isOk = Checks.failures(checks).length === 0
    yield* print(
      json ? [data(Text.printableJson({ ok: isOk, checks }))] : [...Checks.toLines(checks), "", summary(checks)],
    )
    if (!isOk) return yield* new Unsuccessful({ exitCode: 1 })
  }),
).pipe(
  Command.withDescription("Prove that the wiring is live, by running it and by asking each agent"),
  Command.provide(Journal.layerNoDeps),
)
