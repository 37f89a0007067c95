import * as Command from "effect/cli/Command"
import * as Effect from "effect/Effect"
import * as Text from "../../../domain/Text.ts"
import * as Arguments from "../Arguments.ts"
import * as Checks from "../doctor/Checks.ts"
import * as Local from "../doctor/Local.ts"
import * as Probes from "../doctor/Probes.ts"
import * as Traps from "../doctor/Traps.ts"
import * as Trust from "../doctor/Trust.ts"
import { Unsuccessful } from "../Failure.ts"
import { data, print } from "../Output.ts"

const examine = Effect.gen(function* () {
  const site = yield* Local.siteAt(yield* Arguments.currentCheckout)
  const { checks: trust, pluginProvides } = yield* Trust.ask(site)
  const wiring =
    pluginProvides === "everything"
      ? [Checks.ok("config", "there is no project install; Codex lists the plugin's hooks.")]
      : [
          ...(yield* Local.upToDate(site.checkout)),
          ...(yield* Probes.server(site)),
          ...(pluginProvides === "hooks" ? [] : yield* Probes.hooks(site)),
        ]
  return [yield* Local.artifact("fail"), ...wiring, yield* Local.stateFolder, ...trust, ...(yield* Traps.all(site))]
})

const summary = (checks: ReadonlyArray<Checks.Check>, failures: number): string => {
  if (failures > 0) return `${Text.count(failures, "check")} failed.`
  return checks.some(({ status }) => status === "unknown")
    ? "The wiring works, but whether Codex will run it is unknown."
    : "Everything that is installed is live."
}

export const doctor = Command.make(
  "doctor",
  { json: Arguments.toggle("json", "Print the checks as JSON") },
  Effect.fn("doctor")(function* ({ json }) {
    const checks = yield* examine
    const failures = checks.filter(({ status }) => status === "fail").length
    yield* print(
      json
        ? [data(Text.printableJson({ ok: failures === 0, checks }))]
        : [...Checks.toLines(checks), "", { text: summary(checks, failures), tone: "strong" }],
    )
    if (failures > 0) return yield* new Unsuccessful({ exitCode: 1 })
  }),
).pipe(Command.withDescription("Prove that the wiring is live, by running it and by asking Codex"))
