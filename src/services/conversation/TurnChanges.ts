/** Tells what a turn did to a checkout from what the user had done before, and from what git brought in. */
import * as Path from "node:path"
import * as Effect from "effect/Effect"
import * as Location from "../../domain/artifact/Location.ts"
import * as Reflog from "../../domain/git/Reflog.ts"
import * as Key from "../../domain/Key.ts"
import { Git, type GitError } from "../git/Git.ts"
import { type Commit, type Difference, Repository } from "../git/Repository.ts"
import { Disk } from "../system/Disk.ts"
import * as Carried from "./Carried.ts"
import type { Snapshot } from "./Conversation.ts"
import { fingerprint } from "./Fingerprint.ts"

export interface TurnChange {
  /** What the turn itself changed. */
  readonly names: ReadonlyArray<string>
  /** Everything that differs from the commit on which the conversation began, here or on a branch that the turn left. */
  readonly sinceStart: Difference
}

const UNFINISHED_OPERATIONS = ["MERGE_HEAD", "CHERRY_PICK_HEAD", "rebase-merge", "rebase-apply"]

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

export const of = Effect.fnUntraced(function* (
  before: Snapshot,
): Effect.fn.Return<TurnChange, GitError, Disk | Git | Repository> {
  const repository = yield* Repository
  const { checkout, conversationStart } = before
  const [status, reflog] = yield* Effect.all([repository.status(checkout), repository.reflog(checkout)], {
    concurrency: 2,
  })
  const differences = new Map<Commit, Difference>()
  const since = Effect.fnUntraced(function* (base: Commit) {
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
  const moves = reflog.slice(before.reflogLength)
  const stretches = Reflog.ownWork(before.head, moves)
  for (const { commits, leftAt } of stretches) {
    const from = commits[0]?.from
    const net = new Set(
      leftAt === undefined
        ? [...(yield* since(from)).names].filter((name) => sinceTurn.has(name))
        : yield* repository.between(checkout, from, leftAt),
    )
    if (leftAt !== undefined)
      for (const name of yield* repository.between(checkout, conversationStart, leftAt)) sinceStart.add(name)
    for (const commit of commits) {
      for (const name of yield* repository.between(checkout, commit.from, commit.to)) if (net.has(name)) own.add(name)
    }
  }
  // A stash that did not apply cleanly leaves no other mark of being unfinished.
  for (const { name, isConflicted } of status.entries) if (isConflicted) own.delete(name)

  const artifacts = new Set(before.artifacts.map(({ name }) => name))
  for (const [name, print] of before.dirty) {
    if (!own.has(name) && !artifacts.has(name)) continue
    if (print === (yield* fingerprint(checkout, name))) own.delete(name)
    else own.add(name)
  }
  const commits = stretches.flatMap((stretch) => stretch.commits)
  const familiar = new Set([before.head, ...commits.map(({ to }) => to)])
  const hasMoved =
    status.head !== (commits.at(-1)?.to ?? before.head) || moves.some(({ commit }) => !familiar.has(commit))
  const course = { head: status.head, commits, hasMoved }
  for (const name of yield* Carried.among(before, course, [...own])) own.delete(name)
  // Putting a file back as the conversation found it needs no partner.
  const names = [...own].filter((name) => sinceStart.has(name) || artifacts.has(name) || Location.isPossibleName(name))
  return { names, sinceStart: { ...here, names: sinceStart } }
})
