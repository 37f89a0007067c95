/** Tells what a turn did to a checkout from what the user had done before, and from what git brought in. */
import * as Path from "node:path"
import * as Effect from "effect/Effect"
import * as Location from "../../domain/artifact/Location.ts"
import * as Reflog from "../../domain/git/Reflog.ts"
import * as Key from "../../domain/Key.ts"
import { Git, type GitError } from "../git/Git.ts"
import { type Commit, type Difference, Repository } from "../git/Repository.ts"
import { Disk } from "../system/Disk.ts"
import type { Snapshot } from "./Conversation.ts"

export interface TurnChange {
  /** What the turn itself changed. */
  readonly names: ReadonlyArray<string>
  /** Everything that differs from the commit on which the conversation began, here or on a branch that the turn left. */
  readonly sinceStart: Difference
}

const MOST_BYTES_HASHED = 4 * 1024 * 1024
const UNFINISHED_OPERATIONS = ["MERGE_HEAD", "CHERRY_PICK_HEAD", "rebase-merge", "rebase-apply"]

export const fingerprint = Effect.fnUntraced(function* (
  checkout: string,
  name: string,
): Effect.fn.Return<string, never, Disk> {
  const disk = yield* Disk
  const path = Key.toHost(checkout, name)
  const entry = yield* disk.lstat(path)
  if (entry === undefined || entry.kind === "folder") return entry?.kind ?? "absent"
  if (entry.kind !== "file") return entry.stamp
  return yield* disk.readBytes(path, MOST_BYTES_HASHED).pipe(
    Effect.map((bytes) =>
      process.getBuiltinModule("node:crypto").createHash("sha1").update(bytes).digest("base64url").slice(0, 12),
    ),
    Effect.orElseSucceed(() => entry.stamp),
  )
})

const isMidOperation = Effect.fnUntraced(function* ({ checkout, takenAt }: Snapshot) {
  const disk = yield* Disk
  const marker = Key.toHost(checkout, ".git")
  const isFolder = (yield* disk.stat(marker))?.kind === "folder"
  const gitFolder = isFolder
    ? marker
    : (yield* (yield* Git).run(checkout, ["rev-parse", "--absolute-git-dir"])).replace(/\n$/, "")
  for (const name of UNFINISHED_OPERATIONS) if (yield* disk.lstat(Path.join(gitFolder, name))) return true
  // An abandoned squash leaves this behind for good, so only a new one counts.
  return ((yield* disk.lstat(Path.join(gitFolder, "SQUASH_MSG")))?.modified ?? 0) > takenAt
})

type Since = (base: Commit) => Effect.Effect<Difference, GitError>

/** What the user had stashed is still their work when the agent brings it back. */
const unstashed = Effect.fnUntraced(function* (
  { checkout, stashes }: Snapshot,
  own: ReadonlySet<string>,
  since: Since,
) {
  if (stashes.length === 0 || own.size === 0) return []
  const repository = yield* Repository
  const remaining = yield* repository.stashes(checkout)
  const names: Array<string> = []
  for (const stash of stashes.filter((each, index) => index === 0 || !remaining.includes(each))) {
    for (const name of yield* repository.between(checkout, `${stash}^`, stash)) {
      if (own.has(name) && !(remaining.includes(stash) && (yield* since(stash)).names.has(name))) names.push(name)
    }
  }
  return names
})

export const of = Effect.fnUntraced(function* (
  before: Snapshot,
): Effect.fn.Return<TurnChange, GitError, Disk | Git | Repository> {
  const repository = yield* Repository
  const { checkout, conversationStart } = before
  const [status, reflog] = yield* Effect.all([repository.status(checkout), repository.reflog(checkout)], {
    concurrency: 2,
  })
  const differences = new Map<Commit, Difference>()
  const since: Since = Effect.fnUntraced(function* (base) {
    const difference = differences.get(base) ?? (yield* repository.differenceFrom(checkout, base, status))
    differences.set(base, difference)
    return difference
  })
  const here = yield* since(conversationStart)
  // Half of a merge or rebase is nobody's change yet.
  if (yield* isMidOperation(before)) return { names: [], sinceStart: here }

  // A reset or a reworded commit makes old work look new, but leaves its files as the turn found them.
  const sinceTurn = (yield* since(before.head)).names
  const own = new Set([...(yield* since(status.head)).names].filter((name) => sinceTurn.has(name)))
  const sinceStart = new Set(here.names)
  const committed = new Set<string>()
  for (const { commits, leftAt } of Reflog.ownWork(before.head, reflog.slice(before.reflogLength))) {
    const from = commits[0]?.from
    const net = new Set(
      leftAt === undefined
        ? [...(yield* since(from)).names].filter((name) => sinceTurn.has(name))
        : yield* repository.between(checkout, from, leftAt),
    )
    if (leftAt !== undefined)
      for (const name of yield* repository.between(checkout, conversationStart, leftAt)) sinceStart.add(name)
    for (const commit of commits) {
      for (const name of yield* repository.between(checkout, commit.from, commit.to))
        if (net.has(name)) committed.add(name)
    }
  }
  for (const name of committed) own.add(name)
  for (const name of yield* unstashed(before, own, since)) own.delete(name)

  // Where git merged something into a file that the user had changed, its new content proves nothing about the agent.
  const moved = new Set(before.dirty.length === 0 ? [] : yield* repository.between(checkout, before.head, status.head))
  const artifacts = new Set(before.artifacts.map(({ name }) => name))
  for (const [name, print] of before.dirty) {
    if (!own.has(name) && !artifacts.has(name)) continue
    if ((moved.has(name) && !committed.has(name)) || print === (yield* fingerprint(checkout, name))) own.delete(name)
    else own.add(name)
  }
  // Putting a file back as the conversation found it needs no partner.
  const names = [...own].filter((name) => sinceStart.has(name) || artifacts.has(name) || Location.isPossibleName(name))
  return { names, sinceStart: { ...here, names: sinceStart } }
})
