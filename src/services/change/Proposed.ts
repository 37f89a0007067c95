/** An edit that has not landed yet, as a Change. */
import * as Effect from "effect/Effect"
import * as Diff from "../../domain/change/Diff.ts"
import type { Hunk } from "../../domain/change/Hunk.ts"
import { applyTo, mayChangeAnything, type ProposedEdit } from "../../domain/change/ProposedEdit.ts"
import * as Substance from "../../domain/change/Substance.ts"
import * as Key from "../../domain/Key.ts"
import type { Since } from "../../domain/verdict/Verdict.ts"
import type { GitError } from "../git/GitError.ts"
import { Repository } from "../git/Repository.ts"
import type { BaseCommit } from "../git/Sides.ts"
import { Disk } from "../system/Disk.ts"
import * as Log from "../system/Log.ts"
import { Rulebook, realPaths } from "../workspace/Rulebook.ts"
import { type Change, type ChangedFile, pathsOf } from "./Change.ts"
import * as Coverage from "./Coverage.ts"
import * as Existence from "./Existence.ts"
import * as WorkingFiles from "./WorkingFiles.ts"

/** Where the work that an edit belongs to began. */
export interface StartingPoint {
  /** The commit on which the conversation began in a checkout. For any other `since`, the one on which the turn did. */
  readonly commitIn: (checkout: string, since: Since) => Effect.Effect<BaseCommit, GitError>
  /** True only if the file is known, without asking git, to be as the conversation found it. */
  readonly isUntouched: (checkout: string, name: string) => Effect.Effect<boolean>
}

const destinationOf = (edit: ProposedEdit): string => (edit._tag === "Patch" ? edit.movesTo : undefined) ?? edit.path

export const change = Effect.fnUntraced(function* (
  cwd: string,
  proposed: ReadonlyArray<ProposedEdit>,
  origin: StartingPoint,
): Effect.fn.Return<Change, never, Coverage.CoverageServices> {
  const disk = yield* Disk
  const repository = yield* Repository
  const rulebook = yield* Rulebook
  const withServices = Effect.provideContext(yield* Effect.context<Coverage.CoverageServices>())
  const given = proposed
    .filter(mayChangeAnything)
    .map((edit) => ({ edit, from: Key.resolve(cwd, edit.path), to: Key.resolve(cwd, destinationOf(edit)) }))
  const real = yield* realPaths(given.flatMap(({ from, to }) => (from === to ? from : [from, to])))

  const texts = new Map<string, string | undefined>()
  const onDisk = Effect.fnUntraced(function* (path: string) {
    if (!texts.has(path)) texts.set(path, yield* withServices(WorkingFiles.textAt(path)))
    return texts.get(path)
  })
  const rewritesOnlyWhiteSpace = (path: string, content: string): Effect.Effect<boolean> =>
    onDisk(path).pipe(
      Effect.map((text) => text !== undefined && Substance.differOnlyInWhiteSpace(text, content)),
      Effect.catchTag("DiskError", Log.noting("a file that is to be replaced", false)),
    )

  const edits = new Map<string, ChangedFile & { readonly edit: ProposedEdit }>()
  for (const { edit, from, to } of given) {
    const path = real(to)
    if (from !== to) edits.set(path, { path, status: "renamed", from: real(from), edit })
    else if (edit._tag === "Delete") edits.set(path, { path, status: "deleted", edit })
    else if (edit._tag === "Patch") edits.set(path, { path, status: "modified", edit })
    else if ((yield* disk.lstat(path)) === undefined) edits.set(path, { path, status: "added", edit })
    else if (edit._tag !== "Write" || !(yield* rewritesOnlyWhiteSpace(path, edit.content)))
      edits.set(path, { path, status: "modified", edit })
  }
  const files = [...edits.values()]

  const read: Change["read"] = (path, side) => {
    const file = edits.get(path)
    const before = file?.status === "added" ? Effect.undefined : onDisk(file?.from ?? path)
    return side === "before" || file === undefined ? before : Effect.map(before, (text) => applyTo(text, file.edit))
  }

  const diffs = new Map<string, ReadonlyArray<Hunk>>()
  const hunks: Change["hunks"] = Effect.fnUntraced(function* (path) {
    const file = edits.get(path)
    if (file === undefined || file.edit._tag === "Unspecified") return undefined
    const before = yield* read(path, "before")
    if (!diffs.has(path)) diffs.set(path, Diff.between(before ?? "", applyTo(before, file.edit) ?? ""))
    return diffs.get(path)
  })

  const earlier: Change["earlier"] = Effect.fnUntraced(function* (folders, since) {
    const changed: Array<string> = []
    const places = yield* Effect.forEach(files, ({ path }) => rulebook.resolve(path))
    for (const checkout of new Set(places.flatMap(({ place }) => place.checkout ?? []))) {
      const names = folders.flatMap((folder) => Key.fromHost(checkout, folder) ?? [])
      const only = names.length === folders.length ? names : undefined
      const commit = yield* origin.commitIn(checkout, since)
      const difference = yield* repository.differenceFrom(checkout, commit, yield* repository.status(checkout, only))
      const isWanted = (name: string): boolean =>
        folders.some((folder) => Key.isWithin(folder, Key.toHost(checkout, name)))
      // An edit of white space alone does not count, so the edited files in these folders are compared more closely.
      const needsComparing = (name: string): boolean => difference.files.get(name) === "modified" && isWanted(name)
      const edited = [...difference.files.keys()].filter(needsComparing)
      const others = [...difference.files.keys()].filter((name) => !needsComparing(name))
      const substantial =
        edited.length === 0 ? [] : yield* withServices(Coverage.changedSince(checkout, commit, edited))
      for (const name of [...others, ...substantial]) changed.push(Key.toHost(checkout, name))
    }
    return changed
  })

  const covered = yield* Coverage.make(
    pathsOf({ files }),
    Effect.fnUntraced(function* (checkout, names, since) {
      const mayDiffer = (name: string): Effect.Effect<boolean> =>
        Effect.map(origin.isUntouched(checkout, name), (isUntouched) => !isUntouched)
      const unsure = names.length > Coverage.MOST_EXAMINED ? names : yield* Effect.filter(names, mayDiffer)
      return unsure.length === 0
        ? []
        : yield* Coverage.changedSince(checkout, yield* origin.commitIn(checkout, since), unsure)
    }),
  )
  // An edit of white space alone has been left out of the files already.
  const isCosmetic = (): Effect.Effect<boolean> => Effect.succeed(false)
  const exist = yield* Existence.inWorkingTree
  return { source: "edit", files, spans: [], hunks, read, isCosmetic, exist, covered, earlier }
})
