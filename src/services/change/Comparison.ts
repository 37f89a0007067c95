/** The part that every change read from git shares: the files, hunks and contents between two sides of one checkout. */
import { isUtf8 } from "node:buffer"
import * as Effect from "effect/Effect"
import * as Diff from "../../domain/change/Diff.ts"
import type { Status } from "../../domain/change/Status.ts"
import * as Porcelain from "../../domain/git/Porcelain.ts"
import * as Key from "../../domain/Key.ts"
import type { GitError } from "../git/Git.ts"
import { type Commit, Repository, WORKING_TREE } from "../git/Repository.ts"
import { Disk } from "../system/Disk.ts"
import * as Log from "../system/Log.ts"
import type { Change } from "./Change.ts"

export type Comparison = Pick<Change, "files" | "spans" | "hunks" | "read">

/** A larger file that git does not track yet gives no hunks. */
const MOST_NEW_CHARACTERS = 1024 * 1024

export const statusesOf = (changes: ReadonlyMap<string, Porcelain.BlobChange>): ReadonlyMap<string, Status> =>
  new Map([...changes].map(([name, blobs]) => [name, Porcelain.statusOf(blobs)]))

/** A working file's text, unless it is absent or is not text. */
export const textAt = (disk: Disk["Service"], path: string): Effect.Effect<string | undefined> =>
  disk.readText(path).pipe(
    Effect.map((text) => (text.includes("\0") ? undefined : text)),
    Log.orElse("a file's text", undefined),
  )

/** `after` is a commit, INDEX or WORKING_TREE. Git is asked for the hunks once, when the first are wanted. */
export const of = Effect.fnUntraced(function* (
  checkout: string,
  before: Commit,
  after: string,
  statuses: ReadonlyMap<string, Status>,
): Effect.fn.Return<Comparison, never, Disk | Repository> {
  const disk = yield* Disk
  const repository = yield* Repository
  const patches = yield* Effect.cached(
    Effect.map(
      repository.patches(checkout, before, after, [...statuses.keys()]),
      (all) => new Map(all?.map(({ name, hunks }) => [Key.toHost(checkout, name), hunks])),
    ),
  )

  const read: Change["read"] = (path, side) => {
    const source = side === "before" ? before : after
    if (source === undefined) return Effect.undefined
    if (source === WORKING_TREE) return textAt(disk, path)
    return repository.filesAt(checkout, source, [Key.relativeTo(checkout, path)]).pipe(
      Effect.map(([bytes]) => (bytes && isUtf8(bytes) && !bytes.includes(0) ? bytes.toString() : undefined)),
      Log.orElse("a stored file's text", undefined),
    )
  }

  const hunks: Change["hunks"] = Effect.fnUntraced(function* (path) {
    const status = statuses.get(Key.relativeTo(checkout, path))
    if (status === undefined) return undefined
    // Git makes no patch for a file that it does not track.
    if (status !== "added" || after !== WORKING_TREE) return (yield* patches).get(path)
    const text = yield* read(path, "after")
    return text === undefined || text.length > MOST_NEW_CHARACTERS ? undefined : Diff.between("", text)
  })

  const files = [...statuses].map(([name, status]) => ({ path: Key.toHost(checkout, name), status }))
  return { files, spans: [{ checkout, before, after, statuses }], hunks, read }
})

/** One comparison for several checkouts. Each path goes to the innermost checkout that holds it. */
export const join = (parts: ReadonlyArray<readonly [checkout: string, Comparison]>): Comparison => {
  const innermostFirst = parts.toSorted(([left], [right]) => right.length - left.length)
  const partFor = (path: string): Comparison | undefined => {
    const holders = innermostFirst.filter(([checkout]) => Key.isWithin(checkout, path)).map(([, part]) => part)
    return holders.length > 1
      ? (holders.find(({ files }) => files.some((file) => file.path === path)) ?? holders[0])
      : holders[0]
  }
  return {
    files: [...new Map(parts.flatMap(([, { files }]) => files).map((file) => [file.path, file])).values()],
    spans: parts.flatMap(([, { spans }]) => spans),
    hunks: (path) => partFor(path)?.hunks(path) ?? Effect.undefined,
    read: (path, side) => partFor(path)?.read(path, side) ?? Effect.undefined,
  }
}

/** Makes a change's `exist` from a listing of the checkout. A file in a listed submodule exists if it is on disk. */
export const existIn = (
  disk: Disk["Service"],
  checkout: string,
  listing: Effect.Effect<ReadonlyArray<string>, GitError>,
): Effect.Effect<Change["exist"]> =>
  Effect.map(Effect.cached(Effect.map(listing, (names) => new Set(names))), (names) =>
    Effect.fnUntraced(function* (paths: ReadonlyArray<string>) {
      if (paths.length === 0) return []
      const [listed, onDisk] = [yield* names, yield* disk.areFiles(paths)]
      return paths
        .map((path) => Key.relativeTo(checkout, path))
        .map((name, index) => listed.has(name) || (onDisk[index] === true && Porcelain.covers(listed, name)))
    }),
  )
