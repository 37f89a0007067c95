/** Edits an artifact under a lock, all or nothing. It refuses a file that is malformed or belongs to another tool. */
import * as Clock from "effect/Clock"
import * as Context from "effect/Context"
import * as Data from "effect/Data"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Result from "effect/Result"
import * as Amend from "../../domain/artifact/Amend.ts"
import * as Normalize from "../../domain/artifact/Normalize.ts"
import * as JsonEdit from "../../domain/json/JsonEdit.ts"
import * as Limits from "../../domain/Limits.ts"
import * as Text from "../../domain/Text.ts"
import { Disk } from "../system/Disk.ts"
import type { DiskError } from "../system/DiskError.ts"
import { FileLock, type LockBusy } from "../system/FileLock.ts"
import { type ArtifactBroken, WorkspaceLoader } from "./WorkspaceLoader.ts"

export class ArtifactUneditable extends Data.TaggedError("ArtifactUneditable")<{
  readonly file: string
  readonly detail: string
}> {
  readonly remedy: string = "wjson validate lists what to fix."

  override get message(): string {
    return `${Text.fileName(this.file)} was left as it is: ${this.detail}. ${this.remedy}`
  }
}

export type WriteError = ArtifactBroken | ArtifactUneditable | Normalize.ArtifactForeign | DiskError | LockBusy

const make = Effect.gen(function* () {
  const disk = yield* Disk
  const locks = yield* FileLock
  const loader = yield* WorkspaceLoader

  const rewrite = Effect.fn("ArtifactWriter.rewrite")(function* (
    file: string,
    edits: ReadonlyArray<JsonEdit.TextEdit>,
    repair: JsonEdit.TextEdit = Result.succeed,
  ) {
    const apply = (edited: JsonEdit.Edited): Effect.Effect<string, ArtifactUneditable> =>
      Effect.mapError(Effect.fromResult(edited), (detail) => new ArtifactUneditable({ file, detail }))
    const found = yield* Effect.catchTag(loader.readText(file), "ArtifactAbsent", () => Effect.succeed(undefined))
    const before = found === undefined ? undefined : yield* apply(repair(found))
    if (before !== undefined) yield* Effect.fromResult(Normalize.parse(file, before))
    const now = new Date(yield* Clock.currentTimeMillis).toISOString()
    const edited = yield* apply(JsonEdit.inTurn(before ?? Amend.BLANK, [...edits, Amend.complete(now)]))
    if (edited === found) return false
    if (Buffer.byteLength(edited) > Limits.artifactBytes) {
      return yield* new ArtifactUneditable({
        file,
        detail: `it would pass the limit of ${Limits.inMebibytes(Limits.artifactBytes)}`,
      })
    }
    yield* disk.write(file, edited)
    return true
  })

  return ArtifactWriter.of({ amend: (file, edits, repair) => locks.withLock(file, rewrite(file, edits, repair)) })
})

export class ArtifactWriter extends Context.Service<
  ArtifactWriter,
  {
    /**
     * Applies the edits, and creates the artifact if there is none. Returns true if the file changed. `repair` runs
     * first, on text that need not parse, as when it has merge conflicts.
     */
    readonly amend: (
      file: string,
      edits: ReadonlyArray<JsonEdit.TextEdit>,
      repair?: JsonEdit.TextEdit,
    ) => Effect.Effect<boolean, WriteError>
  }
>()("workspacejson-codex/services/ArtifactWriter") {
  static readonly layerNoDeps: Layer.Layer<ArtifactWriter, never, Disk | FileLock | WorkspaceLoader> = Layer.effect(
    ArtifactWriter,
    make,
  )
}
