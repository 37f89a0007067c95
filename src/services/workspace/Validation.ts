/** The work behind `wjson validate`: which artifacts to look at, what is wrong with each, and the repair of renamed paths. */

import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import * as Lint from "../../domain/artifact/Lint.ts"
import * as Location from "../../domain/artifact/Location.ts"
import * as Normalize from "../../domain/artifact/Normalize.ts"
import * as Repoint from "../../domain/artifact/Repoint.ts"
import * as Key from "../../domain/Key.ts"
import * as Pathspecs from "../git/Pathspecs.ts"
import { Repository } from "../git/Repository.ts"
import * as Log from "../system/Log.ts"
import * as Authoring from "./Authoring.ts"
import * as Problems from "./Problems.ts"
import type { Place, PossibleArtifact } from "./RootLocator.ts"
import { Rulebook } from "./Rulebook.ts"
import { WorkspaceLoader } from "./WorkspaceLoader.ts"

/** Lists every artifact of the checkout, tracked or not. It lists none if WORKSPACE_JSON_PATH names the one to use. */
const inCheckout = Effect.fnUntraced(function* ({ checkout, candidates }: Place) {
  if (checkout === undefined || candidates[0]?.isExplicit) return []
  const repository = yield* Repository
  const names = yield* Effect.catchTag(
    repository.files(checkout, ...Pathspecs.ARTIFACTS),
    "GitError",
    Log.noting("the other artifacts", []),
  )
  const files = [...new Set(names)].map((name) => Key.toHost(checkout, name))
  return files.map((file): PossibleArtifact => ({ file, root: Location.rootOf(file) }))
})

/**
 * Returns the artifact that covers the current folder, and the checkout's other ones. Having none here is an error,
 * unless a subfolder has its own, as in a monorepo.
 */
export const artifacts = Effect.gen(function* () {
  const rulebook = yield* Rulebook
  const { start } = rulebook
  const all = yield* inCheckout(start)
  const hasNested = all.some(({ root }) => root !== start.checkout)
  const home = yield* hasNested ? rulebook.rulesAt(start) : rulebook.requireRules(start)
  return { home, others: all.filter(({ file }) => file !== home?.file) }
})

/** Rewrites the paths of renamed files in an artifact. Returns a map from each old path to its new one. */
export const followRenames = Effect.fn("Validation.followRenames")(function* ({ file, root }: PossibleArtifact) {
  const loader = yield* WorkspaceLoader
  const { start } = yield* Rulebook
  const { dead } = yield* Problems.find({ root, workspace: yield* loader.load(file) })
  const newNames = yield* Problems.newNames(root, dead)
  if (newNames.size > 0) yield* Authoring.write({ file, root, checkout: start.checkout }, [Repoint.to(newNames)])
  return newNames
})

/** Returns an artifact's errors and warnings, each with its line, and what the artifact records. */
export const inspect = Effect.fn("Validation.inspect")(function* ({ file, root }: PossibleArtifact) {
  const loader = yield* WorkspaceLoader
  const text = yield* loader.readText(file)
  const workspace = yield* Effect.fromResult(Normalize.parse(file, text))
  const { recorded } = workspace
  const found = yield* Problems.list({ root, workspace })
  return { recorded, problems: Lint.lint(text, recorded, found, yield* Clock.currentTimeMillis) }
})
