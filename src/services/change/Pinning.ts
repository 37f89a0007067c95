/** Keeps a turn or a branch from weakening the rules that judge it, by pinning each artifact as it was. */
import * as Effect from "effect/Effect"
import * as Result from "effect/Result"
import * as Location from "../../domain/artifact/Location.ts"
import * as Normalize from "../../domain/artifact/Normalize.ts"
import * as Weakening from "../../domain/artifact/Weakening.ts"
import { type Workspace, withWaiversOf } from "../../domain/artifact/Workspace.ts"
import type { Key } from "../../domain/Key.ts"
import type { Dismissal } from "../../domain/rules/kinds/Dismissal.ts"
import type { Waiver } from "../../domain/rules/kinds/Waiver.ts"
import type { Disk } from "../system/Disk.ts"
import type { Pinned } from "../workspace/Rulebook.ts"
import type { Change, ReadError } from "./Change.ts"
import * as Removals from "./Removals.ts"

/** One artifact on each side of a change. A side is undefined where the artifact is absent or unusable. */
export interface Versions {
  readonly file: string
  readonly earlier?: Workspace | undefined
  readonly later?: Workspace | undefined
}

/** What a change did to the rules of one artifact. */
export interface RuleChanges {
  readonly file: string
  /** One sentence for each rule that was taken away. */
  readonly weakened: ReadonlyArray<string>
  /** The waivers and dismissals that the change adds. */
  readonly waivers: ReadonlyArray<Waiver>
  readonly dismissals: ReadonlyArray<Dismissal>
}

export interface Review {
  readonly pinned: Pinned
  readonly changes: ReadonlyArray<RuleChanges>
}

const addedTo = <A>(earlier: ReadonlyArray<A> = [], later: ReadonlyArray<A> = []): ReadonlyArray<A> => {
  const known = new Set(earlier.map((entry) => JSON.stringify(entry)))
  return later.filter((entry) => !known.has(JSON.stringify(entry)))
}

export const changesTo = (isRemoved: (key: Key) => boolean, { file, earlier, later }: Versions): RuleChanges => ({
  file,
  weakened: earlier ? Weakening.between(earlier, later, isRemoved) : [],
  waivers: addedTo(earlier?.recorded.sections.waiver.all(), later?.recorded.sections.waiver.all()),
  dismissals: addedTo(earlier?.recorded.sections.dismissal.all(), later?.recorded.sections.dismissal.all()),
})

/** Returns the rules from before a change, with the waivers and dismissals that it adds. Null if it adds the artifact. */
export const pin = (standing: Workspace | undefined, later: Workspace | undefined): Workspace | null =>
  standing === undefined ? null : later ? withWaiversOf(standing, later) : standing

/** Finds what a turn did to each artifact, and pins those that it has weakened or added. The others judge as they are now. */
export const review = Effect.fnUntraced(function* (
  change: Pick<Change, "files" | "read">,
): Effect.fn.Return<Review, ReadError, Disk> {
  const pinned = new Map<string, Workspace | null>()
  const changes: Array<RuleChanges> = []
  for (const { path: file } of change.files.filter(({ path }) => Location.isPossibleName(path))) {
    const rulesOn = (side: "before" | "after"): Effect.Effect<Workspace | undefined, ReadError> =>
      Effect.map(change.read(file, side), (text) => Result.getOrUndefined(Normalize.parse(file, text ?? "")))
    const earlier = yield* rulesOn("before")
    const later = yield* rulesOn("after")
    const made = changesTo(yield* Removals.under(Location.rootOf(file), change), { file, earlier, later })
    if (earlier === undefined || made.weakened.length > 0) pinned.set(file, pin(earlier, later))
    changes.push(made)
  }
  return { pinned, changes }
})
