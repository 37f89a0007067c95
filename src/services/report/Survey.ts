/** Gathers what a report needs from the repository: its history, the files that exist, and a backtest. */
import * as Effect from "effect/Effect"
import * as Key from "../../domain/Key.ts"
import { TESTED_SHARE } from "../../domain/mining/Backtest.ts"
import { LEAST_COMMITS } from "../../domain/mining/Calibration.ts"
import * as Compile from "../../domain/report/Compile.ts"
import * as Text from "../../domain/Text.ts"
import type { Rules } from "../../domain/verdict/Verdict.ts"
import { Assessor } from "../assess/Assessor.ts"
import type { Git } from "../git/Git.ts"
import { Repository } from "../git/Repository.ts"
import * as Sparse from "../git/Sparse.ts"
import * as Backtester from "../history/Backtester.ts"
import { History, type Past, type Scope } from "../history/History.ts"
import { budgetFor } from "../history/Miner.ts"
import { Disk } from "../system/Disk.ts"
import * as Notes from "../workspace/Notes.ts"

export type Services = Assessor | Disk | Git | History | Notes.Services | Repository

type Progress = (text: string) => void

const noHistory = (why: string): Past & { readonly scope: undefined; readonly isHistoryWhole: false } => ({
  scope: undefined,
  isHistoryWhole: false,
  commits: [],
  tree: new Set(),
  notes: [`The map shows no churn. ${why}`],
})

const readPast = Effect.fn("Survey.readPast")(
  function* ({ root, checkout, workspace }: Rules, onProgress: Progress) {
    const repository = yield* Repository
    const history = yield* History
    if (checkout === undefined) return noHistory("This folder is not in a git repository.")
    const head = yield* repository.resolve(checkout, "HEAD")
    if (head === undefined) return noHistory("The repository has no commits yet.")
    const scope: Scope = { root, checkout, commit: head, exclude: workspace.recorded.exclude() }
    const past = yield* history.read(scope, (read) => onProgress(`Reading history: ${Text.count(read, "commit")}`))
    const isShallow = yield* repository.isShallow(checkout)
    const shallow = `This clone is shallow, so the counts cover only ${Text.count(past.commits.length, "commit")}.`
    return { ...past, scope, isHistoryWhole: !isShallow, notes: [...past.notes, ...(isShallow ? [shallow] : [])] }
  },
  Effect.catchTag(["GitError", "HistoryIncomplete"], ({ message }) => Effect.succeed(noHistory(message))),
)

/** The files at HEAD and in the rules, less those that are gone. With no HEAD, the artifact's own index stands in. */
const existingFiles = Effect.fn("Survey.existingFiles")(function* ({ root, workspace }: Rules, { tree }: Past) {
  const disk = yield* Disk
  const candidates = [...new Set([...tree, ...Compile.namedBy(workspace)])].filter(Key.isKey)
  const presumed = tree.size === 0 ? workspace.index() : yield* Sparse.leftOut(root)
  const isPresent = (key: Key.Key): Effect.Effect<boolean> =>
    Effect.map(disk.lstat(Key.toHost(root, key)), (entry) => (entry ? entry.kind !== "folder" : presumed.has(key)))
  const present = yield* Effect.filter(candidates, isPresent)
  return new Set([...present, ...(tree.size === 0 ? [...presumed].filter(Key.isKey) : [])])
})

/** The same replay as that of `wjson backtest`. Only for rules that we mined, since it measures those. */
const replay = Effect.fn("Survey.replay")(
  function* (rules: Rules, past: Past, scope: Scope | undefined, onProgress: Progress) {
    const { run } = rules.workspace.mined
    if (scope === undefined || run === undefined) return { backtest: undefined, notes: [] }
    const tooShort = {
      backtest: undefined,
      notes: ["There are too few commits to measure how well wjson would do here."],
    }
    if (run.calibration === undefined || past.commits.length * (1 - TESTED_SHARE) < LEAST_COMMITS) return tooShort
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

export const of = Effect.fn("Survey.of")(function* (rules: Rules, onProgress: Progress) {
  const assessor = yield* Assessor
  const { scope, ...past } = yield* readPast(rules, onProgress)
  const { backtest, notes } = yield* replay(rules, past, scope, onProgress)
  return {
    ...past,
    head: scope?.commit,
    files: yield* existingFiles(rules, past),
    backtest,
    notes: [...(yield* Notes.onRules(rules, yield* assessor.freshnessOf(rules))), ...past.notes, ...notes],
  }
})
