/**
 * Stores the journals: a folder for each repository, and in it a file for each day. A day's file is only appended to,
 * in single writes, and later deleted whole, so concurrent hooks need no lock and lose nothing.
 */
import * as Path from "node:path"
import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import * as Note from "../../domain/journal/Note.ts"
import type { HookRun } from "../../domain/journal/Summary.ts"
import { DAY_MILLIS, type RetentionLimits } from "../../domain/Retention.ts"
import { Disk, orAbsent } from "../system/Disk.ts"
import type { DiskError } from "../system/DiskError.ts"
import * as Log from "../system/Log.ts"
import * as Pruning from "../system/Pruning.ts"
import { Settings } from "../system/Settings.ts"

export const KEPT_DAYS = 90
const MOST_JOURNALS = 200
const MOST_JOURNAL_BYTES = 4 * 1024 * 1024
const MOST_DAY_BYTES = 512 * 1024
const MOST_RUN_BYTES = 16 * 1024
const FOR_ONE_JOURNAL: RetentionLimits = { mostBytes: MOST_JOURNAL_BYTES, mostIdleMillis: KEPT_DAYS * DAY_MILLIS }

const NOTES = ".jsonl"
const RUNS = ".ran"

export const make = Effect.gen(function* () {
  const disk = yield* Disk
  const settings = yield* Settings

  const pathOf = (...names: ReadonlyArray<string>): string => Path.join(settings.stateFolder(), "journal", ...names)

  const sizeOf = (path: string): Effect.Effect<number> => Effect.map(disk.lstat(path), (entry) => entry?.size ?? 0)

  const namesIn = (folder: string): Effect.Effect<ReadonlyArray<string>, DiskError> =>
    Effect.map(orAbsent(disk.list(folder)), (names = []) => names.toSorted())

  /** Decodes leniently, so that damaged bytes spoil only the lines that hold them. */
  const linesOf = (path: string): Effect.Effect<ReadonlyArray<string>> =>
    disk.readBytes(path, MOST_JOURNAL_BYTES).pipe(
      Effect.map((bytes) => new TextDecoder().decode(bytes).split("\n").filter(Boolean)),
      Effect.catchTag("DiskError", Log.noting("a file of the journal", [])),
    )

  const append = Effect.fnUntraced(function* (journal: string, note: Note.Note) {
    const file = pathOf(journal, new Date(note.time).toISOString().slice(0, 10) + NOTES)
    if ((yield* sizeOf(file)) < MOST_DAY_BYTES) yield* disk.append(file, Note.encode(note))
    else yield* Effect.logDebug("The journal is full for today.")
  })

  /**
   * Reads a journal's notes, oldest first. Decoding is slow, so `mentions` limits it to the lines that hold one of
   * them.
   */
  const notes = Effect.fnUntraced(function* (journal: string, mentions?: ReadonlyArray<string>) {
    const days = (yield* namesIn(pathOf(journal))).filter((name) => name.endsWith(NOTES))
    const lines = (yield* Effect.forEach(days, (day) => linesOf(pathOf(journal, day)))).flat()
    const wanted = mentions?.map((text) => JSON.stringify(text))
    return Note.decodeAll(lines.filter((line) => wanted?.some((text) => line.includes(text)) ?? true))
  })

  /** Records that a host ran the hook. Only its last run matters, so the file starts over once it is full. */
  const appendRun = Effect.fnUntraced(function* (journal: string, { host, time }: HookRun) {
    const file = pathOf(journal, host + RUNS)
    if ((yield* sizeOf(file)) < MOST_RUN_BYTES) yield* disk.append(file, `\n${time}`)
    else yield* disk.write(file, `\n${time}`, { durable: false })
  })

  /** The last run of each host, newest first. */
  const lastRuns = Effect.fnUntraced(function* (journal: string) {
    const runs: Array<HookRun> = []
    for (const name of (yield* namesIn(pathOf(journal))).filter((name) => name.endsWith(RUNS))) {
      const last = (yield* linesOf(pathOf(journal, name))).findLast((line) => /^\d{1,14}$/.test(line))
      if (last !== undefined) runs.push({ host: name.slice(0, -RUNS.length), time: Number(last) })
    }
    return runs.toSorted((left, right) => right.time - left.time)
  })

  /**
   * Deletes what is past the limits, at most once a day. Replacing the marker also renews the folder's own time, by
   * which version 0.1.0 decides what to delete from the state folder.
   */
  const prune = Effect.gen(function* () {
    const now = yield* Clock.currentTimeMillis
    const marker = pathOf("pruned")
    if (Math.abs(now - ((yield* disk.lstat(marker))?.modified ?? 0)) < DAY_MILLIS) return
    yield* disk.write(marker, "", { durable: false })
    const journals = Effect.map(Pruning.entriesIn(pathOf()), (all) => all.filter(({ kind }) => kind === "folder"))
    yield* Pruning.prune(yield* journals, { mostFiles: MOST_JOURNALS })
    for (const { path } of yield* journals) {
      yield* Pruning.prune(yield* Pruning.entriesIn(path), FOR_ONE_JOURNAL)
      yield* disk.removeIfEmpty(path)
    }
  }).pipe(Effect.provideService(Disk, disk))

  return { pathOf, append, notes, appendRun, lastRuns, prune }
})
