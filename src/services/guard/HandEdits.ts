/** Advice for an edit by hand to a file whose own header says that a tool writes it. It needs no recorded rule. */
import * as Effect from "effect/Effect"
import { hasFindingsOn } from "../../domain/artifact/Workspace.ts"
import * as GeneratedNotice from "../../domain/hook/GeneratedNotice.ts"
import type { Finding } from "../../domain/verdict/Verdict.ts"
import { type Change, READ_FAILURES } from "../change/Change.ts"
import * as Log from "../system/Log.ts"

/** Each file costs a read, so a larger patch has only its first files looked at. */
const MOST_FILES_READ = 50

/** A recorded rule speaks for its own files, and can be waived. */
export const noticesIn = Effect.fnUntraced(function* (change: Change, findings: ReadonlyArray<Finding>) {
  const modified = new Set(change.files.flatMap(({ path, status }) => (status === "modified" ? path : [])))
  const unruled = findings.filter(
    ({ path, key, rules: { workspace } }) =>
      hasFindingsOn(workspace) && modified.has(path) && workspace.recorded.generated(key) === undefined,
  )
  const textOf = (path: string): Effect.Effect<string | undefined> =>
    Effect.catchTag(change.read(path, "before"), READ_FAILURES, Log.noting("a file's header", undefined))
  const notices: Array<GeneratedNotice.GeneratedNotice> = []
  for (const { path } of unruled.slice(0, MOST_FILES_READ)) {
    const notice = GeneratedNotice.read(path, (yield* textOf(path)) ?? "")
    if (notice !== undefined) notices.push(notice)
  }
  return notices
})
