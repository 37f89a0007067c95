/** Names the files that a change seems to have left out, from the repository's history. */
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import type { Key } from "../../domain/Key.ts"
import type { Rules, Suggestion } from "../../domain/verdict/Verdict.ts"
import type { Change } from "../change/Change.ts"

export interface Ranking {
  /** Sure enough to be called missing. */
  readonly missing: ReadonlyArray<Suggestion>
  /** Further files worth a look, best first. */
  readonly leads: ReadonlyArray<Suggestion>
}

export class Ranker extends Context.Service<
  Ranker,
  {
    /** `touched` holds the keys of the change's files that these rules own. */
    readonly rank: (rules: Rules, change: Change, touched: ReadonlyArray<Key>) => Effect.Effect<Ranking>
    /** Starts bringing what `rank` reads up to HEAD, and does not wait for that. */
    readonly prepare: (rules: Rules) => Effect.Effect<void>
  }
>()("workspacejson-codex/services/Ranker") {
  static readonly layerNoDeps: Layer.Layer<Ranker> = Layer.succeed(Ranker, {
    rank: ({ workspace }, _change, touched) =>
      Effect.sync(() => ({
        missing: workspace.mined
          .predict(touched)
          .map(({ file, partner, counts }) => ({ file, partner, why: counts, isStrong: true, isGenerated: false })),
        leads: [],
      })),
    prepare: () => Effect.void,
  })
}
