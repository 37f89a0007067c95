/** Gathers the agent's work in one checkout, in the forms that a turn's `Change` is made from. */
import * as Effect from "effect/Effect"
import * as Location from "../../domain/artifact/Location.ts"
import * as FileStatus from "../../domain/change/Status.ts"
import * as Key from "../../domain/Key.ts"
import type { EarlierLines } from "../../domain/turn/Attribution.ts"
import type { ReadError } from "../change/Change.ts"
import * as Comparison from "../change/Comparison.ts"
import * as WorkingFiles from "../change/WorkingFiles.ts"
import type { Git } from "../git/Git.ts"
import { Repository } from "../git/Repository.ts"
import { type BaseCommit, WORKING_TREE } from "../git/Sides.ts"
import { Disk } from "../system/Disk.ts"
import { wasWrittenSince } from "./Arrival.ts"
import type { Baseline } from "./Baseline.ts"
import * as Fingerprint from "./Fingerprint.ts"
import type { Observation } from "./Observation.ts"
import * as OwnWork from "./OwnWork.ts"

export interface WatchedCheckout {
  readonly before: Baseline
  readonly now: Observation
  /** The commit on which the conversation began there. */
  readonly start: BaseCommit
}

/** One line of work: the working tree, or a branch that the turn committed to and left. All paths are absolute. */
export interface CheckoutWork {
  readonly checkout: string
  readonly isWorkingTree: boolean
  /** The newest commit under it that the turn did not make. */
  readonly base: BaseCommit
  /** The agent's own changes. */
  readonly comparison: Comparison.Comparison
  /** Every file that differs from the start of the conversation, whoever changed it. */
  readonly sinceConversation: ReadonlyArray<string>
  /** Every file that differs from `base`. */
  readonly sinceBase: ReadonlyArray<string>
  readonly earlierLines: ReadonlyMap<string, EarlierLines>
}

/** Whether the turn threw away an artifact's uncommitted text: no file, stash or commit of the turn keeps it. */
const wasDiscarded = Effect.fnUntraced(function* (
  { checkout, stashes }: Observation,
  lines: ReadonlyArray<OwnWork.AttributedWork>,
  { name, text }: Baseline["artifacts"][number],
) {
  const repository = yield* Repository
  const isSame = (other: string | undefined): boolean =>
    other !== undefined && Fingerprint.fromBytes(Buffer.from(other)) === Fingerprint.fromBytes(Buffer.from(text))
  if (lines[0]?.differing.has(name) || isSame(yield* WorkingFiles.textAt(Key.toHost(checkout, name)))) return false
  // A stash keeps untracked files in its third parent.
  for (const commit of [...lines.flatMap(({ tip }) => tip ?? []), ...stashes.flatMap((stash) => [stash, `${stash}^3`])])
    if (isSame(yield* repository.fileAt(checkout, commit, name))) return false
  return true
})

const namesChangedSinceStart = Effect.fnUntraced(function* (
  { now: { checkout, status }, start }: WatchedCheckout,
  { base, tip, differing }: OwnWork.AttributedWork,
) {
  const repository = yield* Repository
  if (base === start) return new Set(differing.keys())
  if (tip === undefined) return new Set((yield* repository.differenceFrom(checkout, start, status)).files.keys())
  return new Set((yield* repository.between(checkout, start, tip)).keys())
})

/**
 * Returns each line of work in the checkout, the working tree's first. For a turn with no prompt, pass its start as
 * `began`. Files last written before then are the user's edits, and are ignored.
 */
export const gather = Effect.fnUntraced(function* (
  watched: WatchedCheckout,
  began: number | undefined,
): Effect.fn.Return<ReadonlyArray<CheckoutWork>, ReadError, Disk | Git | Repository> {
  const disk = yield* Disk
  const { before, now } = watched
  const { checkout, status } = now
  const untracked = status.entries.filter(({ isUntracked }) => isUntracked).map(({ name }) => name)
  const toPath = (name: string): string => Key.toHost(checkout, name)
  const lines = yield* OwnWork.since(before, now)
  const discarded = yield* Effect.filter(before.artifacts, (artifact) => wasDiscarded(now, lines, artifact))

  const gathered: Array<CheckoutWork> = []
  for (const line of lines) {
    const { base, tip, differing, own, earlierLines } = line
    const sinceStart = yield* namesChangedSinceStart(watched, line)
    // Putting a file back as the conversation found it needs no partner.
    const judged = new Set(own.filter((name) => sinceStart.has(name) || Location.isPossibleName(name)))
    const files = new Map([...differing].filter(([name]) => judged.has(name)))
    for (const { name } of tip === undefined ? discarded : [])
      files.set(name, FileStatus.fromExistence(true, (yield* disk.lstat(toPath(name))) !== undefined))
    for (const name of files.keys())
      if (began !== undefined && !(yield* wasWrittenSince(began, toPath(name)))) files.delete(name)
    yield* Effect.logDebug(
      `${checkout}: ${files.size} of the ${differing.size} files that differ from ${base} are the agent's`,
    )
    const comparison = yield* Comparison.between(checkout, base, tip ?? WORKING_TREE, files)
    gathered.push({
      checkout,
      isWorkingTree: tip === undefined,
      base,
      comparison: { ...comparison, spans: comparison.spans.map((span) => ({ ...span, untracked })) },
      sinceConversation: Array.from(sinceStart, toPath),
      sinceBase: Array.from(differing.keys(), toPath),
      earlierLines: new Map(Array.from(earlierLines, ([name, isEarlier]) => [toPath(name), isEarlier])),
    })
  }
  return gathered
})
