/** Measures the work of one turn, for the second look. */
import * as Effect from "effect/Effect"
import * as Substance from "../../domain/change/Substance.ts"
import * as Hash from "../../domain/Hash.ts"
import type { FileWork } from "../../domain/look/Backlog.ts"
import { lineId } from "../../domain/turn/Attribution.ts"
import * as GeneratedFiles from "../assess/GeneratedFiles.ts"
import type { Change, ChangedFile } from "../change/Change.ts"
import type { TurnChange } from "../conversation/TurnChange.ts"

/** Counts the lines that the agent changed in each file. White space, moved lines and generated files do not count. */
export const measure = Effect.fnUntraced(function* (change: TurnChange) {
  const edits: Array<ChangedFile & Substance.ChangedLines> = []
  for (const file of change.files) {
    const isGenerated = yield* GeneratedFiles.isGenerated(change, file)
    const { added, removed } = Substance.linesChangedBy((isGenerated ? [] : yield* change.hunks(file.path)) ?? [])
    const isEarlier = change.earlierWork.linesIn(file.path)
    edits.push({
      ...file,
      added: added.filter((line) => !isEarlier(lineId("+", line))),
      removed: removed.filter((line) => !isEarlier(lineId("-", line))),
    })
  }
  return Substance.withoutMoves(edits).map(
    ({ path, status, added, removed }): FileWork => ({ path, status, added: added.length, removed: removed.length }),
  )
})

/** Returns a digest of each changed file's diff, by path. It stays the same when the agent only commits its work. */
export const digests = Effect.fnUntraced(function* (change: Change) {
  const found: Record<string, string> = {}
  for (const { path, status } of change.files) {
    const lines = (yield* change.hunks(path))?.flatMap((hunk) => hunk.lines) ?? []
    found[path] = Hash.toName([status, ...lines].join("\n"))
  }
  return found
})
