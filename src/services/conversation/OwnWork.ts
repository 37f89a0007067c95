/** Asks git for what `Attribution` needs, and so finds the files of one checkout that the agent itself has changed. */
import * as Effect from "effect/Effect"
import * as Diff from "../../domain/change/Diff.ts"
import type { Status } from "../../domain/change/Status.ts"
import * as Reflog from "../../domain/git/Reflog.ts"
import * as Key from "../../domain/Key.ts"
import * as MultiMap from "../../domain/MultiMap.ts"
import * as Attribution from "../../domain/turn/Attribution.ts"
import * as Work from "../../domain/turn/Work.ts"
import type { ReadError } from "../change/Change.ts"
import { statusesOf } from "../change/Comparison.ts"
import * as WorkingFiles from "../change/WorkingFiles.ts"
import type { Git } from "../git/Git.ts"
import * as Graph from "../git/Graph.ts"
import { Repository, WORKING_TREE } from "../git/Repository.ts"
import { Disk } from "../system/Disk.ts"
import * as Log from "../system/Log.ts"
import { type Baseline, fingerprintOf, MOST_BYTES_OF_A_FILE, type Observation } from "./Baseline.ts"
import * as NewCommits from "./NewCommits.ts"

export interface OwnLine extends Work.LineOfWork {
  /** Every file that differs from the line's base. */
  readonly differing: ReadonlyMap<string, Status>
  /** Those of them that the agent changed. */
  readonly own: ReadonlyArray<string>
  /** For each of the agent's files, the ids of the changed lines that were not made in this turn. */
  readonly earlierLines: ReadonlyMap<string, Attribution.EarlierLines>
}

type Services = Disk | Git | Repository

/** Looking through every branch is optional, and must leave time for the verdict in a repository with thousands. */
const OTHER_BRANCHES_MILLIS = 1_500

const idsOf = (things: ReadonlyArray<{ readonly id: string }>): ReadonlyArray<string> => things.map(({ id }) => id)

/** Other people's edits to these files that `base` lacks: those that the turn took in, the user's, and all the rest. */
const foreignPatches = Effect.fnUntraced(function* (
  before: Baseline,
  now: Observation,
  { own, arrived }: NewCommits.NewCommits,
  { base, tip = now.status.head }: Work.LineOfWork,
  names: ReadonlyArray<string>,
) {
  const since = (from: ReadonlyArray<string | undefined>, millis?: number) =>
    Graph.patches(now.checkout, { from: from.flatMap((id) => id ?? []), notFrom: base ? [base] : [] }, names, millis)
  const merged = own.flatMap(({ parents }) => parents.slice(1))
  const takenIn = yield* since([...merged, ...now.beingApplied.filter((id) => !before.beingApplied.includes(id))])
  const users = yield* since([before.head, ...before.stashes])
  // Without these, more is taken for the agent's work, and nothing less.
  const others = yield* Effect.catchTag(
    since([...before.tips, ...arrived], OTHER_BRANCHES_MILLIS),
    "GitError",
    Log.noting("other branches", []),
  )

  const madeHere = new Set([tip, ...idsOf(own), ...now.reflog.filter(Reflog.madeItsCommit).map(({ commit }) => commit)])
  const [wasThere, replayed] = [new Set(before.tips), new Set(own.map(({ origin }) => origin))]
  const patches = new Map<string, Array<Attribution.ForeignPatch>>()
  for (const commit of [...takenIn, ...users, ...others]) {
    if (madeHere.has(commit.id) && !wasThere.has(commit.id)) continue
    const wasTakenIn = takenIn.includes(commit) || replayed.has(commit.origin)
    for (const { name, hunks, ...blobs } of commit.patches)
      MultiMap.add(patches, name, { ...blobs, wasTakenIn, lines: hunks && Attribution.changedLines(hunks) })
  }
  return patches
})

/** Each file's difference from the line's base. Git makes no patch for a file that it does not track. */
const differences = Effect.fnUntraced(function* (
  checkout: string,
  { base, tip }: Work.LineOfWork,
  files: ReadonlyMap<string, Status>,
  names: ReadonlyArray<string>,
) {
  const disk = yield* Disk
  const repository = yield* Repository
  const found = new Map<string, Attribution.Patch>()
  const patches = names.length === 0 ? [] : yield* repository.patches(checkout, base, tip ?? WORKING_TREE, names)
  for (const { name, hunks, ...blobs } of patches)
    found.set(name, { ...blobs, lines: hunks && Attribution.changedLines(hunks) })
  for (const name of names.filter((each) => !found.has(each) && tip === undefined && files.get(each) === "added")) {
    const text = yield* WorkingFiles.linedTextAt(disk, Key.toHost(checkout, name))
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
        ? [yield* disk.readBytes(Key.toHost(checkout, name), MOST_BYTES_OF_A_FILE)]
        : yield* repository.filesAt(checkout, tip, [name])
    return bytes && fingerprintOf(bytes)
  },
  Effect.catchTag(["DiskError", "GitError"], Log.noting("a file's content", undefined)),
)

/** The uncommitted lines of the files that the turn has taken away. They may have moved into any other file. */
const linesThatMayHaveMoved = ({ dirty }: Baseline, files: ReadonlyMap<string, Status>): ReadonlyArray<number> =>
  dirty.flatMap(({ name, isNew, lines = [] }) =>
    (isNew ? !files.has(name) : files.get(name) === "deleted") ? lines : [],
  )

const ownFiles = Effect.fnUntraced(function* (
  before: Baseline,
  now: Observation,
  commits: NewCommits.NewCommits,
  line: Work.LineOfWork,
  files: ReadonlyMap<string, Status>,
): Effect.fn.Return<Pick<OwnLine, "own" | "earlierLines">, ReadError, Services> {
  const repository = yield* Repository
  const { checkout, status } = now
  const dirty = new Map(before.dirty.map((file) => [file.name, file]))
  const unstored = line.tip === undefined ? status.entries : []
  const unclear = new Set([
    ...unstored.flatMap(({ name, isConflicted }) => (isConflicted ? name : [])),
    ...(yield* repository.merelyTouched(
      checkout,
      unstored.flatMap(({ name, isUnstagedEdit }) => (isUnstagedEdit ? name : [])),
    )),
  ])
  const names = yield* Effect.filter(files.keys(), (name) => {
    const { fingerprint, lines } = dirty.get(name) ?? {}
    if (unclear.has(name)) return Effect.succeed(false)
    if (fingerprint === undefined) return Effect.succeed(!dirty.has(name) || lines !== undefined)
    return Effect.map(fingerprintIn(checkout, line, name), (print) => print !== fingerprint)
  })
  if (names.length === 0) return { own: [], earlierLines: new Map() }

  const foreign = yield* foreignPatches(before, now, commits, line, names)
  // A new, binary or large file of the user's is theirs while its content is the same, as was checked above.
  for (const { name, isNew, lines } of before.dirty) if (!isNew && lines) MultiMap.add(foreign, name, { lines })
  const changed = yield* differences(
    checkout,
    line,
    files,
    names.filter((name) => foreign.has(name)),
  )
  const agents = names.filter((name) => Attribution.isAgents(changed.get(name) ?? {}, foreign.get(name) ?? []))
  const moved = new Set(linesThatMayHaveMoved(before, files))
  const earlierIn = (name: string): Attribution.EarlierLines => {
    const uncommitted = dirty.get(name)
    return Attribution.earlierLines([...(foreign.get(name) ?? []), ...(uncommitted ? [uncommitted] : [])], moved)
  }
  return { own: agents, earlierLines: new Map(agents.map((name) => [name, earlierIn(name)])) }
})

/** The working tree's line of work comes first. */
export const since = Effect.fnUntraced(function* (
  before: Baseline,
  now: Observation,
): Effect.fn.Return<ReadonlyArray<OwnLine>, ReadError, Services> {
  const repository = yield* Repository
  const commits = yield* NewCommits.since(before, now)
  const lines: Array<OwnLine> = []
  for (const line of Work.linesOf(now.status.head, commits.own)) {
    const differing =
      line.tip === undefined
        ? (yield* repository.differenceFrom(now.checkout, line.base, now.status)).files
        : statusesOf(yield* repository.between(now.checkout, line.base, line.tip))
    lines.push({ ...line, differing, ...(yield* ownFiles(before, now, commits, line, differing)) })
  }
  return lines
})
