/** What the agent did during a turn, in every checkout that the turn reached, as a Change. */
import * as Effect from "effect/Effect"
import * as Key from "../../domain/Key.ts"
import type { Since } from "../../domain/verdict/Verdict.ts"
import { type Change, type EarlierWork, pathsOf, type ReadError } from "../change/Change.ts"
import * as Comparison from "../change/Comparison.ts"
import * as Coverage from "../change/Coverage.ts"
import * as Existence from "../change/Existence.ts"
import type { Git } from "../git/Git.ts"
import { type CheckoutWork, gather, type WatchedCheckout } from "./CheckoutWork.ts"

export interface TurnChange extends Change {
  readonly earlierWork: EarlierWork
}

const earlierWorkIn = (checkouts: ReadonlyArray<WatchedCheckout>, work: ReadonlyArray<CheckoutWork>): EarlierWork => {
  const earlierLines = new Map(work.flatMap((each) => [...each.earlierLines]))
  const paths = checkouts.flatMap(({ before, now }) => before.dirty.map(({ name }) => Key.toHost(now.checkout, name)))
  return { paths: new Set(paths), linesIn: (path) => earlierLines.get(path) ?? (() => false) }
}

/** The uncommitted artifacts as the turn found them, by path. Git cannot give these back. */
const artifactTextsIn = (checkouts: ReadonlyArray<WatchedCheckout>): ReadonlyMap<string, string> =>
  new Map(
    checkouts.flatMap(({ before, now }) =>
      before.artifacts.map(({ name, text }): [string, string] => [Key.toHost(now.checkout, name), text]),
    ),
  )

/** Picks the partners that need no edit, because the conversation has changed them already or git ignores them. */
const pickerFor = (checkouts: ReadonlyArray<WatchedCheckout>, work: ReadonlyArray<CheckoutWork>): Coverage.Picker => {
  const starts = new Map(checkouts.map(({ now, start }) => [now.checkout, start]))
  const bases = new Map(work.filter(({ isWorkingTree }) => isWorkingTree).map(({ checkout, base }) => [checkout, base]))
  const onOtherBranches = new Set(work.flatMap((each) => (each.isWorkingTree ? [] : each.sinceConversation)))
  return Effect.fnUntraced(function* (checkout, names, since) {
    if (!starts.has(checkout)) return yield* Coverage.changedSince(checkout, "HEAD", names)
    if (since === "this change") return yield* Coverage.ignored(checkout, names)
    if (since === "last commit") return yield* Coverage.changedSince(checkout, bases.get(checkout), names)
    return [
      ...names.filter((name) => onOtherBranches.has(Key.toHost(checkout, name))),
      ...(yield* Coverage.changedSince(checkout, starts.get(checkout), names)),
    ]
  })
}

/** For a turn with no prompt, pass its start as `began`. Files last written before then are the user's, and are ignored. */
export const change = Effect.fnUntraced(function* (
  checkouts: ReadonlyArray<WatchedCheckout>,
  began: number | undefined,
): Effect.fn.Return<TurnChange, ReadError, Coverage.CoverageServices | Git> {
  const work = (yield* Effect.forEach(checkouts, (watched) => gather(watched, began))).flat()
  const comparison = Comparison.join(work)
  const artifactTexts = artifactTextsIn(checkouts)
  const changedEarlier: Readonly<Record<Since, ReadonlyArray<string>>> = {
    conversation: work.flatMap(({ sinceConversation }) => sinceConversation),
    "last commit": work.flatMap(({ sinceBase }) => sinceBase),
    "this change": [],
  }
  // Git lists a checkout inside another as one changed folder. If it is watched, its own files are listed instead.
  const watchedFolders = new Set(checkouts.map(({ now }) => now.checkout))
  const changed = [...changedEarlier.conversation, ...pathsOf(comparison)].filter((path) => !watchedFolders.has(path))
  return {
    ...comparison,
    source: "turn",
    base: checkouts.length === 1 ? work[0]?.base : undefined,
    earlierWork: earlierWorkIn(checkouts, work),
    read: (path, side) =>
      side === "before" && artifactTexts.has(path)
        ? Effect.succeed(artifactTexts.get(path))
        : comparison.read(path, side),
    exist: yield* Existence.inWorkingTree,
    covered: yield* Coverage.make(changed, pickerFor(checkouts, work)),
    earlier: (_folders, since) => Effect.succeed(changedEarlier[since]),
  }
})
