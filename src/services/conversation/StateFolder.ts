/**
 * Reads and writes the files of one conversation, in the user's state folder. Every file is replaced whole or only
 * appended to, so subagents need no lock. A file that cannot be read counts as not recorded.
 */
import * as Path from "node:path"
import * as Effect from "effect/Effect"
import * as Result from "effect/Result"
import type * as Schema from "effect/Schema"
import * as SchemaParser from "effect/SchemaParser"
import { Disk, orAbsent } from "../system/Disk.ts"
import type { DiskError } from "../system/DiskError.ts"
import * as Log from "../system/Log.ts"

export interface StateFolder {
  readonly names: Effect.Effect<ReadonlyArray<string>>
  readonly readText: (name: string) => Effect.Effect<string | undefined>
  readonly readJson: <A>(name: string, schema: Schema.Codec<A>) => Effect.Effect<A | undefined>
  readonly writeJson: (name: string, value: unknown) => Effect.Effect<void, DiskError>
  readonly append: (name: string, text: string) => Effect.Effect<void, DiskError>
  readonly remove: (name: string) => Effect.Effect<void, DiskError>
  /** The first read that failed, and so counted as not recorded. */
  readonly readFailure: Effect.Effect<DiskError | undefined>
}

/** For an event that names no conversation: it has nothing, and keeps nothing. */
export const none: StateFolder = {
  names: Effect.succeed([]),
  readText: () => Effect.undefined,
  readJson: () => Effect.undefined,
  writeJson: () => Effect.void,
  append: () => Effect.void,
  remove: () => Effect.void,
  readFailure: Effect.undefined,
}

const decodeJson = <A>(name: string, schema: Schema.Codec<A>, json: string): Effect.Effect<A | undefined> =>
  Result.try((): unknown => JSON.parse(json)).pipe(
    Result.flatMap(SchemaParser.decodeUnknownResult(schema)),
    Result.match({
      onSuccess: Effect.succeed,
      onFailure: () => Log.noting(name, undefined)({ message: "it is damaged" }),
    }),
  )

export const at = Effect.fnUntraced(function* (folder: string): Effect.fn.Return<StateFolder, never, Disk> {
  const disk = yield* Disk
  let readFailure: DiskError | undefined

  const orNotRecorded = <A>(read: Effect.Effect<A, DiskError>): Effect.Effect<A | undefined> =>
    Effect.catchTag(orAbsent(read), "DiskError", (error) => {
      readFailure ??= error
      return Log.noting("the conversation's state", undefined)(error)
    })
  const readText: StateFolder["readText"] = (name) => orNotRecorded(disk.readText(Path.join(folder, name)))

  return {
    names: Effect.map(orNotRecorded(disk.list(folder)), (names = []) => names),
    readText,
    readJson: (name, schema) =>
      Effect.flatMap(readText(name), (json) =>
        json === undefined ? Effect.undefined : decodeJson(name, schema, json),
      ),
    writeJson: (name, value) => disk.write(Path.join(folder, name), JSON.stringify(value), { durable: false }),
    append: (name, text) => disk.append(Path.join(folder, name), text),
    remove: (name) => disk.remove(Path.join(folder, name)),
    readFailure: Effect.sync(() => readFailure),
  }
})
