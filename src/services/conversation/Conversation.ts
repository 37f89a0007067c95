/**
 * What one Codex conversation has seen and said, kept under the user's state folder. Every file is replaced whole or
 * only appended to, so subagents need no lock, and anything unreadable counts as not recorded.
 */
import * as Path from "node:path"
import * as Clock from "effect/Clock"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Hash from "effect/Hash"
import * as Layer from "effect/Layer"
import * as Schema from "effect/Schema"
import * as SchemaParser from "effect/SchemaParser"
import { Disk, type DiskError } from "../system/Disk.ts"
import { Settings } from "../system/Settings.ts"

const KEPT_MILLIS = 14 * 24 * 60 * 60 * 1000
const MOST_CONVERSATIONS = 200

const Turn = Schema.Struct({ id: Schema.String, conversationBegan: Schema.Number })
export type Turn = typeof Turn.Type

const Commit = Schema.optionalKey(Schema.String)

/** One checkout as it stood when a turn first met it. */
const Snapshot = Schema.Struct({
  checkout: Schema.String,
  turn: Schema.String,
  conversationStart: Commit,
  head: Commit,
  /** Newest first. */
  stashes: Schema.Array(Schema.String),
  takenAt: Schema.Number,
  reflogLength: Schema.Number,
  /** The artifacts in view. `text` is kept only for one that git could not give back. */
  artifacts: Schema.Array(
    Schema.Struct({ name: Schema.String, stamp: Schema.String, text: Schema.optionalKey(Schema.String) }),
  ),
  /** Each file that was already changed, with a fingerprint of its content. */
  dirty: Schema.Array(Schema.Tuple([Schema.String, Schema.String])),
  /** How the tracked ones among them were changed. */
  edits: Schema.Array(Schema.Struct({ name: Schema.String, print: Schema.Number })),
})
export type Snapshot = typeof Snapshot.Type

export interface Memory {
  readonly turn: Effect.Effect<Turn | undefined>
  readonly saveTurn: (turn: Turn) => Effect.Effect<void, DiskError>
  readonly snapshot: (checkout: string) => Effect.Effect<Snapshot | undefined>
  readonly snapshots: Effect.Effect<ReadonlyArray<Snapshot>>
  readonly saveSnapshot: (snapshot: Snapshot) => Effect.Effect<void, DiskError>
  readonly wasSaid: Effect.Effect<(advice: string) => boolean>
  readonly markSaid: (advice: ReadonlyArray<string>) => Effect.Effect<void>
  /** With both the plugin and a project install active, the first of the two to claim an event answers it. */
  readonly claim: (event: string, speaker: string) => Effect.Effect<boolean>
}

const digest = (text: string): string => (Hash.string(text) >>> 0).toString(36)

const make = Effect.gen(function* () {
  const disk = yield* Disk
  const settings = yield* Settings

  const read = <A>(file: string, schema: Schema.Codec<A>): Effect.Effect<A | undefined> =>
    disk.readText(file).pipe(
      Effect.flatMap((text) => Effect.try((): unknown => JSON.parse(text))),
      Effect.flatMap(SchemaParser.decodeUnknownEffect(schema)),
      Effect.orElseSucceed(() => undefined),
    )

  const save = (file: string, value: unknown): Effect.Effect<void, DiskError> =>
    disk.write(file, JSON.stringify(value), { durable: false })

  const of = (session: string): Memory => {
    const folder = Path.join(
      settings.stateFolder(),
      `${session.replace(/[^\w-]/g, "_").slice(0, 64)}.${digest(session)}`,
    )
    const [turnFile, log] = [Path.join(folder, "turn.json"), Path.join(folder, "said.log")]
    const snapshotFile = (checkout: string): string => Path.join(folder, `${digest(checkout)}.snapshot`)
    const logLines = disk.readText(log).pipe(
      Effect.orElseSucceed(() => ""),
      Effect.map((text) => text.split("\n")),
    )
    return {
      turn: read(turnFile, Turn),
      saveTurn: (turn) => save(turnFile, turn),
      snapshot: (checkout) =>
        Effect.map(read(snapshotFile(checkout), Snapshot), (found) =>
          found?.checkout === checkout ? found : undefined,
        ),
      snapshots: disk.list(folder).pipe(
        Effect.orElseSucceed((): ReadonlyArray<string> => []),
        Effect.flatMap((names) =>
          Effect.forEach(
            names.filter((name) => name.endsWith(".snapshot")),
            (name) => read(Path.join(folder, name), Snapshot),
          ),
        ),
        Effect.map((found) => found.flatMap((snapshot) => snapshot ?? [])),
      ),
      saveSnapshot: (snapshot) => save(snapshotFile(snapshot.checkout), snapshot),
      wasSaid: Effect.map(logLines, (lines) => {
        const said = new Set(lines)
        return (advice) => said.has(digest(advice))
      }),
      markSaid: (advice) =>
        advice.length === 0
          ? Effect.void
          : Effect.ignore(disk.append(log, advice.map((each) => `${digest(each)}\n`).join(""))),
      claim: Effect.fnUntraced(function* (event: string, speaker: string) {
        const prefix = `${digest(event)} `
        yield* Effect.ignore(disk.append(log, `${prefix}${speaker}\n`))
        const first = (yield* logLines).find((line) => line.startsWith(prefix))
        return first === undefined || first === prefix + speaker
      }),
    }
  }

  const prune = Effect.gen(function* () {
    const now = yield* Clock.currentTimeMillis
    const folders = yield* Effect.forEach(yield* disk.list(settings.stateFolder()), (name) => {
      const path = Path.join(settings.stateFolder(), name)
      return Effect.map(disk.lstat(path), (entry) => ({ path, used: entry?.modified ?? now }))
    })
    const newestFirst = folders.toSorted((left, right) => right.used - left.used)
    for (const [rank, { path, used }] of newestFirst.entries()) {
      if (rank >= MOST_CONVERSATIONS || now - used > KEPT_MILLIS) yield* disk.remove(path)
    }
  }).pipe(Effect.ignore)

  return Conversation.of({ of, prune })
})

export class Conversation extends Context.Service<
  Conversation,
  { readonly of: (session: string) => Memory; readonly prune: Effect.Effect<void> }
>()("workspacejson-codex/services/Conversation") {
  static readonly layerNoDeps: Layer.Layer<Conversation, never, Disk | Settings> = Layer.effect(Conversation, make)
}

/** For an event that names no conversation. */
export const noMemory: Memory = {
  turn: Effect.succeed(undefined),
  saveTurn: () => Effect.void,
  snapshot: () => Effect.succeed(undefined),
  snapshots: Effect.succeed([]),
  saveSnapshot: () => Effect.void,
  wasSaid: Effect.succeed(() => false),
  markSaid: () => Effect.void,
  claim: () => Effect.succeed(true),
}
