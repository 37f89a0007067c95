/** What the agent did during a turn, in every checkout that the turn reached, as a Change. */
import * as Path from "node:path"
import * as Effect from "effect/Effect"
import * as Location from "../../domain/artifact/Location.ts"
import * as FileStatus from "../../domain/change/Status.ts"
import * as Key from "../../domain/Key.ts"
import type { EarlierLines } from "../../domain/turn/Attribution.ts"
import { type Baseline, fingerprintOf, type Observation } from "../conversation/Baseline.ts"
import * as OwnWork from "../conversation/OwnWork.ts"
import type { Git, GitError } from "../git/Git.ts"
import { type Commit, Repository, WORKING_TREE } from "../git/Repository.ts"
import { Disk } from "../system/Disk.ts"
import type { Change } from "./Change.ts"
import * as Comparison from "./Comparison.ts"
import * as Coverage from "./Coverage.ts"

export interface WatchedCheckout {
  readonly before: Baseline
  readonly now: Observation
  /** The commit on which the conversation began there. */
  readonly start: Commit
}

export interface TurnChange extends Change {
  /** A file's hunks hold all that differs from its commit. This picks out the lines that this turn did not make. */
  readonly earlierLines: (path: string) => EarlierLines
}

/** Whether an artifact's uncommitted text is gone, and neither a stash nor a commit of this turn keeps it. */
const wasDiscarded = Effect.fnUntraced(function* (
  { now: { checkout, stashes } }: WatchedCheckout,
  lines: ReadonlyArray<OwnWork.OwnLine>,
  { name, text }: Baseline["artifacts"][number],
) {
  const disk = yield* Disk
  const repository = yield* Repository
  const isSame = (other: string | undefined): boolean =>
    other !== undefined && fingerprintOf(Buffer.from(other)) === fingerprintOf(Buffer.from(text))
  if (lines[0]?.differing.has(name) || isSame(yield* Comparison.textAt(disk, Key.toHost(checkout, name)))) return false
  // A stash keeps untracked files in its third parent.
  for (const commit of [...lines.flatMap(({ tip }) => tip ?? []), ...stashes.flatMap((stash) => [stash, `${stash}^3`])])
    if (isSame(yield* repository.fileAt(checkout, commit, name))) return false
  return true
})

/** Whether a file, or the folder that it was deleted from, has been written to since a moment. */
const writtenSince = Effect.fnUntraced(function* (
  millis: number,
  path: string,
): Effect.fn.Return<boolean, never, Disk> {
  const disk = yield* Disk
  const entry = yield* disk.lstat(path)
  return entry === undefined ? yield* writtenSince(millis, Path.dirname(path)) : entry.changed >= millis
})

const inCheckout = Effect.fnUntraced(function* (watched: WatchedCheckout, began: number | undefined) {
  const disk = yield* Disk
  const repository = yield* Repository
  const { before, now, start } = watched
  const { checkout } = now
  const toPath = (name: string): string => Key.toHost(checkout, name)
  const lines = yield* OwnWork.since(before, now)
  const discarded = yield* Effect.filter(before.artifacts, (artifact) => wasDiscarded(watched, lines, artifact))

  const parts: Array<readonly [string, Comparison.Comparison]> = []
  const earlier: Array<ReadonlyArray<string>> = []
  for (const { base, tip, differing, own } of lines) {
    const sinceStart =
      base === start
        ? differing
        : tip === undefined
          ? (yield* repository.differenceFrom(checkout, start, now.status)).files
          : yield* repository.between(checkout, start, tip)
    // Putting a file back as the conversation found it needs no partner.
    const kept = new Set(own.filter((name) => sinceStart.has(name) || Location.isPossibleName(name)))
    const files = new Map([...differing].filter(([name]) => kept.has(name)))
    for (const { name } of tip === undefined ? discarded : [])
      files.set(name, FileStatus.of(true, (yield* disk.lstat(toPath(name))) !== undefined))
    for (const name of files.keys())
      if (began !== undefined && !(yield* writtenSince(began, toPath(name)))) files.delete(name)
    yield* Effect.logDebug(
      `${checkout}: ${files.size} of the ${differing.size} files that differ from ${base} are the agent's`,
    )
    parts.push([checkout, yield* Comparison.of(checkout, base, tip ?? WORKING_TREE, files)])
    earlier.push([...sinceStart.keys()].map(toPath))
  }
  return {
    parts,
    earlier: earlier.flat(),
    earlierLines: lines.flatMap((line) =>
      Array.from(line.earlierLines, ([name, isEarlier]) => [toPath(name), isEarlier] as const),
    ),
    base: lines[0]?.base,
    texts: before.artifacts.map(({ name, text }) => [toPath(name), text] as const),
  }
})

/** `began` is when the turn began, given only if its baselines are older than that: what was written before is the user's. */
export const change = Effect.fnUntraced(function* (
  checkouts: ReadonlyArray<WatchedCheckout>,
  began: number | undefined,
): Effect.fn.Return<TurnChange, GitError, Coverage.Services | Git> {
  const disk = yield* Disk
  const found = yield* Effect.forEach(checkouts, (watched) => inCheckout(watched, began))
  const { files, spans, hunks, read } = Comparison.join(found.flatMap(({ parts }) => parts))
  const earlier = found.flatMap((each) => each.earlier)
  const earlierLines = new Map(found.flatMap((each) => each.earlierLines))
  const artifactTexts = new Map(found.flatMap(({ texts }) => texts))
  const starts = new Map(checkouts.map(({ now, start }) => [now.checkout, start]))
  // Git lists a checkout inside another as one changed folder. A watched one speaks for its own files.
  const changed = [...earlier, ...files.map(({ path }) => path)].filter((path) => !starts.has(path))
  return {
    source: "turn",
    base: found.length === 1 ? found[0]?.base : undefined,
    files,
    // Work that was left on another branch is not in the files that the agent now sees.
    spans: spans.filter(({ after }) => after === WORKING_TREE),
    hunks,
    read: (path, side) =>
      side === "before" && artifactTexts.has(path) ? Effect.succeed(artifactTexts.get(path)) : read(path, side),
    exist: disk.areFiles,
    covered: yield* Coverage.from(changed, (checkout, names) =>
      Coverage.unlike(checkout, starts.has(checkout) ? starts.get(checkout) : "HEAD", names),
    ),
    earlier: () => Effect.succeed(earlier),
    earlierLines: (path) => earlierLines.get(path) ?? (() => false),
  }
})
