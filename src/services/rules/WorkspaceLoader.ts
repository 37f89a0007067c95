/** Reads one artifact file, and reads it again only when it changes. */
import * as Context from "effect/Context"
import * as Data from "effect/Data"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import type * as Result from "effect/Result"
import * as Normalize from "../../domain/artifact/Normalize.ts"
import type { Workspace } from "../../domain/artifact/Workspace.ts"
import * as Text from "../../domain/Text.ts"
import { Disk } from "../system/Disk.ts"

export class ArtifactAbsent extends Data.TaggedError("ArtifactAbsent")<{
  /** The file that was asked for, or the path that no artifact covers. */
  readonly path: string
  /** Other folders of the checkout that have one. */
  readonly elsewhere?: ReadonlyArray<string>
}> {
  override get message(): string {
    const remedy = this.elsewhere?.length
      ? `These folders have their own, so ask about a file in one or give it as cwd: ${Text.listSome(this.elsewhere, 10, Text.fileName)}.`
      : "Create one with wjson init or wjson record."
    return `No .agents/workspace.json was found for ${Text.fileName(this.path)}, so nothing is recorded there. ${remedy}`
  }
}

export class ArtifactUnreadable extends Data.TaggedError("ArtifactUnreadable")<{
  readonly file: string
  readonly detail: string
}> {
  override get message(): string {
    return `${Text.fileName(this.file)} is unreadable: ${this.detail}.`
  }
}

/** The artifact exists and is ours, or was asked for by name, but cannot be used. */
export type ArtifactBroken = ArtifactUnreadable | Normalize.ArtifactMalformed
export type LoadError = ArtifactAbsent | Normalize.ArtifactForeign | ArtifactBroken

/** A server may see many worktrees come and go. */
const MOST_CACHED = 16

const make = Effect.gen(function* () {
  const disk = yield* Disk
  const cache = new Map<string, { readonly stamp: string; readonly parsed: Result.Result<Workspace, LoadError> }>()

  const readText: WorkspaceLoader["Service"]["readText"] = (file) =>
    Effect.mapError(disk.readText(file), ({ code, detail }) =>
      code === "ENOENT" ? new ArtifactAbsent({ path: file }) : new ArtifactUnreadable({ file, detail }),
    )

  const load = Effect.fnUntraced(function* (file: string): Effect.fn.Return<Workspace, LoadError> {
    // Stamped before reading: a file replaced in between is then read again next time, never served stale.
    const stamp = (yield* disk.stat(file))?.stamp ?? ""
    const cached = cache.get(file)
    if (cached?.stamp === stamp) return yield* Effect.fromResult(cached.parsed)
    const parsed = Normalize.parse(file, yield* readText(file))
    if (cached === undefined && cache.size >= MOST_CACHED) cache.clear()
    cache.set(file, { stamp, parsed })
    return yield* Effect.fromResult(parsed)
  })

  return WorkspaceLoader.of({ load, readText })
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
