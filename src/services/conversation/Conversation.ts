/**
 * The conversation that one hook event belongs to: what it has seen and been told, kept under the user's state folder.
 * Every file is replaced whole or only appended to, so subagents need no lock. What cannot be read counts as not recorded.
 */

import * as Path from "node:path"
import * as Clock from "effect/Clock"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Result from "effect/Result"
import * as Schema from "effect/Schema"
import * as SchemaParser from "effect/SchemaParser"
import * as Hash from "../../domain/Hash.ts"
import type { Sender } from "../../domain/hook/HookEvent.ts"
import { Backlog, NO_BACKLOG } from "../../domain/look/Backlog.ts"
import { Disk, type DiskError, orAbsent } from "../system/Disk.ts"
import * as Log from "../system/Log.ts"
import { Settings } from "../system/Settings.ts"
import { Baseline } from "./Baseline.ts"
import { Survey } from "./Untouched.ts"

const KEPT_MILLIS = 14 * 24 * 60 * 60 * 1000
const MOST_CONVERSATIONS = 200

const Turn = Schema.Struct({
  /** The host's name for it, if the host gives one. */
  id: Schema.optional(Schema.String),
  /** Our own name for it, which stays when a host renames a turn that goes on. */
  key: Schema.String,
  /** `waiting` is for the end of subagents that outlast the agent's own work. */
  stage: Schema.Literals(["running", "waiting", "ended"]),
  /** When the conversation began, as far as the host tells, and when we first heard from it. */
  conversationBegan: Schema.Number,
  firstSeen: Schema.Number,
  /** When this turn began. */
  began: Schema.optional(Schema.Number),
  /** When a turn with no prompt began. Its baselines are older, so the user may have edited in between. */
  unpromptedAt: Schema.optional(Schema.Number),
  isOff: Schema.Boolean,
  /** The value of `wjson.secondLook` in git's config when the turn began. */
  secondLook: Schema.optional(Schema.String),
  hidesUntracked: Schema.optional(Schema.Boolean),
})
export type Turn = typeof Turn.Type

/** The little that every edit needs to know of a checkout. The rest is in its baseline, which is read only at a turn's end. */
const Watch = Schema.Struct({
  checkout: Schema.String,
  /** The key of the turn that last took its baseline, or tried to. */
  turn: Schema.String,
  /** The commit on which the conversation began here, or null before the first commit. Absent until that is known. */
  start: Schema.optional(Schema.NullOr(Schema.String)),
  /** The same for the turn. */
  turnStart: Schema.optional(Schema.NullOr(Schema.String)),
  /** Why this checkout's untracked files are not looked at, for the rest of the conversation. */
  skipsUntracked: Schema.optional(Schema.Literals(["hidden", "too many"])),
  /** Shows which files still equal `start`. */
  survey: Schema.optional(Survey),
  /** The artifacts in view, with their stamps when the baseline was taken. */
  artifacts: Schema.Array(Schema.Tuple([Schema.String, Schema.String])),
})
export type Watch = typeof Watch.Type

/** Version 0.1.0 names its folders and claims by this same hash, which `claim` relies on. */
const digest = Hash.toConversationName

const open = Effect.fnUntraced(function* (sender: Sender, speaker: string) {
  const disk = yield* Disk
  const settings = yield* Settings
  const all = Path.join(settings.stateFolder(), "conversations")
  const folderOf = (session: string): string =>
    Path.join(all, `${session.replace(/[^\w-]/g, "_").slice(0, 64)}.${digest(session)}`)
  const folder = sender.session ? folderOf(sender.session) : undefined
  const cwd = Path.resolve(settings.cwd, sender.cwd ?? settings.searchFrom ?? ".")

  let readFailure: DiskError | undefined
  const asNotRecorded = (error: DiskError): Effect.Effect<undefined> => {
    readFailure ??= error
    return Log.noting("the conversation's state", undefined)(error)
  }

  const text = (name: string, from = folder): Effect.Effect<string | undefined> =>
    from === undefined
      ? Effect.undefined
      : Effect.catchTag(orAbsent(disk.readText(Path.join(from, name))), "DiskError", asNotRecorded)
  const read = <A>(name: string, schema: Schema.Codec<A>, from = folder): Effect.Effect<A | undefined> =>
    Effect.flatMap(text(name, from), (json) =>
      json === undefined
        ? Effect.undefined
        : Result.try((): unknown => JSON.parse(json)).pipe(
            Result.flatMap(SchemaParser.decodeUnknownResult(schema)),
            Result.match({
              onSuccess: Effect.succeed,
              onFailure: () => Log.noting(name, undefined)({ message: "it is damaged" }),
            }),
          ),
    )
  const inFolder = (
    name: string,
    write: (file: string) => Effect.Effect<void, DiskError>,
  ): Effect.Effect<void, DiskError> => (folder === undefined ? Effect.void : write(Path.join(folder, name)))
  const save = (name: string, value: unknown): Effect.Effect<void, DiskError> =>
    inFolder(name, (file) => disk.write(file, JSON.stringify(value), { durable: false }))
  const list = (path: string | undefined): Effect.Effect<ReadonlyArray<string>> =>
    path === undefined
      ? Effect.succeed([])
      : Effect.map(Effect.catchTag(orAbsent(disk.list(path)), "DiskError", asNotRecorded), (names) => names ?? [])
  const watchesIn = Effect.fnUntraced(function* (from: string | undefined) {
    const names = (yield* list(from)).filter((name) => name.endsWith(".watch"))
    return (yield* Effect.forEach(names, (name) => read(name, Watch, from))).flatMap((watch) => watch ?? [])
  })
  const newestFirst = Effect.gen(function* () {
    const paths = (yield* list(all)).map((name) => Path.join(all, name))
    const entries = yield* Effect.forEach(paths, disk.lstat)
    return paths
      .map((path, index) => ({ path, used: entries[index]?.modified ?? 0 }))
      .sort((left, right) => right.used - left.used)
  })

  const notes: Conversation["Service"]["notes"] = (topic) =>
    Effect.map(text("notes.log"), (log = "") => {
      const prefix = `${digest(topic)} `
      return log.split("\n").flatMap((line) => (line.startsWith(prefix) ? line.slice(prefix.length) : []))
    })
  const note: Conversation["Service"]["note"] = (topic, values) =>
    values.length === 0
      ? Effect.void
      : inFolder("notes.log", (file) =>
          disk.append(file, values.map((value) => `${digest(topic)} ${value}\n`).join("")),
        )
  const tryNote = (topic: string, values: ReadonlyArray<string>): Effect.Effect<void> =>
    Effect.catchTag(note(topic, values), "DiskError", Log.noting("a note", undefined))

  /**
   * Appends our claim to an event, and looks whose came first. A project may have committed version 0.1.0, which keeps
   * its conversation directly in the state folder. If that folder is there, we claim in its log, in its format.
   */
  const claim = Effect.fnUntraced(
    function* (own: string, event: string) {
      const older = Path.join(settings.stateFolder(), Path.basename(own))
      const log = Path.join((yield* disk.lstat(older)) === undefined ? own : older, "said.log")
      const prefix = `${digest(event)} `
      yield* disk.append(log, `${prefix}${speaker}\n`)
      const first = (yield* disk.readText(log)).split("\n").find((line) => line.startsWith(prefix)) ?? prefix + speaker
      if (first !== prefix + speaker)
        yield* Effect.logDebug(`the ${first.slice(prefix.length)} install answers this event`)
      return first === prefix + speaker
    },
    Effect.catchTag("DiskError", Log.noting("claiming the event", true)),
  )

  const listener = (who: string): Listener => ({
    hasHeard: Effect.map(notes(who), (said) => {
      const remembered = new Set(said.slice(said.lastIndexOf("") + 1))
      return (advice) => remembered.has(digest(advice))
    }),
    hears: (advice) => tryNote(who, advice.map(digest)),
    forgets: tryNote(who, [""]),
  })

  return Conversation.of({
    sender,
    cwd,
    sessionFolder: Path.resolve(cwd, sender.sessionFolder ?? "."),
    turn: read("turn.json", Turn),
    saveTurn: (turn) => save("turn.json", turn),
    backlog: Effect.map(read("backlog.json", Backlog), (backlog) => backlog ?? NO_BACKLOG),
    saveBacklog: (backlog) => save("backlog.json", backlog),
    watches: watchesIn(folder),
    saveWatch: (watch) => save(`${digest(watch.checkout)}.watch`, watch),
    watchesOf: Effect.fnUntraced(function* (session, checkout) {
      const others = session === undefined ? (yield* newestFirst).map(({ path }) => path) : [folderOf(session)]
      for (const other of others.filter((path) => path !== folder)) {
        const watches = yield* watchesIn(other)
        if (watches.some((watch) => watch.checkout === checkout)) return watches
      }
      return []
    }),
    baseline: (checkout) => read(`${digest(checkout)}.baseline`, Baseline),
    saveBaseline: (checkout, baseline) =>
      baseline === undefined
        ? inFolder(`${digest(checkout)}.baseline`, disk.remove)
        : save(`${digest(checkout)}.baseline`, baseline),
    readFailure: Effect.sync(() => readFailure),
    notes,
    note,
    model: listener(`said to the model ${sender.agent ?? ""}`),
    user: listener("said to the user"),
    isOursToAnswer: yield* Effect.cached(
      folder === undefined || sender.id === undefined ? Effect.succeed(true) : claim(folder, sender.id),
    ),
    prune: Effect.gen(function* () {
      const now = yield* Clock.currentTimeMillis
      for (const [rank, { path, used }] of (yield* newestFirst).entries())
        if (rank >= MOST_CONVERSATIONS || now - used > KEPT_MILLIS) yield* disk.remove(path)
    }).pipe(Effect.catchTag("DiskError", Log.noting("pruning old conversations", undefined))),
  })
})

/** Someone who is told each piece of advice once. */
export interface Listener {
  readonly hasHeard: Effect.Effect<(advice: string) => boolean>
  readonly hears: (advice: ReadonlyArray<string>) => Effect.Effect<void>
  readonly forgets: Effect.Effect<void>
}

export class Conversation extends Context.Service<
  Conversation,
  {
    readonly sender: Sender
    /** What the event's paths are relative to. */
    readonly cwd: string
    /** Where the agent's own commands run by default. */
    readonly sessionFolder: string
    readonly turn: Effect.Effect<Turn | undefined>
    readonly saveTurn: (turn: Turn) => Effect.Effect<void, DiskError>
    /** The agent's work that has had no second look yet. */
    readonly backlog: Effect.Effect<Backlog>
    readonly saveBacklog: (backlog: Backlog) => Effect.Effect<void, DiskError>
    readonly watches: Effect.Effect<ReadonlyArray<Watch>>
    readonly saveWatch: (watch: Watch) => Effect.Effect<void, DiskError>
    /** The watches of another conversation in this checkout: the one named, or else the one that was active last. */
    readonly watchesOf: (session: string | undefined, checkout: string) => Effect.Effect<ReadonlyArray<Watch>>
    readonly baseline: (checkout: string) => Effect.Effect<Baseline | undefined>
    /** Undefined removes it. */
    readonly saveBaseline: (checkout: string, baseline: Baseline | undefined) => Effect.Effect<void, DiskError>
    /** The first of this event's reads of the state that failed, and so counted as not recorded. */
    readonly readFailure: Effect.Effect<DiskError | undefined>
    /** The one-line values noted under a topic, oldest first. */
    readonly notes: (topic: string) => Effect.Effect<ReadonlyArray<string>>
    readonly note: (topic: string, values: ReadonlyArray<string>) => Effect.Effect<void, DiskError>
    /** The agent or subagent that sent the event. Each has a context of its own. */
    readonly model: Listener
    readonly user: Listener
    /** With two installs active, such as a project's and a plugin's, the first to ask this of an event answers it. */
    readonly isOursToAnswer: Effect.Effect<boolean>
    readonly prune: Effect.Effect<void>
  }
>()("workspacejson-codex/services/Conversation") {
  /** Runs some work in the sender's conversation. An event that names none reads nothing and keeps nothing. */
  static readonly with =
    (sender: Sender, speaker: string) =>
    <A, E, R>(work: Effect.Effect<A, E, R>): Effect.Effect<A, E, Exclude<R, Conversation> | Disk | Settings> =>
      Effect.provideServiceEffect(work, Conversation, open(sender, speaker))
}
