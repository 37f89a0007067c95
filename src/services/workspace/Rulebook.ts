/** Which artifact judges which path. */
import * as Path from "node:path"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Result from "effect/Result"
import * as Location from "../../domain/artifact/Location.ts"
import type { ArtifactForeign } from "../../domain/artifact/Normalize.ts"
import type { Workspace } from "../../domain/artifact/Workspace.ts"
import * as Key from "../../domain/Key.ts"
import type { RuleSet } from "../../domain/verdict/Verdict.ts"
import { Settings } from "../system/Settings.ts"
import { LocalRules } from "./LocalRules.ts"
import { type Place, type PossibleArtifact, RootLocator, type Walker } from "./RootLocator.ts"
import {
  ArtifactAbsent,
  type ArtifactBroken,
  ArtifactUnreadable,
  type LoadError,
  WorkspaceLoader,
} from "./WorkspaceLoader.ts"

/**
 * Artifact files to take as they were before a change. Null marks one that the change added: it counts only where
 * no earlier artifact does, so that adding a nearer, empty one switches nothing off.
 */
export type Pinned = ReadonlyMap<string, Workspace | null>

export interface Resolved {
  /** Absolute, with linked folders resolved. A link to a file stays itself. */
  readonly path: string
  readonly place: Place
}

export type RulebookServices = LocalRules | RootLocator | WorkspaceLoader

const open = Effect.fnUntraced(function* (
  cwd: string,
  pinned: Pinned = new Map(),
): Effect.fn.Return<Rulebook["Service"], never, RulebookServices> {
  const locator = yield* RootLocator
  const loader = yield* WorkspaceLoader
  const local = yield* LocalRules
  const walker = yield* locator.walker(cwd, [...pinned.keys()])
  const loaded = new Map<string, Result.Result<RuleSet, LoadError>>()

  const load = Effect.fnUntraced(function* ({ file, root }: PossibleArtifact, checkout: string | undefined) {
    const earlier = pinned.get(file)
    const workspace = earlier ? Result.succeed(earlier) : yield* Effect.result(loader.load(file))
    const rules = Result.map(workspace, (workspace): RuleSet => ({ file, root, checkout, workspace }))
    loaded.set(file, rules)
    return rules
  })

  const search = Effect.fnUntraced(function* (
    place: Place,
  ): Effect.fn.Return<RuleSet | ArtifactForeign | undefined, ArtifactBroken> {
    const isNew = ({ file }: PossibleArtifact): number => Number(pinned.get(file) === null)
    let foreign: ArtifactForeign | undefined
    for (const candidate of place.candidates.toSorted((left, right) => isNew(left) - isNew(right))) {
      const { file, isExplicit } = candidate
      const rules = loaded.get(file) ?? (yield* load(candidate, place.checkout))
      if (Result.isSuccess(rules)) return rules.success
      const error = rules.failure
      if (error._tag === "ArtifactMalformed") return yield* error
      if (error._tag === "ArtifactUnreadable") {
        if (isExplicit || Location.isStandardName(file)) return yield* error
      } else if (isExplicit) {
        const flaw = error._tag === "ArtifactAbsent" ? "does not exist" : "is not a workspace.json artifact"
        return yield* new ArtifactUnreadable({ file, detail: `WORKSPACE_JSON_PATH names it, but it ${flaw}` })
      } else if (error._tag === "ArtifactForeign") foreign ??= error
    }
    return foreign
  })

  const withLocal = new Map<string, RuleSet | undefined>()

  /** What an artifact gives, with any rules that were mined into the user's cache. The same place gives the same object. */
  const rulesFor = Effect.fnUntraced(function* (
    place: Place,
  ): Effect.fn.Return<RuleSet | ArtifactForeign | undefined, ArtifactBroken> {
    const found = yield* search(place)
    if (place.checkout === undefined) return found
    const stored = found !== undefined && "workspace" in found ? found : undefined
    const id = stored?.file ?? place.checkout
    if (!withLocal.has(id)) withLocal.set(id, yield* local.addTo(place.checkout, stored))
    return withLocal.get(id) ?? found
  })

  return {
    ...walker,
    resolve: (path) =>
      Effect.map(walker.place(Path.dirname(path)), (place) => ({
        path: Key.toHost(place.folder, Path.basename(path)),
        place,
      })),
    rulesAt: (place) =>
      Effect.map(rulesFor(place), (found) => (found !== undefined && "workspace" in found ? found : undefined)),
    requireRules: (place) =>
      Effect.flatMap(
        rulesFor(place),
        (found): Effect.Effect<RuleSet, LoadError> =>
          found !== undefined && "workspace" in found
            ? Effect.succeed(found)
            : Effect.fail(found ?? new ArtifactAbsent({ path: place.folder })),
      ),
  }
})

/** The rules as they stand for one request. It remembers what it has read, so each request opens its own. */
export class Rulebook extends Context.Service<
  Rulebook,
  Walker & {
    readonly resolve: (path: string) => Effect.Effect<Resolved>
    readonly rulesAt: (place: Place) => Effect.Effect<RuleSet | undefined, ArtifactBroken>
    /** The same, failing with the reason why there are none. */
    readonly requireRules: (place: Place) => Effect.Effect<RuleSet, LoadError>
  }
>()("workspacejson-codex/services/Rulebook") {
  /** Runs some work with the rules as they are seen now from this folder. */
  static readonly from =
    (cwd: string, pinned?: Pinned) =>
    <A, E, R>(work: Effect.Effect<A, E, R>): Effect.Effect<A, E, Exclude<R, Rulebook> | RulebookServices> =>
      Effect.provideServiceEffect(work, Rulebook, open(cwd, pinned))

  /** For a command, which is one request from the current folder. */
  static readonly layerNoDeps: Layer.Layer<Rulebook, never, RulebookServices | Settings> = Layer.effect(
    Rulebook,
    Settings.use(({ cwd }) => open(cwd)),
  )
}

/** The place of each distinct folder among these paths, by `Key.folderOf`. A change has far fewer folders than files. */
export const placesOf = Effect.fnUntraced(function* (
  paths: ReadonlyArray<string>,
): Effect.fn.Return<ReadonlyMap<string, Place>, never, Rulebook> {
  const rulebook = yield* Rulebook
  const places = new Map<string, Place>()
  for (const folder of new Set(paths.map(Key.folderOf))) places.set(folder, yield* rulebook.place(Path.resolve(folder)))
  return places
})

/** Gives a function from each of these paths to the same file with its linked folders resolved. */
export const realPaths = (paths: ReadonlyArray<string>): Effect.Effect<(path: string) => string, never, Rulebook> =>
  Effect.map(placesOf(paths), (places) => (path) => {
    const folder = Key.folderOf(path)
    return Key.toHost(places.get(folder)?.folder ?? folder, path.slice(folder.length))
  })
