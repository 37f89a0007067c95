/** Finds the partners that are covered. They need no edit, since the same work has changed them already or git ignores them. */
import * as Effect from "effect/Effect"
import * as Substance from "../../domain/change/Substance.ts"
import * as Porcelain from "../../domain/git/Porcelain.ts"
import * as Key from "../../domain/Key.ts"
import * as Limits from "../../domain/Limits.ts"
import * as MultiMap from "../../domain/MultiMap.ts"
import type { Since } from "../../domain/verdict/Verdict.ts"
import { type GitError, lacksCheckout } from "../git/GitError.ts"
import { Repository } from "../git/Repository.ts"
import type { BaseCommit } from "../git/Sides.ts"
import { Disk } from "../system/Disk.ts"
import * as Log from "../system/Log.ts"
import { placesOf, type Rulebook } from "../workspace/Rulebook.ts"
import type { Change, ReadError } from "./Change.ts"
import * as WorkingFiles from "./WorkingFiles.ts"

export type CoverageServices = Disk | Repository | Rulebook

/** Picks, from some files of one checkout, those that need no edit. */
export type Picker = (
  checkout: string,
  names: ReadonlyArray<string>,
  since: Since,
) => Effect.Effect<ReadonlyArray<string>, ReadError, CoverageServices>

/** Up to this many partners have their content compared. For more, git's status is trusted, which is far quicker. */
export const MOST_EXAMINED = 50

/** Picks the files that git ignores. It cannot show a change to one, so a deny that demanded one could never be met. */
export const ignored = (
  checkout: string,
  names: ReadonlyArray<string>,
): Effect.Effect<ReadonlyArray<string>, GitError, Repository> =>
  Repository.use(({ ignoredAmong }) => ignoredAmong(checkout, names))

const changedByStatus = Effect.fnUntraced(function* (checkout: string, commit: string, names: ReadonlyArray<string>) {
  const repository = yield* Repository
  const status = yield* repository.status(checkout, names)
  const { files, ignored } = yield* repository.differenceFrom(
    checkout,
    commit === "HEAD" ? status.head : commit,
    status,
  )
  return names.filter((name) => files.has(name) || Porcelain.covers(ignored, name))
})

/**
 * Picks the working files that differ from a commit in more than white space, or that are new or ignored. It compares
 * the content itself, so a new mode is no change, and an edit counts even if the file is marked `assume-unchanged`.
 * Git's status decides for a file that one side lacks, or that is too large to compare.
 */
export const changedSince = Effect.fnUntraced(function* (
  checkout: string,
  commit: BaseCommit,
  names: ReadonlyArray<string>,
): Effect.fn.Return<ReadonlyArray<string>, ReadError, Disk | Repository> {
  if (commit === undefined) return names
  if (names.length > MOST_EXAMINED) return yield* changedByStatus(checkout, commit, names)
  const disk = yield* Disk
  const repository = yield* Repository
  const stored = yield* Effect.catchIf(
    repository.filesAt(checkout, commit, names),
    ({ reason }) => reason._tag === "Flooded",
    Log.noting("the partners' stored content", []),
  )
  const differing: Array<string> = []
  const unread: Array<string> = []
  for (const [index, name] of names.entries()) {
    const before = stored[index]
    const path = Key.toHost(checkout, name)
    const isComparable = before !== undefined && ((yield* disk.stat(path))?.size ?? 0) <= Limits.judgedFileBytes
    const now = isComparable ? yield* WorkingFiles.bytesAt(path) : undefined
    if (before === undefined || now === undefined) unread.push(name)
    else if (!Substance.bytesDifferOnlyInWhiteSpace(before, now)) differing.push(name)
  }
  // A file that git converts never equals what is stored for it, so only git can tell.
  const converted = differing.length === 0 ? new Set<string>() : yield* repository.convertedAmong(checkout, differing)
  const doubtful = [...unread, ...converted]
  return [
    ...differing.filter((name) => !converted.has(name)),
    ...(doubtful.length === 0 ? [] : yield* changedByStatus(checkout, commit, doubtful)),
  ]
})

/** Returns the paths by which git may know a partner. A link has two: it changes if it or its target is edited. */
const namesFor = Effect.fnUntraced(function* (path: string): Effect.fn.Return<ReadonlyArray<string>, never, Disk> {
  const disk = yield* Disk
  const real = yield* Effect.catchTag(disk.realPath(path), "DiskError", Log.noting("a partner's real path", path))
  return real !== path && (yield* disk.lstat(path))?.kind === "link" ? [path, real] : [real]
})

/**
 * Makes the `covered` function of a Change. A partner is covered if it links to one of the `changed` paths, or lies
 * inside one, since git names a changed submodule and not the files in it. `pick` is asked about the other partners.
 */
export const make = (
  changed: ReadonlyArray<string>,
  pick: Picker,
): Effect.Effect<Change["covered"], never, CoverageServices> =>
  Effect.map(Effect.context<CoverageServices>(), (services) =>
    Effect.fnUntraced(function* (partners: ReadonlyArray<string>, since: Since) {
      const known = new Set(changed)
      const aliases =
        partners.length > MOST_EXAMINED ? partners.map((path) => [path]) : yield* Effect.forEach(partners, namesFor)
      const isKnown = aliases.map((paths, index) =>
        paths.some((path) => Porcelain.covers(known, path === partners[index] ? Key.folderOf(path) : path)),
      )
      const open = aliases.filter((_, index) => !isKnown[index]).flat()
      const places = yield* placesOf(open)
      const picked = new Set<string>()
      for (const [checkout, paths] of MultiMap.groupBy(open, (path) => places.get(Key.folderOf(path))?.checkout)) {
        if (checkout === undefined) continue
        const names = yield* pick(
          checkout,
          paths.map((path) => Key.relativeTo(checkout, path)),
          since,
        ).pipe(
          Effect.catchIf((error) => error._tag === "GitError" && lacksCheckout(error), Log.noting("a checkout", [])),
        )
        for (const name of names) picked.add(Key.toHost(checkout, name))
      }
      return new Set(partners.filter((_, index) => isKnown[index] || aliases[index]?.some((path) => picked.has(path))))
    }, Effect.provideContext(services)),
  )
