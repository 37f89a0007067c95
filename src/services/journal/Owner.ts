/** Finds the repository whose journal a path belongs in, without starting git. */
import * as Path from "node:path"
import * as Effect from "effect/Effect"
import * as Location from "../../domain/artifact/Location.ts"
import * as Hash from "../../domain/Hash.ts"
import * as CommonFolder from "../git/CommonFolder.ts"
import { Disk, orAbsent } from "../system/Disk.ts"
import type { DiskError } from "../system/DiskError.ts"

export interface JournalOwner {
  /** The top of the worktree; outside git, the folder that holds `.agents`. */
  readonly checkout: string
  /** The name of the journal's folder, which is the same for all worktrees of one repository. */
  readonly journal: string
}

const nearestWith = Effect.fnUntraced(function* (name: string, from: string) {
  const disk = yield* Disk
  for (let folder = from; ; folder = Path.dirname(folder)) {
    if ((yield* disk.stat(Path.join(folder, name))) !== undefined) return folder
    if (Path.dirname(folder) === folder) return undefined
  }
})

/** Returns undefined for a folder that is neither in a git checkout nor under an `.agents` folder. */
export const find = Effect.fnUntraced(function* (
  folder: string,
): Effect.fn.Return<JournalOwner | undefined, DiskError, Disk> {
  const disk = yield* Disk
  const real = (yield* orAbsent(disk.realPath(folder))) ?? folder
  const inGit = yield* nearestWith(".git", real)
  const checkout = inGit ?? (yield* nearestWith(Location.FOLDER, real))
  if (checkout === undefined) return undefined
  const shared = inGit === undefined ? checkout : yield* CommonFolder.find(checkout)
  const home = Path.basename(shared) === ".git" ? Path.dirname(shared) : shared
  const label = Path.basename(home).replace(/[^\w-]/g, "_")
  return { checkout, journal: `${label.slice(0, 40)}.${Hash.toName(home)}` }
})
