/** Builds the index of a commit. From an earlier one it carries over every blob and commit that is still the same. */
import * as Effect from "effect/Effect"
import { fileOf } from "../../domain/ranker/Corpus.ts"
import { collector, toRead } from "../../domain/ranker/index/Holdings.ts"
import * as Snapshot from "../../domain/ranker/index/Snapshot.ts"
import * as Table from "../../domain/ranker/index/Table.ts"
import { WINDOW } from "../../domain/ranker/index/Timeline.ts"
import type { GitError } from "../git/Git.ts"
import { isRefusal, Objects, type Renames, type Scope } from "./Objects.ts"

type Files = Pick<Snapshot.Sources, "files">
type History = Pick<Snapshot.Sources, "commits" | "renames">

/** All that a treeless clone can tell, since it lacks the folders of old commits. */
const NO_HISTORY: History = { commits: [], renames: "exact" }

export const readNames = Effect.fnUntraced(function* (
  scope: Scope,
  commit: string,
  earlier?: Files & { readonly names: Uint32Array },
  onText?: (path: string, text: string | undefined) => void,
): Effect.fn.Return<Files & { readonly names: Uint32Array }, GitError, Objects> {
  const objects = yield* Objects
  const tree = yield* objects.tree(scope, commit)
  const sizes = new Map(earlier?.files.map(({ blob, size }) => [blob, size]))
  const unknown = tree.map(({ blob }) => blob).filter((blob) => sizes.get(blob) === undefined)
  const present = yield* Effect.catchIf(objects.find(scope, unknown), isRefusal, () =>
    Effect.flatMap(objects.absent(scope, commit), (absent) =>
      objects.find(
        scope,
        unknown.filter((blob) => !absent.has(blob)),
      ),
    ),
  )
  for (const blob of present) if (blob !== undefined) sizes.set(blob.id, blob.size)
  const isRead = toRead(tree.map(({ blob }) => sizes.get(blob)))
  const files = tree.map((file, id) => ({ ...file, size: sizes.get(file.blob), isRead: isRead[id] === true }))

  const ids = new Map(files.map(({ path }, id) => [path, id]))
  const newIds = Int32Array.from(earlier?.files ?? [], (old) => {
    const id = ids.get(old.path) ?? -1
    const file = files[id]
    return file?.blob === old.blob && file.isRead === old.isRead ? id : -1
  })
  const carried = new Set(newIds)
  const wanted = [...files.entries()].filter(([id]) => !carried.has(id))
  const readable = wanted.filter(([, file]) => file.isRead)

  const entries = new Table.Builder()
  const collect = collector()
  const add = (name: number, held: number): void => entries.add(name, held)
  let next = 0
  /** The table takes files in the order of their ids, so those with no text go in between the others. */
  const collectUpTo = (last: number, text: string): void => {
    for (let entry = wanted[next]; entry !== undefined && entry[0] <= last; entry = wanted[++next])
      collect(entry[0], entry[1].path, entry[0] === last ? text : "", add)
  }
  const blobs = readable.map(([, { blob, size = 0 }]) => ({ id: blob, size }))
  yield* objects.eachText(scope, blobs, (index, text) => {
    const [id = 0, file] = readable[index] ?? []
    onText?.(file?.path ?? "", text)
    collectUpTo(id, text ?? "")
  })
  collectUpTo(files.length, "")

  const translate = (held: number): number => {
    const id = newIds[fileOf(held)] ?? -1
    return id < 0 ? -1 : id * 256 + (held & 255)
  }
  return { files, names: Table.build(entries, earlier && { table: earlier.names, translate }) }
})

/** What each of these commits changed. Renames with edits are followed, unless the clone lacks the blobs for it. */
export const readHistory = Effect.fnUntraced(function* (
  scope: Scope,
  ids: ReadonlyArray<string>,
  earlier?: History,
): Effect.fn.Return<History, GitError, Objects> {
  const objects = yield* Objects
  const read = Effect.fnUntraced(function* (renames: Renames) {
    const known = new Map(earlier?.renames === renames ? earlier.commits.map((commit) => [commit.id, commit]) : [])
    const unknown = ids.filter((id) => !known.has(id))
    for (const commit of yield* objects.commits(scope, unknown, renames)) known.set(commit.id, commit)
    return { renames, commits: ids.flatMap((id) => known.get(id) ?? []) }
  })
  return yield* read(earlier?.renames ?? "edited").pipe(
    Effect.catchIf(isRefusal, () => read("exact")),
    Effect.catchIf(isRefusal, (refusal) =>
      Effect.flatMap(objects.isPartial(scope), (isPartial) => (isPartial ? Effect.succeed(NO_HISTORY) : refusal)),
    ),
  )
})

/** The first-parent line, oldest first. A shallow clone's oldest commit only seems to add every file, so it is dropped. */
export const lineOf = Effect.fnUntraced(function* (scope: Scope, commit: string, most: number, isShallow: boolean) {
  const objects = yield* Objects
  const ids = yield* objects.line(scope, commit, most + 1)
  return isShallow || ids.length > most ? ids.slice(1) : ids
})

export const build = Effect.fn("Indexer.build")(function* (
  scope: Scope,
  commit: string,
  isShallow: boolean,
  earlier: Snapshot.Snapshot | undefined,
): Effect.fn.Return<Uint8Array, GitError, Objects> {
  const sources = earlier && { ...earlier.sources(), names: earlier.names() }
  const [{ names, ...files }, history] = yield* Effect.all(
    [
      readNames(scope, commit, sources),
      Effect.flatMap(lineOf(scope, commit, WINDOW, isShallow), (ids) => readHistory(scope, ids, sources)),
    ],
    { concurrency: 2 },
  )
  return Snapshot.encode(names, { ...files, ...history }, isShallow)
})
