/** Exports the history into the artifact's `generated` section, and tells when that is due again. */

import * as Effect from "effect/Effect"
import * as Result from "effect/Result"
import * as Exclusions from "../../domain/artifact/Exclusions.ts"
import * as Location from "../../domain/artifact/Location.ts"
import { LEAST_COMMITS } from "../../domain/artifact/MinedModel.ts"
import * as Normalize from "../../domain/artifact/Normalize.ts"
import type { Workspace } from "../../domain/artifact/Workspace.ts"
import * as Conflict from "../../domain/mining/Conflict.ts"
import * as Export from "../../domain/mining/Export.ts"
import * as Findings from "../../domain/mining/Findings.ts"
import { budgetFor } from "../../domain/mining/WarningBudget.ts"
import * as Freshness from "../../domain/verdict/Freshness.ts"
import type { RuleSet } from "../../domain/verdict/Verdict.ts"
import * as CommitLog from "../git/CommitLog.ts"
import { Repository } from "../git/Repository.ts"
import { ArtifactWriter } from "../workspace/ArtifactWriter.ts"
import { formatterStyle } from "../workspace/FormatterStyle.ts"
import { WorkspaceLoader } from "../workspace/WorkspaceLoader.ts"
import type { OnProgress } from "./CommitReader.ts"
import { frameworksIn, readEnough } from "./MiningInput.ts"
import { scopeAt } from "./Scope.ts"

/** The artifact to write, and its rules if it exists. */
export interface ExportTarget extends Pick<RuleSet, "file" | "root"> {
  readonly rules?: RuleSet | undefined
}

/** Reads an artifact that has a merge conflict in the sections that mining writes anew. Fails for any other flaw. */
export const throughConflict = Effect.fn("Exporter.throughConflict")(function* (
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

/**
 * The commit to record as the basis. It stays the earlier one if only excluded files have changed since, so that
 * committing the artifact does not make the next export differ.
 */
const basisFor = Effect.fn("Exporter.basisFor")(function* (checkout: string, head: string, rules: RuleSet | undefined) {
  const repository = yield* Repository
  const earlier = rules?.workspace.basis
  if (earlier === undefined || (yield* repository.freshness(checkout, earlier))._tag !== "Behind") return head
  const changed = yield* CommitLog.filesChangedBetween(checkout, earlier, head)
  return changed.every(Exclusions.matcher([])) ? earlier : head
})

/** Writes the export. With no budget given, it keeps the one that the artifact was last mined with. */
export const run = Effect.fn("Exporter.run")(function* (
  checkout: string,
  { file, root, rules }: ExportTarget,
  givenBudget: number | undefined,
  onProgress?: OnProgress,
) {
  const writer = yield* ArtifactWriter
  const scope = scopeAt(checkout, root, rules)
  const past = yield* readEnough(scope, onProgress)
  const basis = yield* basisFor(checkout, past.head, rules)
  const input: Export.ExportInput = {
    past,
    basis,
    findings: Findings.inHistory(past),
    budgetPercent: budgetFor(rules, givenBudget),
    seconds: yield* CommitLog.timeOf(checkout, basis),
    excluded: scope.exclude,
    frameworks: yield* frameworksIn(root, past),
  }
  const style = yield* formatterStyle(scope)
  const isChanged = yield* writer.amend(file, [Export.write(input, style)], Conflict.settle)
  return { findings: input.findings, budgetPercent: input.budgetPercent, basis, notes: past.notes, isChanged }
})

/** Says why the export should be written again. Undefined if it need not be. */
export const whyDue = ({ mined: { run }, recorded }: Workspace, age: Freshness.Freshness): string | undefined => {
  if (run === undefined) return "Another tool mined this artifact. Run wjson mine."
  if (age._tag !== "Behind" || Freshness.isRefreshDue(age)) return Freshness.describe(age)
  const due = "so a refresh is due (wjson mine)."
  if (run.excluded.join("\0") !== recorded.exclude().join("\0")) return `excludeFromMining has changed, ${due}`
  const hasGrownEnough = run.commits < LEAST_COMMITS && run.commits + age.commits > LEAST_COMMITS
  return hasGrownEnough ? `There may now be enough history for mined rules, ${due}` : undefined
}
