/**
 * Points out named paths that match no file. A mistyped path has no rules, so it would otherwise pass without a word.
 */

import * as Effect from "effect/Effect"
import * as Key from "../../domain/Key.ts"
import * as Nearest from "../../domain/Nearest.ts"
import { foldersAbove } from "../../domain/paths/Parts.ts"
import * as Text from "../../domain/Text.ts"
import type { Verdict } from "../../domain/verdict/Verdict.ts"
import type { Change } from "../change/Change.ts"
import { Repository } from "../git/Repository.ts"
import { Disk } from "../system/Disk.ts"
import * as Log from "../system/Log.ts"
import { Rulebook } from "../workspace/Rulebook.ts"
import { deletedPaths, sentenceNaming } from "./PathNotes.ts"

type Services = Disk | Repository | Rulebook

const MOST_SUGGESTIONS = 3

/** Returns the file or folder that `path` most likely means, among those of the checkout that it points into. */
export const nearest = Effect.fnUntraced(function* (
  path: string,
  kind: "file" | "folder" = "file",
): Effect.fn.Return<string | undefined, never, Services> {
  const repository = yield* Repository
  const rulebook = yield* Rulebook
  const { checkout } = (yield* rulebook.resolve(path)).place
  if (checkout === undefined) return undefined
  const listing = repository.files(checkout)
  const names = yield* Effect.catchTag(listing, "GitError", Log.noting("the names near a path", []))
  const name = Nearest.among(
    kind === "file" ? names : [...new Set(names.flatMap(foldersAbove))],
    Key.relativeTo(checkout, path),
  )
  return name && Key.toHost(checkout, name)
})

/** Returns notes on the listed paths that are folders, or that neither exist nor were deleted. */
export const notesOn = Effect.fnUntraced(function* (
  change: Change,
  { findings }: Verdict,
  base: string,
): Effect.fn.Return<ReadonlyArray<string>, never, Services> {
  const disk = yield* Disk
  const deleted = deletedPaths(change)
  const paths = findings.map(({ path }) => path).filter((path) => !deleted.has(path))
  const entries = yield* Effect.forEach(paths, disk.lstat)
  const absent = paths.filter((_, index) => entries[index] === undefined)
  const folders = paths.filter((_, index) => entries[index]?.kind === "folder")
  const shown = (path: string): string => Text.fileName(Key.relativeTo(base, path))
  const suggestions = yield* Effect.forEach(absent.slice(0, MOST_SUGGESTIONS), (path) =>
    Effect.map(nearest(path), (near) => (near ? `The nearest name to ${shown(path)} is ${shown(near)}.` : [])),
  )
  return [
    ...sentenceNaming("No such file, so taken as new or deleted", absent, base),
    ...suggestions.flat(),
    ...sentenceNaming("Folders are not judged, so name the files in them", folders, base),
  ]
})
