/** Walks up from a folder to the checkout that owns it, noting each file that could be its artifact. */
import * as Path from "node:path"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Location from "../../domain/artifact/Location.ts"
import * as Key from "../../domain/Key.ts"
import { Disk } from "../system/Disk.ts"
import { Settings } from "../system/Settings.ts"

/** A file that may be an artifact, and the folder that it would describe. */
export interface PossibleArtifact {
  readonly file: string
  readonly root: string
  /** Named by WORKSPACE_JSON_PATH, so it is an error if it cannot be used. */
  readonly isExplicit?: boolean
}

/** A folder, with the checkout that it is in and the artifacts that could cover it. */
export interface Place {
  /** With links resolved, as far as the folder exists. */
  readonly folder: string
  /** The nearest folder with a `.git` file or folder: a repository, a linked worktree or a submodule. */
  readonly checkout: string | undefined
  /** In order of precedence: standard names before shared ones, and nearer before farther. */
  readonly candidates: ReadonlyArray<PossibleArtifact>
}

/** Finds the Place of any folder. It caches what it sees, so make a new one for each request. */
export interface Walker {
  /** The place of the current folder, or of WORKSPACE_JSON_ROOT if that is set. */
  readonly start: Place
  readonly place: (folder: string) => Effect.Effect<Place>
}

const isStandard = ({ file }: PossibleArtifact): boolean => Location.isStandardName(file)

const make = Effect.gen(function* () {
  const disk = yield* Disk
  const settings = yield* Settings

  const walker = Effect.fnUntraced(function* (
    cwd: string,
    presumed: ReadonlyArray<string> = [],
  ): Effect.fn.Return<Walker> {
    const places = new Map<string, Place>()

    const candidatesIn = Effect.fnUntraced(function* (root: string) {
      // A workspace.json inside .agents describes the folder above.
      if (Path.basename(root) === Location.FOLDER) return []
      const hasAgents = (yield* disk.lstat(Key.toHost(root, Location.FOLDER))) !== undefined
      const found: Array<PossibleArtifact> = []
      for (const name of [...Location.STANDARD_NAMES, ...Location.SHARED_NAMES]) {
        const file = Key.toHost(root, name)
        const mayExist = hasAgents || Location.SHARED_NAMES.includes(name)
        if (presumed.includes(file) || (mayExist && (yield* disk.lstat(file)) !== undefined)) found.push({ file, root })
      }
      return found
    })

    /**
     * Finds the place of a folder whose path has no links. It stops at the top of a checkout, and looks at nothing
     * above.
     */
    const climb = Effect.fnUntraced(function* (folder: string): Effect.fn.Return<Place> {
      const known = places.get(folder)
      if (known !== undefined) return known
      const own = yield* candidatesIn(folder)
      const isCheckout = (yield* disk.lstat(Key.toHost(folder, ".git"))) !== undefined
      const parent = Path.dirname(folder)
      const above = isCheckout || parent === folder ? undefined : yield* climb(parent)
      const all = [...own, ...(above?.candidates ?? [])]
      const candidates = [...all.filter(isStandard), ...all.filter((candidate) => !isStandard(candidate))]
      const place = { folder, checkout: isCheckout ? folder : above?.checkout, candidates }
      places.set(folder, place)
      return place
    })

    /** Resolves links as far as the folder exists: an edit may be about to create it. */
    const realFolder = (folder: string): Effect.Effect<string> =>
      Effect.catchTag(disk.realPath(folder), "DiskError", () =>
        Path.dirname(folder) === folder
          ? Effect.succeed(folder)
          : Effect.map(walk(Path.dirname(folder)), (above) => Key.toHost(above.folder, Path.basename(folder))),
      )

    const walk = Effect.fnUntraced(function* (folder: string): Effect.fn.Return<Place> {
      const place = places.get(folder) ?? (yield* climb(yield* realFolder(folder)))
      places.set(folder, place)
      return place
    })

    const start = yield* walk(Path.resolve(cwd, settings.searchFrom ?? "."))
    if (settings.artifactPath === undefined) return { start, place: walk }

    const named = Path.resolve(cwd, settings.artifactPath)
    const holder = yield* walk(Path.dirname(named))
    const file = Key.toHost(holder.folder, Path.basename(named))
    const impliedRoot = Location.isStandardName(file) ? Location.rootOf(file) : undefined
    // An artifact kept outside any repository describes the one that we were started in.
    const root = (holder.checkout && impliedRoot) ?? start.checkout ?? impliedRoot ?? start.folder
    const checkout = (yield* walk(root)).checkout
    const candidates = [{ file, root, isExplicit: true }]
    return {
      start: { ...start, candidates },
      place: (folder) =>
        Effect.map(walk(folder), (place) => ({
          ...place,
          candidates: place.checkout === checkout && Key.isWithin(root, place.folder) ? candidates : [],
        })),
    }
  })

  return RootLocator.of({ walker })
})

export class RootLocator extends Context.Service<
  RootLocator,
  {
    /** `presumed` artifact files count as present even if a change has deleted them. */
    readonly walker: (cwd: string, presumed?: ReadonlyArray<string>) => Effect.Effect<Walker>
  }
>()("workspacejson-codex/services/RootLocator") {
  static readonly layerNoDeps: Layer.Layer<RootLocator, never, Disk | Settings> = Layer.effect(RootLocator, make)
}
