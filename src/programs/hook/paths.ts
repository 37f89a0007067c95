/** The --paths modes of hooks/pre-edit-check.mjs, kept out of the bundle that Codex runs on every edit. */
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Briefing from "../../domain/codex/Briefing.ts"
import { EventUnusable } from "../../domain/codex/Event.ts"
import * as Reply from "../../domain/codex/Reply.ts"
import * as Limits from "../../domain/Limits.ts"
import * as PathList from "../../domain/patch/PathList.ts"
import * as Text from "../../domain/Text.ts"
import * as Judging from "../../services/Judging.ts"
import { Assessor } from "../../services/rules/Assessor.ts"
import * as GitVerifier from "../../services/rules/GitVerifier.ts"
import { Rulebook } from "../../services/rules/Rulebook.ts"
import { Settings } from "../../services/system/Settings.ts"
import * as Subprocess from "../../services/system/Subprocess.ts"
import * as NamedFiles from "../NamedFiles.ts"
import * as Viewpoint from "../Viewpoint.ts"
import { failOpen } from "./FailOpen.ts"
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
  const book = yield* (yield* Rulebook).open(settings.cwd)
  const root = (yield* book.rulesAt(book.start))?.root ?? book.start.checkout ?? book.start.folder
  const { action, findings } = yield* (yield* Assessor).assess(book, {
    paths: yield* Effect.forEach(names, (name) => NamedFiles.locate(root, book.start, name)),
    stage: "whole",
    verify: settings.verify || args.includes("--verify"),
  })
  if (action === "none") return Reply.silence
  const noteworthy = findings.filter((finding) => finding.action !== "none")
  const text = Briefing.plain(noteworthy, yield* Viewpoint.of(book, settings.cwd))
  return { _tag: action === "deny" ? "Deny" : "Advice", text } satisfies Reply.Reply
})

const layer = Judging.layerNoDeps.pipe(
  Layer.provide(GitVerifier.layerNoDeps),
  Layer.provideMerge(Judging.system(Subprocess.run)),
)

export const main = (args: ReadonlyArray<string>): void =>
  Process.run(
    failOpen(
      judgePaths(args),
      (cause) => Effect.succeed(Reply.unavailable(undefined, cause)),
      Limits.hookMillis + Limits.verifyMillis,
    ).pipe(Effect.provide(layer)),
    "exit code",
  )
