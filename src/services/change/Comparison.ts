/** Compares two states of one checkout: the files that differ, their hunks and their contents. A Change is built on this. */
import * as Effect from "effect/Effect"
import * as Diff from "../../domain/change/Diff.ts"
import type { Hunk } from "../../domain/change/Hunk.ts"
import type { Status } from "../../domain/change/Status.ts"
import * as Substance from "../../domain/change/Substance.ts"
import * as Porcelain from "../../domain/git/Porcelain.ts"
import * as Key from "../../domain/Key.ts"
import { Repository } from "../git/Repository.ts"
import { type BaseCommit, WORKING_TREE } from "../git/Sides.ts"
import { Disk } from "../system/Disk.ts"
import type { Change, ReadError } from "./Change.ts"
import * as WorkingFiles from "./WorkingFiles.ts"

export type Comparison = Pick<Change, "files" | "spans" | "hunks" | "read" | "isCosmetic">

export const statusesOf = (changes: ReadonlyMap<string, Porcelain.BlobChange>): ReadonlyMap<string, Status> =>
  new Map([...changes].map(([name, blobs]) => [name, Porcelain.statusOf(blobs)]))

/** Whether a changed line has the replacement character. All bytes that are not UTF-8 decode to it, which may hide an edit. */
const hasSpoiltText = (hunks: ReadonlyArray<Hunk>): boolean =>
  hunks.some(({ lines }) => lines.some((line) => line[0] !== " " && line.includes("\ufffd")))

/** `after` is a commit, INDEX or WORKING_TREE. Git is asked for all hunks together, and only when one is first wanted. */
export const between = Effect.fnUntraced(function* (
  checkout: string,
  before: BaseCommit,
  after: string,
  statuses: ReadonlyMap<string, Status>,
): Effect.fn.Return<Comparison, never, Disk | Repository> {
  const withDisk = Effect.provideService(Disk, yield* Disk)
  const repository = yield* Repository
  const patchesOf = (names: ReadonlyArray<string>) =>
    Effect.map(
      repository.patches(checkout, before, after, names),
      (patches) => new Map(patches.map(({ name, hunks }) => [name, hunks])),
    )
  const allPatches = yield* Effect.cached(patchesOf([...statuses.keys()]))

  const bytesOn = (side: "before" | "after", path: string): Effect.Effect<Buffer | undefined, ReadError> => {
    const source = side === "before" ? before : after
    if (source === undefined) return Effect.undefined
    if (source === WORKING_TREE) return withDisk(WorkingFiles.bytesAt(path))
    return Effect.map(repository.filesAt(checkout, source, [Key.relativeTo(checkout, path)]), ([bytes]) => bytes)
  }

  const hunks: Change["hunks"] = Effect.fnUntraced(function* (path) {
    const name = Key.relativeTo(checkout, path)
    const status = statuses.get(name)
    if (status === undefined) return undefined
    // Git makes no patch for a file that it does not track.
    if (status === "added" && after === WORKING_TREE) {
      const text = yield* withDisk(WorkingFiles.linedTextAt(path))
      return text === undefined ? undefined : Diff.between("", text)
    }
    // The whole diff may be too large, or need a file that a partial clone lacks. That must not cost this file its own.
    const patches = yield* Effect.catchIf(
      allPatches,
      ({ reason }) => statuses.size > 1 && (reason._tag === "Flooded" || reason._tag === "Exited"),
      () => patchesOf([name]),
    )
    return patches.get(name)
  })

  const isCosmetic: Change["isCosmetic"] = Effect.fnUntraced(function* (path) {
    if (statuses.get(Key.relativeTo(checkout, path)) !== "modified") return false
    const edits = yield* hunks(path)
    if (edits !== undefined && !hasSpoiltText(edits)) return Substance.changeOnlyWhiteSpace(edits)
    const earlier = yield* bytesOn("before", path)
    const later = yield* bytesOn("after", path)
    return earlier !== undefined && later !== undefined && Substance.bytesDifferOnlyInWhiteSpace(earlier, later)
  })

  return {
    files: [...statuses].map(([name, status]) => ({ path: Key.toHost(checkout, name), status })),
    spans: [{ checkout, before, after, statuses }],
    hunks,
    read: (path, side) => Effect.map(bytesOn(side, path), WorkingFiles.asText),
    isCosmetic,
  }
})

export interface CheckoutComparison {
  readonly checkout: string
  readonly comparison: Comparison
}

/** Joins the comparisons of several checkouts. Each path is looked up in the innermost checkout that holds it. */
export const join = (parts: ReadonlyArray<CheckoutComparison>): Comparison => {
  const innermostFirst = parts.toSorted((left, right) => right.checkout.length - left.checkout.length)
  const partFor = (path: string): Comparison | undefined => {
    const holders = innermostFirst
      .filter(({ checkout }) => Key.isWithin(checkout, path))
      .map(({ comparison }) => comparison)
    return holders.length > 1
      ? (holders.find(({ files }) => files.some((file) => file.path === path)) ?? holders[0])
      : holders[0]
  }
  return {
    files: [...new Map(parts.flatMap(({ comparison }) => comparison.files).map((file) => [file.path, file])).values()],
    spans: parts.flatMap(({ comparison }) => comparison.spans),
    hunks: (path) => partFor(path)?.hunks(path) ?? Effect.undefined,
    read: (path, side) => partFor(path)?.read(path, side) ?? Effect.undefined,
    isCosmetic: (path) => partFor(path)?.isCosmetic(path) ?? Effect.succeed(false),
  }
}

/** Returns a file's hunks, even if git does not compare it by lines. A rule must hold for a large or a UTF-16 file too. */
export const hunksOfAnyFile = Effect.fnUntraced(function* (change: Pick<Change, "hunks" | "read">, path: string) {
  const hunks = yield* change.hunks(path)
  if (hunks !== undefined) return hunks
  return Diff.between((yield* change.read(path, "before")) ?? "", (yield* change.read(path, "after")) ?? "")
})
