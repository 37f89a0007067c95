/** Mines into the artifact, and tells when that is due again. */
import * as Effect from "effect/Effect"
import * as Result from "effect/Result"
import * as Exclusions from "../../domain/artifact/Exclusions.ts"
import * as Local from "../../domain/artifact/Local.ts"
import * as Location from "../../domain/artifact/Location.ts"
import * as Normalize from "../../domain/artifact/Normalize.ts"
import type { Workspace } from "../../domain/artifact/Workspace.ts"
import { LEAST_COMMITS } from "../../domain/mining/Calibration.ts"
import * as Conflict from "../../domain/mining/Conflict.ts"
import * as Generated from "../../domain/mining/Generated.ts"
import * as Freshness from "../../domain/verdict/Freshness.ts"
import type { Rules } from "../../domain/verdict/Verdict.ts"
import { Repository } from "../git/Repository.ts"
import { ArtifactWriter } from "../workspace/ArtifactWriter.ts"
import { formatterStyle } from "../workspace/FormatterStyle.ts"
import { WorkspaceLoader } from "../workspace/WorkspaceLoader.ts"
import type { OnProgress, Scope } from "./History.ts"
import { budgetFor, Miner } from "./Miner.ts"
import { Ranker } from "./Ranker.ts"

/** The artifact to write, and its rules if it exists. */
export interface Target extends Pick<Rules, "file" | "root"> {
  readonly rules?: Rules | undefined
}

/** An artifact that cannot be read for a merge conflict, as it will be once mining has settled that. */
export const throughConflict = Effect.fn("Refresh.throughConflict")(function* (
  checkout: string,
  malformed: Normalize.ArtifactMalformed,
) {
  const loader = yield* WorkspaceLoader
  const { file } = malformed
  const text = yield* loader.readText(file)
  if (!Conflict.isIn(text)) return yield* malformed
  const settled = Result.mapError(Conflict.settle(text), (detail) => new Conflict.Unsettled({ file, detail }))
  const workspace = yield* Effect.fromResult(Normalize.parse(file, yield* Effect.fromResult(settled)))
  const root = Location.rootOf(file)
  return { file, root, rules: { file, root, checkout, workspace } }
})

/** The earlier basis, if only excluded files have changed since. Committing the artifact must not change it again. */
const basisFor = Effect.fn("Refresh.basisFor")(function* ({ checkout, commit }: Scope, rules: Rules | undefined) {
  const repository = yield* Repository
  const earlier = rules?.workspace.basis
  if (earlier === undefined || (yield* repository.freshness(checkout, earlier))._tag !== "Behind") return commit
  const args = ["log", "--format=", "--name-only", "--no-renames", `${earlier}..${commit}`, "--"]
  const changed = yield* repository.names(checkout, args)
  return changed.every(Exclusions.matcher([])) ? earlier : commit
})

/** Also builds the ranker's index. With no budget given, it is the one that the artifact was last mined with. */
export const run = Effect.fn("Refresh.run")(function* (
  checkout: string,
  { file, root, rules }: Target,
  budgetPercent: number | undefined,
  onProgress?: OnProgress,
) {
  const [miner, ranker, writer] = [yield* Miner, yield* Ranker, yield* ArtifactWriter]
  const budget = budgetFor(rules, budgetPercent)
  const scope = yield* miner.scopeAtHead(checkout, root, rules)
  const workspace = Local.under(rules?.workspace, Local.nothingYet(budget))
  const [past] = yield* Effect.all(
    [miner.readEnough(scope, onProgress), ranker.prepare({ file, root, checkout, workspace })],
    { concurrency: 2 },
  )
  const commit = yield* basisFor(scope, rules)
  const generated = yield* miner.generate({ ...scope, commit }, past, budget)
  const isChanged = yield* writer.amend(
    file,
    [Generated.write(generated, yield* formatterStyle(scope))],
    Conflict.settle,
  )
  return { generated, notes: past.notes, isChanged }
})

/** Undefined if no refresh is due. */
export const whyDue = ({ mined: { run }, recorded }: Workspace, age: Freshness.Freshness): string | undefined => {
  if (run === undefined) return "Another tool mined this artifact. Run wjson mine."
  if (age._tag !== "Behind" || Freshness.isRefreshDue(age)) return Freshness.describe(age)
  const due = "so a refresh is due (wjson mine)."
  if (run.excluded.join("\0") !== recorded.exclude().join("\0")) return `excludeFromMining has changed, ${due}`
  const hasGrownEnough = run.commits < LEAST_COMMITS && run.commits + age.commits > LEAST_COMMITS
  return hasGrownEnough ? `There may now be enough history for mined rules, ${due}` : undefined
}
