/**
 * This user's record of what the hook told a model in each repository, and what came of it. Paths given to it are
 * absolute, and a `folder` is any folder of a checkout. Only `read` can fail: to the hook, a journal that cannot be
 * used is an empty one.
 */

import * as Path from "node:path"
import * as Clock from "effect/Clock"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import type { Level, Settled, Source } from "../../domain/journal/Note.ts"
import * as Outcomes from "../../domain/journal/Outcomes.ts"
import * as Summary from "../../domain/journal/Summary.ts"
import * as Key from "../../domain/Key.ts"
import * as MultiMap from "../../domain/MultiMap.ts"
import * as Pattern from "../../domain/rules/Pattern.ts"
import { Disk } from "../system/Disk.ts"
import type { DiskError } from "../system/DiskError.ts"
import * as Log from "../system/Log.ts"
import type { Settings } from "../system/Settings.ts"
import * as Owner from "./Owner.ts"
import * as Store from "./Store.ts"

/** Bounds the size of one note. No message names this many pairs. */
const MOST_PAIRS_TOLD = 100

export interface Told extends Outcomes.FileAndPartner {
  readonly level: Level
  readonly source: Source
}

export interface JournalContents extends Summary.Summary {
  /** The folder that its paths are relative to. */
  readonly checkout: string
  /** Where the journal's files are. */
  readonly keptIn: string
  readonly lastRuns: ReadonlyArray<Summary.HookRun>
}

const orSkip = <R>(write: Effect.Effect<void, DiskError, R>): Effect.Effect<void, never, R> =>
  Effect.catchTag(write, "DiskError", Log.noting("a journal that cannot be written", undefined))

const orNone = <A>(read: Effect.Effect<ReadonlyArray<A>, DiskError>): Effect.Effect<ReadonlyArray<A>> =>
  Effect.catchTag(read, "DiskError", Log.noting("a journal that cannot be read", []))

/** Converting a folder between a path and a name must keep its closing slash, which marks it as a folder. */
const slashOf = (path: string): string => (/[\\/]$/.test(path) ? "/" : "")
const nameFrom = (checkout: string, path: string): string => Key.relativeTo(checkout, path) + slashOf(path)
const pathFrom = (checkout: string, name: string): string => Key.resolve(checkout, name) + slashOf(name)

const make = Effect.gen(function* () {
  const disk = yield* Disk
  const withDisk = Effect.provideService(Disk, disk)
  const store = yield* Store.make
  const ownerOf = (folder: string): Effect.Effect<Owner.JournalOwner | undefined, DiskError> =>
    withDisk(Owner.find(folder))

  /** Returns the journals that these folders belong to, each once. */
  const journalsOf = Effect.fnUntraced(function* (folders: ReadonlyArray<string>) {
    const owners = yield* Effect.forEach(folders, (folder) => ownerOf(folder))
    return new Set(owners.flatMap((owner) => owner?.journal ?? []))
  })

  /** Groups pairs by the checkout of their file, and makes their paths relative to it. `given` is the original pair. */
  const byCheckout = Effect.fnUntraced(function* <A extends Outcomes.FileAndPartner>(pairs: ReadonlyArray<A>) {
    const owned = new Map<string, Owner.JournalOwner & { pairs: Array<Outcomes.FileAndPartner & { given: A }> }>()
    for (const [folder, group] of MultiMap.groupBy(pairs, ({ file }) => Path.dirname(file))) {
      const owner = yield* ownerOf(folder)
      if (owner === undefined) continue
      const named = (path: string): string => nameFrom(owner.checkout, path)
      const found = owned.get(owner.checkout) ?? { ...owner, pairs: [] }
      for (const given of group) found.pairs.push({ given, file: named(given.file), partner: named(given.partner) })
      owned.set(owner.checkout, found)
    }
    return owned.values()
  })

  return Journal.of({
    ran: Effect.fnUntraced(function* (folder, host) {
      const time = yield* Clock.currentTimeMillis
      for (const journal of yield* journalsOf([folder])) yield* store.appendRun(journal, { host, time })
    }, orSkip),

    failedOpen: Effect.fnUntraced(function* (folder, host, cause) {
      const time = yield* Clock.currentTimeMillis
      for (const journal of yield* journalsOf([folder])) {
        yield* store.append(journal, { kind: "failed", time, host, cause })
      }
    }, orSkip),

    told: Effect.fnUntraced(function* (session, told) {
      const time = yield* Clock.currentTimeMillis
      for (const { journal, checkout, pairs: named } of yield* byCheckout(told.slice(0, MOST_PAIRS_TOLD))) {
        const pairs = named.map(({ given: { level, source }, ...pair }) => ({ ...pair, level, source }))
        yield* store.append(journal, { kind: "told", time, session, checkout, pairs })
      }
    }, orSkip),

    judged: Effect.fnUntraced(function* (folders, { interrupted }) {
      const time = yield* Clock.currentTimeMillis
      const journals = yield* journalsOf(folders)
      for (const journal of journals) yield* store.append(journal, { kind: "judged", time, interrupted })
      if (journals.size > 0) yield* store.prune
    }, orSkip),

    lookAsked: Effect.fnUntraced(function* (folders) {
      const time = yield* Clock.currentTimeMillis
      for (const journal of yield* journalsOf(folders)) yield* store.append(journal, { kind: "look asked", time })
    }, orSkip),

    lookEdited: Effect.fnUntraced(function* (paths) {
      const time = yield* Clock.currentTimeMillis
      const byJournal = new Map<string, Array<string>>()
      for (const path of paths.slice(0, MOST_PAIRS_TOLD)) {
        const owner = yield* ownerOf(Path.dirname(path))
        if (owner !== undefined) MultiMap.add(byJournal, owner.journal, Key.relativeTo(owner.checkout, path))
      }
      for (const [journal, files] of byJournal) yield* store.append(journal, { kind: "look edited", time, files })
    }, orSkip),

    settle: Effect.fnUntraced(function* ({ session, began }, folders, outcomeOf) {
      for (const journal of yield* journalsOf(folders)) {
        const entries = Outcomes.entries(yield* store.notes(journal, [session]))
        const pairs: Array<Outcomes.FileAndPartner & { readonly outcome: Settled }> = []
        for (const { checkout, file, partner, ...entry } of entries) {
          if (entry.session !== session || entry.outcome !== "open") continue
          const outcome = yield* outcomeOf({ file: pathFrom(checkout, file), partner: pathFrom(checkout, partner) })
          if (outcome !== undefined) pairs.push({ file, partner, outcome })
        }
        const time = yield* Clock.currentTimeMillis
        if (pairs.length > 0) yield* store.append(journal, { kind: "settled", time, session, began, pairs })
      }
    }, orSkip),

    editedTogether: Effect.fnUntraced(function* (paths) {
      if (paths.length < 2 || paths.length > MOST_PAIRS_TOLD) return
      const time = yield* Clock.currentTimeMillis
      for (const { journal, pairs: edited } of yield* byCheckout(paths.map((file) => ({ file, partner: file })))) {
        const names = edited.map(({ file }) => file)
        const isEdited = (name: string): boolean => names.some(Pattern.matcher(name))
        const pairs = Outcomes.oftenLeft(yield* store.notes(journal, names))
          .filter(({ file, partner }) => isEdited(file) && isEdited(partner))
          .map(({ file, partner }) => ({ file, partner }))
        if (pairs.length > 0) yield* store.append(journal, { kind: "edited together", time, pairs })
      }
    }, orSkip),

    oftenLeft: Effect.fnUntraced(function* <A extends Outcomes.FileAndPartner>(asked: ReadonlyArray<A>) {
      const found: Array<A> = []
      for (const { journal, pairs } of yield* byCheckout(asked)) {
        const notes = yield* store.notes(journal, [...new Set(pairs.map(({ partner }) => partner))])
        const left = new Set(Outcomes.oftenLeft(notes).map(Outcomes.idOf))
        for (const pair of pairs) if (left.has(Outcomes.idOf(pair))) found.push(pair.given)
      }
      return found
    }, orNone),

    lastRuns: Effect.fnUntraced(function* (folder) {
      const owner = yield* ownerOf(folder)
      return owner === undefined ? [] : yield* store.lastRuns(owner.journal)
    }, orNone),

    read: Effect.fn("Journal.read")(function* (folder) {
      const owner = yield* ownerOf(folder)
      if (owner === undefined) return undefined
      const { checkout, journal } = owner
      const summary = Summary.fromNotes(yield* store.notes(journal))
      return { ...summary, checkout, keptIn: store.pathOf(journal), lastRuns: yield* store.lastRuns(journal) }
    }),
  })
})

export class Journal extends Context.Service<
  Journal,
  {
    /** Notes that a host's hook fired. */
    readonly ran: (folder: string, host: string) => Effect.Effect<void>
    /** `cause` is a kind of failure, such as an error's tag: never a message, which may quote a file. */
    readonly failedOpen: (folder: string, host: string, cause: string) => Effect.Effect<void>
    /** Notes findings and leads that reached a model. They stay open until they are settled. */
    readonly told: (session: string, told: ReadonlyArray<Told>) => Effect.Effect<void>
    /** Counts one turn in each of these repositories. Call it once for a turn, however often that is continued. */
    readonly judged: (folders: ReadonlyArray<string>, turn: { readonly interrupted: boolean }) => Effect.Effect<void>
    /** Counts one second look in each of these repositories. */
    readonly lookAsked: (folders: ReadonlyArray<string>) => Effect.Effect<void>
    /** Notes the files that the agent edited after a second look. */
    readonly lookEdited: (paths: ReadonlyArray<string>) => Effect.Effect<void>
    /** Closes a session's open entries in these repositories, at the end of a turn. One with no outcome stays open. */
    readonly settle: <R>(
      turn: { readonly session: string; readonly began: number | undefined },
      folders: ReadonlyArray<string>,
      outcomeOf: (pair: Outcomes.FileAndPartner) => Effect.Effect<Settled | undefined, never, R>,
    ) => Effect.Effect<void, never, R>
    /** Takes the files that a turn changed. An often-left pair with both files among them may interrupt turns again. */
    readonly editedTogether: (paths: ReadonlyArray<string>) => Effect.Effect<void>
    /** Returns those of these mined pairs that were left so many times in a row that they should stop interrupting. */
    readonly oftenLeft: <A extends Outcomes.FileAndPartner>(pairs: ReadonlyArray<A>) => Effect.Effect<ReadonlyArray<A>>
    /** When each host's hook last fired in this repository, newest first. */
    readonly lastRuns: (folder: string) => Effect.Effect<ReadonlyArray<Summary.HookRun>>
    /** Everything that is kept. Undefined outside a repository. */
    readonly read: (folder: string) => Effect.Effect<JournalContents | undefined, DiskError>
  }
>()("workspacejson-codex/services/Journal") {
  static readonly layerNoDeps: Layer.Layer<Journal, never, Disk | Settings> = Layer.effect(Journal, make)
}
