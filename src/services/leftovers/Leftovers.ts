/** Finds the lines that a whole change has provably left behind. It reads only text, and needs no history. */

import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Key from "../../domain/Key.ts"
import * as Limits from "../../domain/Limits.ts"
import * as Edits from "../../domain/leftovers/Edits.ts"
import * as StaleLockfiles from "../../domain/leftovers/kinds/StaleLockfiles.ts"
import type { Sighting } from "../../domain/leftovers/Search.ts"
import * as SearchPlan from "../../domain/leftovers/SearchPlan.ts"
import * as TreeListing from "../../domain/leftovers/TreeListing.ts"
import * as TextFile from "../../domain/leftovers/text/TextFile.ts"
import * as Purpose from "../../domain/paths/Purpose.ts"
import * as Text from "../../domain/Text.ts"
import type { EarlierLines } from "../../domain/turn/Attribution.ts"
import type { Span } from "../change/Change.ts"
import type { Git } from "../git/Git.ts"
import type { GitError } from "../git/GitError.ts"
import { Repository } from "../git/Repository.ts"
import * as Trees from "../git/Trees.ts"
import type { Disk } from "../system/Disk.ts"
import type { DiskError } from "../system/DiskError.ts"
import * as Log from "../system/Log.ts"
import * as TreeSearch from "./TreeSearch.ts"

export interface SearchResult {
  /** Each line once, named from the top of the checkout. */
  readonly sightings: ReadonlyArray<Sighting>
  /** The absolute paths of the lockfiles that need no edit, though their manifests changed. */
  readonly unaffectedLockfiles: ReadonlyArray<string>
  /** The files that were too large to search. */
  readonly skipped: ReadonlyArray<string>
}

export interface SearchOptions {
  /** The search gives up once reading the tree has taken this long. */
  readonly millis?: number | undefined
  /** For a turn: picks out a file's lines that were changed before it. What those leave behind is not reported. */
  readonly earlierLinesIn?: (name: string) => EarlierLines | undefined
}

type Services = Disk | Git | Repository
export type SearchError = DiskError | GitError | TreeSearch.SearchTooLarge

/**
 * Opens the tree after the change. A deleted file that git now ignores may still be on disk, so it counts as present.
 */
const treeAfter = Effect.fnUntraced(function* ({ checkout, after, statuses, untracked }: Span) {
  const repository = yield* Repository
  const tree = yield* Trees.open(checkout, after, untracked)
  const deleted = [...statuses].flatMap(([name, status]) => (status === "deleted" ? name : []))
  const ignored = deleted.length === 0 ? [] : yield* repository.ignoredAmong(checkout, deleted)
  const names = tree.names.filter((name) => statuses.get(name) !== "deleted")
  return { tree: { ...tree, names }, listing: TreeListing.make([...names, ...ignored]) }
})

/** Reads each changed file before and after the change. Data and lockfiles are listed, but not read. */
const readVersions = Effect.fnUntraced(function* ({ checkout, before, statuses }: Span, tree: Trees.Tree) {
  const readable = [...statuses].filter(([name]) => Purpose.isWrittenByHand(Purpose.fromPath(name)))
  const stored = readable.flatMap(([name, status]) => (status === "added" ? [] : { name, object: `${before}:${name}` }))
  const earlier = (yield* Trees.findObjects(checkout, stored)).filter(TreeSearch.isWithinFileLimit)
  const present = readable.flatMap(([name, status]) => (status === "deleted" ? [] : name))
  const later = (yield* tree.find(present)).filter(TreeSearch.isWithinFileLimit)
  const bytes = TreeSearch.sizeOf([...earlier, ...later])
  yield* TreeSearch.requireWithin(bytes, Limits.searchedChangeBytes, "text in the changed files")
  const befores = yield* Trees.readAll(checkout, earlier)
  const afters = yield* Trees.readAll(checkout, later)
  return Array.from(
    statuses,
    ([name, status]): Edits.FileVersions => ({
      name,
      status,
      before: TextFile.ifText(name, befores.get(name)),
      after: TextFile.ifText(name, afters.get(name)),
    }),
  )
})

const search = Effect.fnUntraced(function* (
  span: Span,
  { millis, earlierLinesIn }: SearchOptions,
): Effect.fn.Return<SearchResult, SearchError, Services> {
  const { checkout, statuses } = span
  if (statuses.size > Limits.searchedChangeFiles)
    return yield* new TreeSearch.SearchTooLarge({ limit: Text.count(Limits.searchedChangeFiles, "changed file") })
  const { tree, listing } = yield* treeAfter(span)
  const versions = yield* readVersions(span, tree)
  const edits = Edits.from(
    versions.map((each) => ({ ...each, isEarlier: earlierLinesIn?.(each.name) })),
    listing,
  )
  const plan = SearchPlan.make(edits)
  const skipped = yield* TreeSearch.run(checkout, tree, plan.searches, { millis })
  const unaffected = StaleLockfiles.unaffected(edits.files, listing)
  return {
    sightings: SearchPlan.eachLineOnce(plan.sightings()),
    unaffectedLockfiles: Array.from(unaffected, (name) => Key.toHost(checkout, name)),
    skipped,
  }
}, Log.timed("the search for leftovers"))

export class Leftovers extends Context.Service<
  Leftovers,
  {
    /** Searches for what the part of a change in one checkout has left behind. */
    readonly search: (span: Span, options: SearchOptions) => Effect.Effect<SearchResult, SearchError>
  }
>()("workspacejson-codex/services/Leftovers") {
  static readonly layerNoDeps: Layer.Layer<Leftovers, never, Services> = Layer.effect(
    Leftovers,
    Effect.map(Effect.context<Services>(), (services) =>
      Leftovers.of({ search: (span, options) => Effect.provideContext(search(span, options), services) }),
    ),
  )
}
