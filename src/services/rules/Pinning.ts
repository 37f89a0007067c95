/** Keeps a turn or a branch from weakening the rules that judge it, by pinning each artifact as it was. */
import * as Effect from "effect/Effect"
import * as Result from "effect/Result"
import * as Location from "../../domain/artifact/Location.ts"
import * as Normalize from "../../domain/artifact/Normalize.ts"
import * as Weakening from "../../domain/artifact/Weakening.ts"
import { type Waiver, type Workspace, withWaiversOf } from "../../domain/artifact/Workspace.ts"
import * as Key from "../../domain/Key.ts"
import type { Change } from "../change/Change.ts"
import type { Pinned } from "./Rulebook.ts"

/** What a change did to the rules of one artifact. */
export interface RuleChanges {
  readonly file: string
  /** The change adds the artifact, so it counts only where no earlier one does. */
  readonly isNew: boolean
  /** One sentence for each rule that was taken away. */
  readonly weakened: ReadonlyArray<string>
  /** One sentence for each rule that is left naming a file that the change removes. */
  readonly stranded: ReadonlyArray<string>
  readonly waivers: ReadonlyArray<Waiver>
}

export interface Review {
  readonly pinned: Pinned
  readonly changes: ReadonlyArray<RuleChanges>
}

/**
 * A branch gives `baseRules`, each artifact as it stands on the base, and is always judged by those. A turn is judged
 * by the rules that it began with only if it has weakened them. A waiver that the change adds counts in both cases.
 */
export const review = Effect.fnUntraced(function* (
  change: Pick<Change, "files" | "read">,
  baseRules?: ReadonlyMap<string, Workspace | undefined>,
): Effect.fn.Return<Review> {
  const edited = new Set(change.files.flatMap(({ path }) => (Location.isPossibleName(path) ? path : [])))
  const removed = new Set(change.files.flatMap(({ path, status }) => (status === "deleted" ? path : [])))
  const pinned = new Map<string, Workspace | null>()
  const changes: Array<RuleChanges> = []
  for (const file of baseRules?.keys() ?? edited) {
    const rulesOn = (side: "before" | "after"): Effect.Effect<Workspace | undefined> =>
      Effect.map(change.read(file, side), (text) => Result.getOrUndefined(Normalize.parse(file, text ?? "")))
    const isRemoved = (key: Key.Key): boolean => removed.has(Key.toHost(Location.rootOf(file), key))
    const isEdited = edited.has(file)
    const later = yield* rulesOn("after")
    const earlier = isEdited ? yield* rulesOn("before") : later
    const standing = baseRules === undefined ? earlier : baseRules.get(file)
    const weakened = earlier && isEdited ? Weakening.between(earlier, later, isRemoved) : []

    if (standing === undefined) pinned.set(file, null)
    else if (baseRules !== undefined || weakened.length > 0)
      pinned.set(file, later && isEdited ? withWaiversOf(standing, later) : standing)
    changes.push({
      file,
      isNew: isEdited && later !== undefined && standing === undefined,
      weakened,
      stranded: later ? Weakening.stranded(later, isRemoved) : [],
      waivers: later && isEdited ? Weakening.addedWaivers(earlier, later) : [],
    })
  }
  return { pinned, changes }
})
