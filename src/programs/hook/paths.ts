/** The --paths modes of hooks/pre-edit-check.mjs, kept out of the bundle that a host runs on every edit. */
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as PathList from "../../domain/change/PathList.ts"
import * as Briefing from "../../domain/hook/Briefing.ts"
import { EventUnusable } from "../../domain/hook/HookEvent.ts"
import * as Reply from "../../domain/hook/Reply.ts"
import * as Limits from "../../domain/Limits.ts"
import * as Text from "../../domain/Text.ts"
import { Assessor } from "../../services/assess/Assessor.ts"
import * as Listed from "../../services/change/Listed.ts"
import * as GitVerifier from "../../services/evidence/GitVerifier.ts"
import * as Judging from "../../services/Judging.ts"
import { Settings } from "../../services/system/Settings.ts"
import * as Subprocess from "../../services/system/Subprocess.ts"
import * as LocalRules from "../../services/workspace/LocalRules.ts"
import { Rulebook } from "../../services/workspace/Rulebook.ts"
import * as Viewpoint from "../../services/workspace/Viewpoint.ts"
import * as NamedFiles from "../NamedFiles.ts"
import { answer, failOpen } from "./FailOpen.ts"
import * as Process from "./Process.ts"
import * as Stdin from "./Stdin.ts"

const FLAGS = ["--paths", "--paths-stdin", "--verify"]

const judgePaths = Effect.fnUntraced(function* (args: ReadonlyArray<string>) {
  const unknown = args.find((arg) => arg.startsWith("--") && !FLAGS.includes(arg))
  if (unknown !== undefined)
    return yield* new EventUnusable({ detail: `has the unknown option ${Text.quote(unknown)}` })
  const piped = args.includes("--paths-stdin") ? PathList.parse(yield* Stdin.text) : []
  const names = [...args.filter((arg) => !FLAGS.includes(arg)), ...piped]
  if (names.length === 0) return yield* new EventUnusable({ detail: "names no paths" })

  const settings = yield* Settings
  const assessor = yield* Assessor
  const { start, rulesAt } = yield* Rulebook
  const root = (yield* rulesAt(start))?.root ?? start.checkout ?? start.folder
  const paths = yield* Effect.forEach(names, (name) => NamedFiles.locate(root, start, name))
  const verdict = yield* assessor.assess(yield* Listed.change(paths))
  const { action, findings, unchecked } =
    settings.verify || args.includes("--verify") ? yield* assessor.verified(verdict) : verdict
  if (action === "none" && unchecked.length === 0) return Reply.silence
  const noteworthy = findings.filter((finding) => finding.action !== "none")
  const said = Briefing.plain(noteworthy, yield* Viewpoint.from(settings.cwd))
  const text = [said, ...unchecked.map(Briefing.uncheckedPart)].filter(Boolean).join("\n")
  return { _tag: action === "deny" ? "Deny" : "Advice", text } satisfies Reply.Reply
})

const layer = Layer.provideMerge(Rulebook.layerNoDeps, LocalRules.layerCached).pipe(
  Layer.provideMerge(Judging.layerNoDeps),
  Layer.provide(GitVerifier.layerNoDeps),
  Layer.provideMerge(Judging.system(Subprocess.run, { runsFilters: true })),
)

export const main = (args: ReadonlyArray<string>): void =>
  Process.run(
    failOpen(
      judgePaths(args),
      ({ message }) => Effect.succeed(Reply.unavailable(undefined, message)),
      Limits.hookMillis + Limits.verifyMillis,
    ).pipe(
      Effect.map((reply) => answer(reply)),
      Effect.provide(layer),
    ),
    "exit code",
  )
