/** Reads a commit's files, and builds the table of which file holds which name. */

import * as Effect from "effect/Effect"
import { fileOf, movedTo } from "../../domain/ranker/Corpus.ts"
import { collector, textOf, toRead } from "../../domain/ranker/index/Holdings.ts"
import type { IndexedFile } from "../../domain/ranker/index/Snapshot.ts"
import * as Table from "../../domain/ranker/index/Table.ts"
import * as Text from "../../domain/Text.ts"
import type { Git } from "../git/Git.ts"
import { type GitError, isRefusal } from "../git/GitError.ts"
import * as Objects from "../git/Objects.ts"
import { isNameable, pathFilter, type Scope } from "./Scope.ts"

/**
 * Few repositories have more than one name of a file for this many bytes. Making room at the start saves copying later.
 */
const BYTES_PER_NAME = 6

export interface IndexedTree {
  /** In path order. A file's id is its position here. */
  readonly files: ReadonlyArray<IndexedFile>
  /** The paths that were left out because they cannot be keys. */
  readonly unnameable: ReadonlyArray<string>
  readonly names: Uint32Array
}

/** Finds the blobs that this clone has. Git refuses the whole list if it lacks one, so those are then taken out. */
const findPresent = (
  root: string,
  commit: string,
  ids: ReadonlyArray<string>,
): Effect.Effect<ReadonlyArray<Objects.Blob | undefined>, GitError, Git> =>
  Effect.catchIf(Objects.find(root, ids), isRefusal, () =>
    Effect.flatMap(Objects.absentFrom(root, commit), (absent) =>
      Objects.find(
        root,
        ids.filter((id) => !absent.has(id)),
      ),
    ),
  )

const listFiles = Effect.fnUntraced(function* (scope: Scope, commit: string, earlier: ReadonlyArray<IndexedFile>) {
  const isKept = pathFilter(scope)
  const listed = yield* Objects.filesIn(scope.root, commit)
  const kept = listed.filter(({ path }) => isKept(path)).sort((left, right) => Text.byCodeUnit(left.path, right.path))
  const sizes = new Map(earlier.map(({ blob, size }) => [blob, size]))
  const unknown = kept.map(({ blob }) => blob).filter((blob) => sizes.get(blob) === undefined)
  for (const blob of yield* findPresent(scope.root, commit, unknown)) if (blob) sizes.set(blob.id, blob.size)
  const isRead = toRead(kept.map(({ blob }) => sizes.get(blob)))
  return {
    files: kept.map((file, id): IndexedFile => ({ ...file, size: sizes.get(file.blob), isRead: isRead[id] === true })),
    unnameable: listed.map(({ path }) => path).filter((path) => !isKept(path) && !isNameable(path)),
  }
})

/** For each earlier file, its id now. That is -1 if the file is gone or has changed. */
const unchangedIds = (earlier: ReadonlyArray<IndexedFile>, files: ReadonlyArray<IndexedFile>): Int32Array => {
  const ids = new Map(files.map(({ path }, id) => [path, id]))
  return Int32Array.from(earlier, (old) => {
    const id = ids.get(old.path) ?? -1
    const file = files[id]
    return file?.blob === old.blob && file.isRead === old.isRead ? id : -1
  })
}

/** Reads only the files that differ from `earlier`, and hands each text that it reads to `onText`. */
export const read = Effect.fnUntraced(function* (
  scope: Scope,
  commit: string,
  earlier?: IndexedTree,
  onText?: (path: string, text: string | undefined) => void,
): Effect.fn.Return<IndexedTree, GitError, Git> {
  const { files, unnameable } = yield* listFiles(scope, commit, earlier?.files ?? [])
  const newIds = unchangedIds(earlier?.files ?? [], files)
  const unchanged = new Set(newIds)
  const changed = files.map((file, id) => ({ ...file, id })).filter(({ id }) => !unchanged.has(id))
  const readable = changed.filter(({ isRead }) => isRead)

  const entries = new Table.Builder(readable.reduce((bytes, { size = 0 }) => bytes + size, 0) / BYTES_PER_NAME)
  const collect = collector()
  const add = (name: number, held: number): void => entries.add(name, held)
  let next = 0
  /** Adds the file `last` with its text. The table takes files in order, so any unread ones before it go in first. */
  const collectUpTo = (last: number, text: string): void => {
    for (let file = changed[next]; file !== undefined && file.id <= last; file = changed[++next])
      collect(file.id, file.path, file.id === last ? text : "", add)
  }
  const blobs = readable.map(({ blob, size = 0 }) => ({ id: blob, size }))
  yield* Objects.readEach(scope.root, blobs, (index, content) => {
    const { id = 0, path = "" } = readable[index] ?? {}
    const text = textOf(content)
    onText?.(path, text)
    collectUpTo(id, text ?? "")
  })
  collectUpTo(files.length, "")

  const translate = (held: number): number => {
    const id = newIds[fileOf(held)] ?? -1
    return id < 0 ? -1 : movedTo(id, held)
  }
  return { files, unnameable, names: Table.build(entries, earlier && { table: earlier.names, translate }) }
})
