/** Gathers what a report needs from the repository: its history, the files that exist, and a backtest. */
import * as Effect from "effect/Effect"
import { LEAST_COMMITS } from "../../domain/artifact/MinedModel.ts"
import * as Key from "../../domain/Key.ts"
import { TESTED_SHARE } from "../../domain/mining/Backtest.ts"
import { isLongEnough, type Past, recountPairs } from "../../domain/mining/Past.ts"
import { budgetFor } from "../../domain/mining/WarningBudget.ts"
import * as Compile from "../../domain/report/Compile.ts"
import * as Text from "../../domain/Text.ts"
import type { RuleSet } from "../../domain/verdict/Verdict.ts"
import { Assessor } from "../assess/Assessor.ts"
import type { Git } from "../git/Git.ts"
import type { Repository } from "../git/Repository.ts"
import * as Sparse from "../git/Sparse.ts"
import * as Backtester from "../history/Backtester.ts"
import { History } from "../history/History.ts"
import { scopeOf } from "../history/Scope.ts"
import { Disk } from "../system/Disk.ts"
import * as Notes from "../workspace/Notes.ts"

export type InputServices = Assessor | Disk | Git | History | Notes.NotesServices | Repository

type Progress = (text: string) => void

interface PastWithNotes {
  /** Undefined if no history could be read. */
  readonly past: Past | undefined
  readonly notes: ReadonlyArray<string>
}

const noHistory = (why: string): PastWithNotes => ({ past: undefined, notes: [`The map shows no churn. ${why}`] })

const readPast = Effect.fn("ReportInput.readPast")(
  function* (rules: RuleSet, onProgress: Progress) {
    const history = yield* History
    const scope = scopeOf(rules)
    if (scope === undefined) return noHistory("This folder is not in a git repository.")
    const past = yield* history.read(scope, (read) => onProgress(`Reading history: ${Text.count(read, "commit")}`))
    const shallow = `This clone is shallow, so the counts cover only ${Text.count(past.unfolded.commits.length, "commit")}.`
    return { past, notes: past.isShallow ? [...past.notes, shallow] : past.notes }
  },
  Effect.catchTag("NoHistory", () => Effect.succeed(noHistory("The repository has no commits yet."))),
  Effect.catchTag(["GitError", "HistoryIncomplete"], ({ message }) => Effect.succeed(noHistory(message))),
)

/** The files at HEAD and in the rules, less those that are gone. With no HEAD, the artifact's own index stands in. */
const existingFiles = Effect.fn("ReportInput.existingFiles")(function* (
  { root, workspace }: RuleSet,
  tree: ReadonlySet<string>,
) {
  const disk = yield* Disk
  const candidates = [...new Set([...tree, ...Compile.namedBy(workspace)])].filter(Key.isKey)
  const presumed = tree.size === 0 ? workspace.index() : yield* Sparse.leftOut(root)
  const isPresent = (key: Key.Key): Effect.Effect<boolean> =>
    Effect.map(disk.lstat(Key.toHost(root, key)), (entry) => (entry ? entry.kind !== "folder" : presumed.has(key)))
  const present = yield* Effect.filter(candidates, isPresent)
  return new Set([...present, ...(tree.size === 0 ? [...presumed].filter(Key.isKey) : [])])
})

/** Runs the replay of `wjson backtest`. It measures our own mined findings, so it is left out where those are off. */
const replay = Effect.fn("ReportInput.replay")(
  function* (rules: RuleSet, past: Past | undefined, onProgress: Progress) {
    const scope = scopeOf(rules)
    if (scope === undefined || past === undefined || rules.workspace.mined.origin !== "mined")
      return { backtest: undefined, notes: [] }
    const tooShort = {
      backtest: undefined,
      notes: ["There are too few commits to measure how well wjson would do here."],
    }
    if (!isLongEnough(past.lineage) || past.unfolded.commits.length * (1 - TESTED_SHARE) < LEAST_COMMITS)
      return tooShort
    const outcome = yield* Backtester.run(scope, past, {
      budgetPercent: budgetFor(rules),
      onProgress: (done, total) => onProgress(`Replaying: ${done} of ${Text.count(total, "commit")}`),
    })
    return outcome.tested > 0 ? { backtest: outcome, notes: [] } : tooShort
  },
  Effect.catchTag("GitError", ({ message }) =>
    Effect.succeed({ backtest: undefined, notes: [`There is no backtest. ${message}`] }),
  ),
)

export const gather = Effect.fn("ReportInput.gather")(function* (rules: RuleSet, onProgress: Progress) {
  const assessor = yield* Assessor
  const { past, notes: onHistory } = yield* readPast(rules, onProgress)
  const { backtest, notes: onBacktest } = yield* replay(rules, past, onProgress)
  const onRules = yield* Notes.onRules(rules, yield* assessor.freshnessOf(rules))
  return {
    past,
    workspace: past === undefined ? rules.workspace : recountPairs(rules.workspace, past),
    files: yield* existingFiles(rules, past?.tree ?? new Set()),
    backtest,
    notes: [...onRules, ...onHistory, ...onBacktest],
  }
})
