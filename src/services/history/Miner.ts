/** Mines a checkout's history. Refresh.ts puts the result into the artifact, and LocalMiner.ts into the user's cache. */
import * as Context from "effect/Context"
import * as Data from "effect/Data"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { DEFAULT_BUDGET_PERCENT } from "../../domain/mining/Calibration.ts"
import * as Frameworks from "../../domain/mining/Frameworks.ts"
import type { Generated } from "../../domain/mining/Generated.ts"
import * as Lineage from "../../domain/mining/Lineage.ts"
import { mine } from "../../domain/mining/Mine.ts"
import * as Text from "../../domain/Text.ts"
import type { Rules } from "../../domain/verdict/Verdict.ts"
import { Git, type GitError } from "../git/Git.ts"
import { Repository } from "../git/Repository.ts"
import * as Log from "../system/Log.ts"
import { History, type HistoryIncomplete, type OnProgress, type Past, type Scope } from "./History.ts"

/** With fewer, a shallow clone would replace good rules with poor ones. */
const LEAST_SHALLOW_COMMITS = 1_000

export class NoHistory extends Data.TaggedError("NoHistory")<{ readonly message: string }> {}

export type MiningError = GitError | HistoryIncomplete | NoHistory

/** The budget that was given, else the one that the rules were last mined with, to a tenth of a percent. */
export const budgetFor = (rules: Rules | undefined, given?: number): number =>
  (given === undefined
    ? (rules?.workspace.mined.run?.budgetPerMille ?? 10 * DEFAULT_BUDGET_PERCENT)
    : Math.round(10 * given)) / 10

const make = Effect.gen(function* () {
  const git = yield* Git
  const history = yield* History
  const repository = yield* Repository

  const scopeAtHead = Effect.fn("Miner.scopeAtHead")(function* (checkout: string, root: string, rules?: Rules) {
    const commit = yield* repository.resolve(checkout, "HEAD")
    if (commit !== undefined) return { root, checkout, commit, exclude: rules?.workspace.recorded.exclude() ?? [] }
    return yield* new NoHistory({ message: "The repository has no commits yet, so there is nothing to mine." })
  })

  const readEnough = Effect.fn("Miner.readEnough")(function* (scope: Scope, onProgress?: OnProgress) {
    const [past, isShallow] = yield* Effect.all(
      [history.read(scope, onProgress), repository.isShallow(scope.checkout)],
      {
        concurrency: 2,
      },
    )
    if (!isShallow) return past
    const shallow = `This clone is shallow, with ${Text.count(past.commits.length, "commit")}`
    if (past.commits.length >= LEAST_SHALLOW_COMMITS)
      return { ...past, notes: [...past.notes, `${shallow}; a full one may give more.`] }
    return yield* new NoHistory({
      message: `${shallow}: too few to mine. Run git fetch --unshallow first, or set fetch-depth: 0 in CI.`,
    })
  })

  const frameworksAt = Effect.fn("Miner.frameworksAt")(function* ({ root, commit }: Scope, { tree }: Past) {
    const texts = new Map<string, string>()
    for (const name of Frameworks.MANIFESTS.filter((manifest) => tree.has(manifest))) {
      const text = yield* repository
        .fileAt(root, commit, `./${name}`)
        .pipe(Effect.catchTag("GitError", Log.noting(name, undefined)))
      texts.set(name, text ?? "")
    }
    return Frameworks.detect(texts)
  })

  const generate = Effect.fn("Miner.generate")(function* (scope: Scope, past: Past, budgetPercent: number) {
    return {
      mined: mine(past.commits, past.tree, budgetPercent),
      basis: scope.commit,
      seconds: Number(yield* git.run(scope.checkout, ["log", "-1", "--format=%ct", scope.commit, "--"])),
      tree: past.tree,
      excluded: scope.exclude,
      frameworks: yield* frameworksAt(scope, past),
    }
  })

  const visitsOf = Effect.fn("Miner.visitsOf")(function* (rules: Rules, key: string, onProgress?: OnProgress) {
    const { root, checkout, workspace } = rules
    if (checkout === undefined) return []
    const commit =
      (yield* repository.resolve(checkout, workspace.basis ?? "HEAD")) ?? (yield* repository.resolve(checkout, "HEAD"))
    if (commit === undefined) return []
    const exclude = workspace.mined.run?.excluded ?? []
    const { commits } = yield* history.read({ root, checkout, commit, exclude }, onProgress)
    const lineage = Lineage.make(commits)
    lineage.advance(commits.length)
    const file = lineage.files.get(key)
    return file === undefined ? [] : Lineage.newest(file)
  })

  return Miner.of({ scopeAtHead, readEnough, generate, visitsOf })
})

export class Miner extends Context.Service<
  Miner,
  {
    /** What to mine for the artifact at `root`, which need not exist yet. */
    readonly scopeAtHead: (checkout: string, root: string, rules?: Rules) => Effect.Effect<Scope, GitError | NoHistory>
    /** Reads the history, and refuses a shallow clone that has too little of it. */
    readonly readEnough: (scope: Scope, onProgress?: OnProgress) => Effect.Effect<Past, MiningError>
    readonly generate: (scope: Scope, past: Past, budgetPercent: number) => Effect.Effect<Generated, GitError>
    /** The commits behind a file's mined counts, newest first. If the clone lacks the basis, they are HEAD's. */
    readonly visitsOf: (
      rules: Rules,
      key: string,
      onProgress?: OnProgress,
    ) => Effect.Effect<ReadonlyArray<Lineage.Visit>, GitError | HistoryIncomplete>
  }
>()("workspacejson-codex/services/Miner") {
  static readonly layerNoDeps: Layer.Layer<Miner, never, Git | History | Repository> = Layer.effect(Miner, make)
}
