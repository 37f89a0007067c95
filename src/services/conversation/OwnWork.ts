/** Finds the files of one checkout that the agent itself has changed. It asks git, and `Attribution` decides. */

import * as Effect from "effect/Effect"
import * as Diff from "../../domain/change/Diff.ts"
import type { Status } from "../../domain/change/Status.ts"
import * as Key from "../../domain/Key.ts"
import * as MultiMap from "../../domain/MultiMap.ts"
import * as Attribution from "../../domain/turn/Attribution.ts"
import * as Work from "../../domain/turn/Work.ts"
import type { ReadError } from "../change/Change.ts"
import { statusesOf } from "../change/Comparison.ts"
import * as WorkingFiles from "../change/WorkingFiles.ts"
import type { Git } from "../git/Git.ts"
import { Repository } from "../git/Repository.ts"
import { WORKING_TREE } from "../git/Sides.ts"
import { Disk } from "../system/Disk.ts"
import * as Log from "../system/Log.ts"
import type { Baseline } from "./Baseline.ts"
import * as Fingerprint from "./Fingerprint.ts"
import * as ForeignEdits from "./ForeignEdits.ts"
import * as NewCommits from "./NewCommits.ts"
import type { Observation } from "./Observation.ts"

/** One line of work, such as the working tree or a branch that the turn left behind, with the agent's part of it. */
export interface AttributedWork extends Work.LineOfWork {
  /** Every file that differs from the line's base. */
  readonly differing: ReadonlyMap<string, Status>
  /** Those of them that the agent changed. */
  readonly own: ReadonlyArray<string>
  /** For each of the agent's files, which of its changed lines were not made in this turn. */
  readonly earlierLines: ReadonlyMap<string, Attribution.EarlierLines>
}

/** Returns each named file's difference from the line's base. Git makes no patch for an untracked file, so we do. */
const differences = Effect.fnUntraced(function* (
  checkout: string,
  { base, tip }: Work.LineOfWork,
  files: ReadonlyMap<string, Status>,
  names: ReadonlyArray<string>,
) {
  const repository = yield* Repository
  const found = new Map<string, Attribution.Patch>()
  const patches = names.length === 0 ? [] : yield* repository.patches(checkout, base, tip ?? WORKING_TREE, names)
  for (const { name, hunks, ...blobs } of patches)
    found.set(name, { ...blobs, lines: hunks && Attribution.changedLines(hunks) })
  for (const name of names.filter((each) => !found.has(each) && tip === undefined && files.get(each) === "added")) {
    const text = yield* WorkingFiles.linedTextAt(Key.toHost(checkout, name))
    if (text !== undefined) found.set(name, { lines: Attribution.changedLines(Diff.between("", text)) })
  }
  return found
})

const fingerprintIn = Effect.fnUntraced(
  function* (checkout: string, { tip }: Work.LineOfWork, name: string) {
    const disk = yield* Disk
    const repository = yield* Repository
    const [bytes] =
      tip === undefined
        ? [yield* disk.readBytes(Key.toHost(checkout, name), Fingerprint.MOST_BYTES)]
        : yield* repository.filesAt(checkout, tip, [name])
    return bytes && Fingerprint.fromBytes(bytes)
  },
  Effect.catchTag(["DiskError", "GitError"], Log.noting("a file's content", undefined)),
)

/** Returns the user's uncommitted lines in files that the turn deleted. The agent may have moved them to any file. */
const linesThatMayHaveMoved = ({ dirty }: Baseline, files: ReadonlyMap<string, Status>): ReadonlyArray<number> =>
  dirty.flatMap(({ name, isNew, lines = [] }) =>
    (isNew ? !files.has(name) : files.get(name) === "deleted") ? lines : [],
  )

/** Returns the working files whose change cannot be judged: they are in conflict, or git may be wrong about them. */
const unclearFiles = Effect.fnUntraced(function* ({ checkout, status: { entries } }: Observation) {
  const repository = yield* Repository
  const conflicted = entries.filter(({ isConflicted }) => isConflicted).map(({ name }) => name)
  const unstaged = entries.filter(({ isUnstagedEdit }) => isUnstagedEdit).map(({ name }) => name)
  return [...conflicted, ...(yield* repository.probablyUnchanged(checkout, unstaged))]
})

/** Keeps the files that have changed since the baseline. One of which too little was recorded is left to the user. */
const changedSinceBaseline = Effect.fnUntraced(function* (
  { before, now }: ForeignEdits.TurnSpan,
  line: Work.LineOfWork,
  names: Iterable<string>,
) {
  const dirty = new Map(before.dirty.map((file) => [file.name, file]))
  const unclear = new Set(line.tip === undefined ? yield* unclearFiles(now) : [])
  return yield* Effect.filter(names, (name) => {
    const recorded = dirty.get(name)
    if (unclear.has(name)) return Effect.succeed(false)
    if (recorded === undefined) return Effect.succeed(true)
    if (recorded.fingerprint === undefined) return Effect.succeed(recorded.lines !== undefined)
    return Effect.map(fingerprintIn(now.checkout, line, name), (fingerprint) => fingerprint !== recorded.fingerprint)
  })
})

const attribute = Effect.fnUntraced(function* (
  span: ForeignEdits.TurnSpan,
  line: Work.LineOfWork,
  differing: ReadonlyMap<string, Status>,
): Effect.fn.Return<AttributedWork, ReadError, Disk | Git | Repository> {
  const { before, now } = span
  const changed = yield* changedSinceBaseline(span, line, differing.keys())
  if (changed.length === 0) return { ...line, differing, own: [], earlierLines: new Map() }

  const foreign = yield* ForeignEdits.toFiles(span, line, changed)
  const contested = changed.filter((name) => foreign.has(name))
  const patches = yield* differences(now.checkout, line, differing, contested)
  const own = changed.filter((name) => Attribution.isAgents(patches.get(name) ?? {}, foreign.get(name) ?? []))

  const dirty = MultiMap.groupBy(before.dirty, ({ name }) => name)
  const moved = new Set(linesThatMayHaveMoved(before, differing))
  const earlierIn = (name: string): Attribution.EarlierLines =>
    Attribution.earlierLines([...(foreign.get(name) ?? []), ...(dirty.get(name) ?? [])], moved)
  return { ...line, differing, own, earlierLines: new Map(own.map((name) => [name, earlierIn(name)])) }
})

/** Returns each line of work since the baseline. The working tree's comes first. */
export const since = Effect.fnUntraced(function* (
  before: Baseline,
  now: Observation,
): Effect.fn.Return<ReadonlyArray<AttributedWork>, ReadError, Disk | Git | Repository> {
  const repository = yield* Repository
  const commits = yield* NewCommits.since(before, now)
  const lines: Array<AttributedWork> = []
  for (const line of Work.linesOf(now.status.head, commits.own)) {
    const differing =
      line.tip === undefined
        ? (yield* repository.differenceFrom(now.checkout, line.base, now.status)).files
        : statusesOf(yield* repository.between(now.checkout, line.base, line.tip))
    lines.push(yield* attribute({ before, now, commits }, line, differing))
  }
  return lines
})
