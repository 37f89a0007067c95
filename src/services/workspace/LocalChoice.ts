/**
 * The user's choice to mine one repository locally, which `wjson mine --local` makes. It is kept in the state folder,
 * since clearing the cache must lose nothing. All worktrees of a repository share it.
 */
import * as Path from "node:path"
import * as Effect from "effect/Effect"
import * as Hash from "../../domain/Hash.ts"
import { RepositoryCache } from "../cache/RepositoryCache.ts"
import * as CommonFolder from "../git/CommonFolder.ts"
import { Disk, orAbsent } from "../system/Disk.ts"
import type { DiskError } from "../system/DiskError.ts"
import * as Log from "../system/Log.ts"
import { Settings } from "../system/Settings.ts"

export interface LocalChoice {
  /** Undefined if `--budget` was never given. */
  readonly budgetPercent: number | undefined
}

export type ChoiceServices = Disk | RepositoryCache | Settings

/** The cache entry in which release 1941603 kept the choice. */
const RELEASED_ENTRY = ["request", "local"] as const

/** In both places, the text is the budget or nothing. A damaged one still counts as the choice. */
const parse = (text: string): LocalChoice => ({
  budgetPercent: /^\d+(\.\d+)?\s*$/.test(text) ? Number(text) : undefined,
})

const fileFor = Effect.fnUntraced(function* (checkout: string) {
  const settings = yield* Settings
  const repository = yield* CommonFolder.find(checkout)
  return Path.join(settings.stateFolder(), "local-mining", Hash.toName(repository))
})

export const write = Effect.fnUntraced(function* (
  checkout: string,
  { budgetPercent }: LocalChoice,
): Effect.fn.Return<void, DiskError, ChoiceServices> {
  const disk = yield* Disk
  yield* disk.write(yield* fileFor(checkout), `${budgetPercent ?? ""}\n`)
})

/**
 * Copies a choice of release 1941603 out of the cache. The entry stays, since an install of that release may read it.
 */
const adoptReleased = Effect.fnUntraced(function* (checkout: string) {
  const cache = yield* RepositoryCache
  const disk = yield* Disk
  if ((yield* disk.stat(yield* cache.fileFor(checkout, ...RELEASED_ENTRY))) === undefined) return undefined
  const choice = parse((yield* cache.read(checkout, ...RELEASED_ENTRY))?.toString() ?? "")
  yield* Effect.catchTag(write(checkout, choice), "DiskError", Log.noting("the choice of local mining", undefined))
  return choice
})

/** Undefined if the user has not made the choice. */
export const read = Effect.fnUntraced(function* (
  checkout: string,
): Effect.fn.Return<LocalChoice | undefined, never, ChoiceServices> {
  const disk = yield* Disk
  const text = yield* fileFor(checkout).pipe(
    Effect.flatMap((file) => orAbsent(disk.readText(file))),
    Effect.catchTag("DiskError", Log.noting("the choice of local mining", undefined)),
  )
  return text === undefined ? yield* adoptReleased(checkout) : parse(text)
})

export const remove = Effect.fnUntraced(function* (
  checkout: string,
): Effect.fn.Return<void, DiskError, ChoiceServices> {
  const cache = yield* RepositoryCache
  const disk = yield* Disk
  yield* disk.remove(yield* cache.fileFor(checkout, ...RELEASED_ENTRY))
  yield* disk.remove(yield* fileFor(checkout))
})
