/** Judges a proposed edit together with what the conversation has already changed. */
import * as Effect from "effect/Effect"
import * as Briefing from "../../domain/hook/Briefing.ts"
import type { BeforeEdit } from "../../domain/hook/HookEvent.ts"
import * as Key from "../../domain/Key.ts"
import type { Finding, Lead, Verdict } from "../../domain/verdict/Verdict.ts"
import { Assessor } from "../assess/Assessor.ts"
import type { Change } from "../change/Change.ts"
import * as Pinning from "../change/Pinning.ts"
import * as Proposed from "../change/Proposed.ts"
import { Conversation } from "../conversation/Conversation.ts"
import type { Topic } from "../conversation/Memory.ts"
import * as Origins from "../conversation/Origins.ts"
import type { Turn } from "../conversation/Turn.ts"
import type { Watch } from "../conversation/Watch.ts"
import * as Watches from "../conversation/Watches.ts"
import type { GitError } from "../git/GitError.ts"
import { Disk } from "../system/Disk.ts"
import { type Pinned, Rulebook } from "../workspace/Rulebook.ts"
import * as Exemptions from "./Exemptions.ts"

export interface EditVerdict {
  readonly change: Change
  readonly findings: ReadonlyArray<Finding>
  readonly leads: ReadonlyArray<Lead>
  /** What could not be checked. */
  readonly caveats: ReadonlyArray<string>
}

const isDenied = ({ action }: Finding): boolean => action === "deny"
const asAdvice = (finding: Finding): Finding => (isDenied(finding) ? { ...finding, action: "warn" } : finding)

/** The paths of the edits that this turn has let through, on a host that asks about several before it applies any. */
export const letThroughIn = (turn: Turn | undefined): Effect.Effect<Topic, never, Conversation> =>
  Conversation.useSync(({ topic }) => topic(`let through ${turn?.key}`))

/** Makes a Change of the edit. On a host that applies edits later, those that we let through count as made. */
const changeFor = Effect.fnUntraced(function* (
  event: BeforeEdit,
  turn: Turn | undefined,
  watches: ReadonlyArray<Watch>,
) {
  const conversation = yield* Conversation
  const change = yield* Proposed.change(conversation.cwd, event.edits, yield* Origins.fromWatches(turn, watches))
  if (!event.landsLater) return change
  const pending = yield* (yield* letThroughIn(turn)).values
  return {
    ...change,
    covered: (paths, since) =>
      Effect.map(
        change.covered(paths, since),
        (covered) => new Set([...covered, ...paths.filter((path) => pending.includes(path))]),
      ),
    earlier: (folders, since) => Effect.map(change.earlier(folders, since), (paths) => [...paths, ...pending]),
  } satisfies Change
})

/** Whether any artifact of a checkout has been written to since the baseline was taken. */
const wasArtifactWritten = Effect.fnUntraced(function* ({ checkout, artifacts }: Watch) {
  const disk = yield* Disk
  for (const [name, stamp] of artifacts)
    if (stamp !== ((yield* disk.stat(Key.toHost(checkout, name)))?.stamp ?? "")) return true
  return false
})

/** Returns the rules that the turn began with, for each artifact that it has weakened. Most turns write to none. */
const pinnedRules = Effect.fnUntraced(function* (turn: Turn | undefined, watches: ReadonlyArray<Watch>) {
  const written = yield* Effect.filter(
    watches.filter((watch) => watch.turn === turn?.key),
    wasArtifactWritten,
  )
  if (turn === undefined || written.length === 0) return undefined
  const { pinned } = yield* Pinning.review((yield* Watches.workSince(turn, written)).change)
  return pinned.size === 0 ? undefined : pinned
})

/** Judges an edit when git has failed. A partner may well have been changed already, so nothing is denied. */
const withoutGit = Effect.fnUntraced(function* (change: Change, error: GitError) {
  const assessor = yield* Assessor
  const disk = yield* Disk
  const verdict = yield* assessor.assess({
    ...change,
    exist: disk.areFiles,
    covered: () => Effect.succeed(new Set()),
    earlier: () => Effect.succeed([]),
  })
  const message = `${error.message} Earlier edits are unknown, so nothing is denied.`
  return {
    ...verdict,
    findings: verdict.findings.map(asAdvice),
    unchecked: [{ message, atWorst: "deny" }, ...verdict.unchecked],
  } satisfies Verdict
})

const judgeBy = Effect.fnUntraced(function* (event: BeforeEdit, change: Change, watches: ReadonlyArray<Watch>) {
  const assessor = yield* Assessor
  const { findings, leads, unchecked } = yield* Effect.catchTag(assessor.assess(change), "GitError", (error) =>
    withoutGit(change, error),
  )
  const takeBacks = new Set(yield* Exemptions.takeBacks(change, findings.filter(isDenied), watches))
  const standing = findings.filter((finding) => !takeBacks.has(finding))
  const deadlocked = new Set(yield* Exemptions.deadlocked(standing.filter(isDenied), event.tool))
  if (takeBacks.size + deadlocked.size > 0)
    yield* Effect.logDebug(
      `not denied: ${takeBacks.size} files taken back, and ${deadlocked.size} files that would deadlock`,
    )
  return {
    change,
    leads,
    caveats: unchecked.map(Briefing.uncheckedPart),
    findings: standing.map((finding) => (deadlocked.has(finding) ? asAdvice(finding) : finding)),
  }
})

/**
 * Judges by the present rules, and then by those that the turn began with if it has weakened them. In that order, a
 * deny never waits for the slower question.
 */
export const judge = Effect.fnUntraced(function* (
  event: BeforeEdit,
  turn: Turn | undefined,
  watches: ReadonlyArray<Watch>,
) {
  const { sessionFolder } = yield* Conversation
  const change = yield* changeFor(event, turn, watches)
  const judged = judgeBy(event, change, watches)
  const current = yield* Effect.result(judged)
  const isSettled = current._tag === "Success" && current.success.findings.some(isDenied)
  const pinned: Pinned | undefined = isSettled ? undefined : yield* pinnedRules(turn, watches)
  const verdict: EditVerdict = yield* pinned === undefined
    ? Effect.fromResult(current)
    : Rulebook.from(sessionFolder, pinned)(judged)
  return verdict
})
