/** What the export and local mining both read, beside the history itself. */
import * as Effect from "effect/Effect"
import * as Frameworks from "../../domain/mining/Frameworks.ts"
import type { Past } from "../../domain/mining/Past.ts"
import * as Text from "../../domain/Text.ts"
import { Repository } from "../git/Repository.ts"
import * as Log from "../system/Log.ts"
import type { OnProgress } from "./CommitReader.ts"
import { History, type HistoryError, NoHistory } from "./History.ts"
import type { Scope } from "./Scope.ts"

/** With fewer, a shallow clone would replace good rules with poor ones. */
const LEAST_SHALLOW_COMMITS = 1_000

/** Reads the history, and refuses a shallow clone that has too little of it. */
export const readEnough = Effect.fn("MiningInput.readEnough")(function* (
  scope: Scope,
  onProgress?: OnProgress,
): Effect.fn.Return<Past, HistoryError, History> {
  const history = yield* History
  const past = yield* history.read(scope, onProgress)
  if (!past.isShallow) return past
  const shallow = `This clone is shallow, with ${Text.count(past.unfolded.commits.length, "commit")} that can be read`
  if (past.unfolded.commits.length >= LEAST_SHALLOW_COMMITS)
    return { ...past, notes: [...past.notes, `${shallow}; a full one may give more.`] }
  return yield* new NoHistory({
    message: `${shallow}: too few to mine. Run git fetch --unshallow first, or set fetch-depth: 0 in CI.`,
  })
})

/** The frameworks that the manifests at `root` name, as of the history's last commit. */
export const frameworksIn = Effect.fn("MiningInput.frameworksIn")(function* (
  root: string,
  { head, tree }: Past,
): Effect.fn.Return<ReadonlyArray<Frameworks.Framework>, never, Repository> {
  const repository = yield* Repository
  const texts = new Map<string, string>()
  for (const name of Frameworks.MANIFESTS.filter((manifest) => tree.has(manifest))) {
    const text = yield* repository
      .fileAt(root, head, `./${name}`)
      .pipe(Effect.catchTag("GitError", Log.noting(name, undefined)))
    texts.set(name, text ?? "")
  }
  return Frameworks.detect(texts)
})
