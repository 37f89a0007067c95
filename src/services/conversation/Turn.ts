/** What the agent did during a turn, in every checkout that the turn reached, as a Change. */

import * as Effect from "effect/Effect"
import * as Location from "../../domain/artifact/Location.ts"
import * as FileStatus from "../../domain/change/Status.ts"
import * as Key from "../../domain/Key.ts"
import type { Since } from "../../domain/verdict/Verdict.ts"
import { type Change, type EarlierWork, pathsOf, type ReadError } from "../change/Change.ts"
import * as Comparison from "../change/Comparison.ts"
import * as Coverage from "../change/Coverage.ts"
import * as Existence from "../change/Existence.ts"
import * as WorkingFiles from "../change/WorkingFiles.ts"
import type { Git } from "../git/Git.ts"
import { type Commit, Repository, WORKING_TREE } from "../git/Repository.ts"
import { Disk } from "../system/Disk.ts"
import { wasWrittenSince } from "./Arrival.ts"
import { type Baseline, fingerprintOf, type Observation } from "./Baseline.ts"
import * as OwnWork from "./OwnWork.ts"

export interface WatchedCheckout {
  readonly before: Baseline
  readonly now: Observation
  /** The commit on which the conversation began there. */
  readonly start: Commit
}

export interface TurnChange extends Change {
  readonly earlierWork: EarlierWork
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
  if (lines[0]?.differing.has(name) || isSame(yield* WorkingFiles.textAt(disk, Key.toHost(checkout, name))))
    return false
  // A stash keeps untracked files in its third parent.
  for (const commit of [...lines.flatMap(({ tip }) => tip ?? []), ...stashes.flatMap((stash) => [stash, `${stash}^3`])])
    if (isSame(yield* repository.fileAt(checkout, commit, name))) return false
  return true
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
  const sinceConversation: Array<string> = []
  const onOtherBranches: Array<string> = []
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
      files.set(name, FileStatus.fromExistence(true, (yield* disk.lstat(toPath(name))) !== undefined))
    for (const name of files.keys())
      if (began !== undefined && !(yield* wasWrittenSince(began, toPath(name)))) files.delete(name)
    yield* Effect.logDebug(
      `${checkout}: ${files.size} of the ${differing.size} files that differ from ${base} are the agent's`,
    )
    const comparison = yield* Comparison.of(checkout, base, tip ?? WORKING_TREE, files)
    const spans = comparison.spans.map((span) => ({ ...span, skipsUntracked: now.skipsUntracked }))
    parts.push([checkout, { ...comparison, spans }])
    for (const name of sinceStart.keys()) sinceConversation.push(toPath(name))
    for (const name of tip === undefined ? [] : sinceStart.keys()) onOtherBranches.push(toPath(name))
  }
  return {
    checkout,
    parts,
    sinceConversation,
    sinceLastCommit: lines.flatMap(({ differing }) => Array.from(differing.keys(), toPath)),
    onOtherBranches,
    dirtyBefore: before.dirty.map(({ name }) => toPath(name)),
    earlierLines: lines.flatMap((line) =>
      Array.from(line.earlierLines, ([name, isEarlier]) => [toPath(name), isEarlier] as const),
    ),
    base: lines[0]?.base,
    texts: before.artifacts.map(({ name, text }) => [toPath(name), text] as const),
  }
})

/** For a turn with no prompt, pass its start as `began`. Files last written before then are the user's edits, and are ignored. */
export const change = Effect.fnUntraced(function* (
  checkouts: ReadonlyArray<WatchedCheckout>,
  began: number | undefined,
): Effect.fn.Return<TurnChange, ReadError, Coverage.Services | Git> {
  const found = yield* Effect.forEach(checkouts, (watched) => inCheckout(watched, began))
  const comparison = Comparison.join(found.flatMap(({ parts }) => parts))
  const earlierLines = new Map(found.flatMap((each) => each.earlierLines))
  const artifactTexts = new Map(found.flatMap(({ texts }) => texts))
  const starts = new Map(checkouts.map(({ now, start }) => [now.checkout, start]))
  const bases = new Map(found.map(({ checkout, base }) => [checkout, base]))
  const onOtherBranches = new Set(found.flatMap((each) => each.onOtherBranches))
  const earlier: Readonly<Record<Since, ReadonlyArray<string>>> = {
    conversation: found.flatMap(({ sinceConversation }) => sinceConversation),
    "last commit": found.flatMap(({ sinceLastCommit }) => sinceLastCommit),
    "this change": [],
  }

  const needNoEdit: Coverage.Picker = Effect.fnUntraced(function* (checkout, names, since) {
    const commits = since === "conversation" ? starts : bases
    if (!commits.has(checkout)) return yield* Coverage.unlike(checkout, "HEAD", names)
    if (since === "this change") return yield* Coverage.ignored(checkout, names)
    const elsewhere = names.filter(
      (name) => since === "conversation" && onOtherBranches.has(Key.toHost(checkout, name)),
    )
    return [...elsewhere, ...(yield* Coverage.unlike(checkout, commits.get(checkout), names))]
  })
  // Git lists a checkout inside another as one changed folder. A watched one speaks for its own files.
  const changed = [...earlier.conversation, ...pathsOf(comparison)].filter((path) => !starts.has(path))
  return {
    ...comparison,
    source: "turn",
    base: found.length === 1 ? found[0]?.base : undefined,
    earlierWork: {
      paths: new Set(found.flatMap(({ dirtyBefore }) => dirtyBefore)),
      linesIn: (path) => earlierLines.get(path) ?? (() => false),
    },
    read: (path, side) =>
      side === "before" && artifactTexts.has(path)
        ? Effect.succeed(artifactTexts.get(path))
        : comparison.read(path, side),
    exist: yield* Existence.inWorkingTree,
    covered: yield* Coverage.from(changed, needNoEdit),
    earlier: (_folders, since) => Effect.succeed(earlier[since]),
  }
})
