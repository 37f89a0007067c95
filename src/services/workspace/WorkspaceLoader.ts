/** Reads one artifact file, and reads it again only when it changes. */

import { isUtf8 } from "node:buffer"
import * as Context from "effect/Context"
import * as Data from "effect/Data"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Result from "effect/Result"
import * as Normalize from "../../domain/artifact/Normalize.ts"
import type { Workspace } from "../../domain/artifact/Workspace.ts"
import * as Limits from "../../domain/Limits.ts"
import * as Text from "../../domain/Text.ts"
import * as Wording from "../../domain/verdict/Wording.ts"
import { Disk } from "../system/Disk.ts"
import { type DiskError, inWords, NOT_UTF8, type Obstacle } from "../system/DiskError.ts"

export class ArtifactAbsent extends Data.TaggedError("ArtifactAbsent")<{
  /** The file that was asked for, or the path that no artifact covers. */
  readonly path: string
  /** Other folders of the checkout that have one. */
  readonly elsewhere?: ReadonlyArray<string>
}> {
  get problem(): string {
    return `No .agents/workspace.json was found for ${Text.fileName(this.path)}, so nothing is recorded there.`
  }

  remedyFor(reader: Wording.Invocation): string {
    return this.elsewhere?.length
      ? `These folders have their own, so ask about a file in one or give it as cwd: ${Text.listSome(this.elsewhere, 10, Text.fileName)}.`
      : `Create one with ${Wording.command(reader, "init")} or ${Wording.command(reader, "record")}.`
  }

  override get message(): string {
    return `${this.problem} ${this.remedyFor(Wording.ON_PATH)}`
  }
}

export class ArtifactUnreadable extends Data.TaggedError("ArtifactUnreadable")<Obstacle & { readonly file: string }> {
  override get message(): string {
    return `${Text.fileName(this.file)} is unreadable: ${inWords(this)}.`
  }
}

/** The artifact exists and is ours, or was asked for by name, but cannot be used. */
export type ArtifactBroken = ArtifactUnreadable | Normalize.ArtifactMalformed
/** The tags of ArtifactBroken, for `Effect.catchTag`. */
export const BROKEN = ["ArtifactMalformed", "ArtifactUnreadable"] as const
export type LoadError = ArtifactAbsent | Normalize.ArtifactForeign | ArtifactBroken

/** Decodes an artifact's bytes. Those from the disk and those from git both pass here, and so meet the same limits. */
export const decode = (
  file: string,
  bytes: Buffer,
): Result.Result<Workspace, ArtifactBroken | Normalize.ArtifactForeign> => {
  const unreadable = (obstacle: Obstacle) => Result.fail(new ArtifactUnreadable({ file, ...obstacle }))
  if (bytes.length > Limits.artifactBytes)
    return unreadable({ detail: `it is larger than the limit of ${Limits.inMebibytes(Limits.artifactBytes)}` })
  if (!isUtf8(bytes)) return unreadable(NOT_UTF8)
  return Normalize.parse(file, bytes.toString())
}

const whyUnread = ({ path, code, detail, remedy }: DiskError): ArtifactAbsent | ArtifactUnreadable =>
  code === "ENOENT" ? new ArtifactAbsent({ path }) : new ArtifactUnreadable({ file: path, detail, remedy })

/** Bounds the cache, since a long-running server may see many worktrees come and go. */
const MOST_CACHED = 16

const make = Effect.gen(function* () {
  const disk = yield* Disk
  const cache = new Map<string, { readonly stamp: string; readonly parsed: Result.Result<Workspace, LoadError> }>()

  const load = Effect.fnUntraced(function* (file: string): Effect.fn.Return<Workspace, LoadError> {
    // The stamp is taken before the read. If the file is replaced in between, the next load reads it again.
    const stamp = (yield* disk.stat(file))?.stamp ?? ""
    const cached = cache.get(file)
    if (cached?.stamp === stamp) return yield* Effect.fromResult(cached.parsed)
    const parsed = decode(file, yield* Effect.mapError(disk.readBytes(file, Limits.artifactBytes), whyUnread))
    if (cached === undefined && cache.size >= MOST_CACHED) cache.clear()
    cache.set(file, { stamp, parsed })
    return yield* Effect.fromResult(parsed)
  })

  return WorkspaceLoader.of({ load, readText: (file) => Effect.mapError(disk.readText(file), whyUnread) })
})

export class WorkspaceLoader extends Context.Service<
  WorkspaceLoader,
  {
    readonly load: (file: string) => Effect.Effect<Workspace, LoadError>
    readonly readText: (file: string) => Effect.Effect<string, ArtifactAbsent | ArtifactUnreadable>
  }
>()("workspacejson-codex/services/WorkspaceLoader") {
  static readonly layerNoDeps: Layer.Layer<WorkspaceLoader, never, Disk> = Layer.effect(WorkspaceLoader, make)
}
