/** Finds the git folder that all worktrees of a repository share, without starting git. */
import * as Path from "node:path"
import * as Effect from "effect/Effect"
import { Disk, orAbsent } from "../system/Disk.ts"
import type { DiskError } from "../system/DiskError.ts"

const MOST_LINK_BYTES = 8 * 1024

/** The path that one of git's one-line files names. */
const linkIn = Effect.fnUntraced(function* (file: string): Effect.fn.Return<string | undefined, DiskError, Disk> {
  const disk = yield* Disk
  const text = yield* orAbsent(disk.readText(file, MOST_LINK_BYTES))
  return text && Path.resolve(Path.dirname(file), text.replace(/^gitdir: /, "").trimEnd())
})

/** A `.git` file names the checkout's own git folder. In a linked worktree, `commondir` there names the shared one. */
export const find = Effect.fnUntraced(function* (checkout: string): Effect.fn.Return<string, DiskError, Disk> {
  const disk = yield* Disk
  const dotGit = Path.join(checkout, ".git")
  const own = (yield* disk.stat(dotGit))?.kind === "file" ? yield* linkIn(dotGit) : undefined
  return yield* disk.realPath(own ? ((yield* linkIn(Path.join(own, "commondir"))) ?? own) : dotGit)
})
