/** Reads trees and blobs in bulk. What a partial clone lacks is left out, and never fetched. */

import * as Effect from "effect/Effect"
import { Git, type GitOptions } from "./Git.ts"
import { type GitError, isNotFound, orNo } from "./GitError.ts"

export interface Blob {
  readonly id: string
  readonly size: number
}

export interface TreeFile {
  readonly path: string
  readonly blob: string
}

/** Reading a whole repository can take far longer, and print far more, than any other question to git. */
export const BULK_LIMITS: GitOptions = { millis: 15 * 60_000, bytes: 2 ** 32 }

/** Writes items as git reads them from standard input, one to a line. */
export const asLines = (items: ReadonlyArray<string>): string => `${items.join("\n")}\n`

/** Whether this is a partial clone, which lacks some objects on purpose. */
export const isPartialClone = (folder: string): Effect.Effect<boolean, GitError, Git> =>
  Git.use((git) =>
    git.run(folder, ["config", "--get-regexp", "^(remote\\..*\\.promisor|extensions\\.partialclone)$"]),
  ).pipe(
    Effect.as(true),
    Effect.catchIf(isNotFound, () => Effect.succeed(false)),
  )

/** Lists the files that a commit has under `folder`, named from there. */
export const filesIn = Effect.fnUntraced(function* (
  folder: string,
  commit: string,
): Effect.fn.Return<ReadonlyArray<TreeFile>, GitError, Git> {
  const git = yield* Git
  const listing = yield* git.run(folder, ["ls-tree", "-r", "-z", commit], BULK_LIMITS)
  return listing.split("\0").flatMap((record) => {
    const [, blob, path = ""] = /^\d+ blob (\w+)\t(.*)$/s.exec(record) ?? []
    return blob === undefined ? [] : [{ path, blob }]
  })
})

/** Whether a commit has at most this many files under `folder`. A cap on the output stops git early in a large tree. */
export const hasFewFiles = (folder: string, commit: string, most: number): Effect.Effect<boolean, GitError, Git> =>
  Git.use((git) => git.run(folder, ["ls-tree", "-r", "-z", "--name-only", commit], { bytes: 200 * most })).pipe(
    Effect.map((files) => files.split("\0").length <= most + 1),
    Effect.catchIf(
      ({ reason }) => reason._tag === "Flooded",
      () => Effect.succeed(false),
    ),
  )

/** The text of a file in a commit, named from the top of the checkout. Undefined if there is no such file. */
export const textAt = (
  checkout: string,
  commit: string,
  name: string,
): Effect.Effect<string | undefined, GitError, Git> =>
  Git.use((git) => orNo(git.run(checkout, ["cat-file", "blob", `${commit}:${name}`])))

/**
 * Finds the blob that each name stands for, if any. A name is an id or `<commit>:<path>`. Git may refuse them all if a
 * partial clone lacks one.
 */
export const find = Effect.fnUntraced(function* (
  folder: string,
  names: ReadonlyArray<string>,
  limits: GitOptions = BULK_LIMITS,
): Effect.fn.Return<ReadonlyArray<Blob | undefined>, GitError, Git> {
  if (names.length === 0) return []
  const git = yield* Git
  const options = { ...limits, input: asLines(names) }
  const answer = yield* git.run(folder, ["cat-file", "--batch-check", "--buffer"], options)
  return answer.split("\n", names.length).map((line) => {
    const [, id, size] = /^(\w+) blob (\d+)$/.exec(line) ?? []
    return id === undefined ? undefined : { id, size: Number(size) }
  })
})

/** The ids of the objects in a commit's tree that this clone lacks. */
export const absentFrom = Effect.fnUntraced(function* (
  folder: string,
  commit: string,
): Effect.fn.Return<ReadonlySet<string>, GitError, Git> {
  const git = yield* Git
  const args = ["rev-list", "--objects", "--no-object-names", "--missing=print", `${commit}^{tree}`]
  const listing = yield* git.run(folder, args, BULK_LIMITS)
  return new Set(listing.match(/(?<=^\?)\w+/gm))
})

/** Git answers for each blob with a line of its id, type and size, then its content and a line break. */
const answerLength = ({ id, size }: Blob): number => `${id} blob ${size}\n`.length + size + 1

/** Hands each blob's content to `visit` in turn, so that only one is in memory at a time. */
export const readEach = Effect.fnUntraced(function* (
  folder: string,
  blobs: ReadonlyArray<Blob>,
  visit: (index: number, content: Buffer) => void,
  limits: GitOptions = BULK_LIMITS,
): Effect.fn.Return<void, GitError, Git> {
  if (blobs.length === 0) return
  const git = yield* Git
  let next = 0
  let received = 0
  let pending: Array<Buffer> = []
  const feed = (chunk: Buffer): void => {
    pending.push(chunk)
    received += chunk.length
    for (let blob = blobs[next]; blob !== undefined && received >= answerLength(blob); blob = blobs[next]) {
      const bytes = pending.length === 1 ? (pending[0] ?? chunk) : Buffer.concat(pending)
      const end = answerLength(blob)
      visit(next++, bytes.subarray(end - 1 - blob.size, end - 1))
      pending = [bytes.subarray(end)]
      received -= end
    }
  }
  const input = asLines(blobs.map(({ id }) => id))
  yield* git.stream(folder, ["cat-file", "--batch", "--buffer"], feed, { ...limits, input })
})
