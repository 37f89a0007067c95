/** `wjson doctor` checks that the wiring is live. */
import * as Command from "effect/cli/Command"
import * as Effect from "effect/Effect"
import { failures, type HostCheck } from "../../../domain/install/Check.ts"
import * as Text from "../../../domain/Text.ts"
import * as Hosts from "../../../hosts/Hosts.ts"
import { Doctor } from "../../../services/doctor/Doctor.ts"
import * as Arguments from "../Arguments.ts"
import * as CheckLines from "../CheckLines.ts"
import { Unsuccessful } from "../Failure.ts"
import { data, type Line, print } from "../Output.ts"

const summary = (checks: ReadonlyArray<HostCheck>): Line => {
  if (failures(checks).length > 0) return CheckLines.failureLine(checks)
  const unsure = new Set(
    checks.flatMap(({ status, host }) => (status === "unknown" && host ? [Hosts.nameOf(host)] : [])),
  )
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
    const checks = yield* Doctor.use(({ examine }) => examine(run))
    const isOk = failures(checks).length === 0
    yield* print(
      json ? [data(Text.printableJson({ ok: isOk, checks }))] : [...CheckLines.toLines(checks), "", summary(checks)],
    )
    if (!isOk) return yield* new Unsuccessful({ exitCode: 1 })
  }),
).pipe(Command.withDescription("Prove that the wiring is live, by running it and by asking each agent"))
