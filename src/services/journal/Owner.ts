/** Finds the repository whose journal a path belongs in, without starting git. */
import * as Path from "node:path"
import * as Effect from "effect/Effect"
import * as Hash from "effect/Hash"
import * as Location from "../../domain/artifact/Location.ts"
import { type Disk, type DiskError, orAbsent } from "../system/Disk.ts"

export interface Owner {
  /** The top of the worktree; outside git, the folder that holds `.agents`. */
  readonly checkout: string
  /** A folder name, the same for all worktrees of one repository. */
  readonly journal: string
}

const nearestWith = Effect.fnUntraced(function* (disk: Disk["Service"], name: string, from: string) {
  for (let folder = from; ; folder = Path.dirname(folder)) {
    const entry = yield* disk.stat(Path.join(folder, name))
    if (entry !== undefined) return { folder, isFile: entry.kind === "file" }
    if (Path.dirname(folder) === folder) return undefined
  }
})

/** A `.git` file names the checkout's own git folder. In a linked worktree, `commondir` there names the shared one. */
const sharedGitFolder = Effect.fnUntraced(function* (disk: Disk["Service"], checkout: string) {
  const pointer = yield* disk.readText(Path.join(checkout, ".git"))
  const own = Path.resolve(checkout, pointer.replace(/^gitdir:/, "").trim())
  const common = yield* orAbsent(disk.readText(Path.join(own, "commondir")))
  return Path.resolve(own, common?.trim() ?? ".")
})

/** Undefined for a folder that neither git nor an artifact covers. */
export const of = Effect.fnUntraced(function* (
  disk: Disk["Service"],
  folder: string,
): Effect.fn.Return<Owner | undefined, DiskError> {
  const real = (yield* orAbsent(disk.realPath(folder))) ?? folder
  const git = yield* nearestWith(disk, ".git", real)
  const checkout = (git ?? (yield* nearestWith(disk, Location.FOLDER, real)))?.folder
  if (checkout === undefined) return undefined
  const shared = git?.isFile ? yield* disk.realPath(yield* sharedGitFolder(disk, checkout)) : checkout
  const home = Path.basename(shared) === ".git" ? Path.dirname(shared) : shared
  const label = Path.basename(home).replace(/[^\w-]/g, "_")
  return { checkout, journal: `${label.slice(0, 40)}.${(Hash.string(home) >>> 0).toString(36)}` }
})
