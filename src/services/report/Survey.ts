/** Gathers what a report needs from the repository: its history, the files that exist, and a backtest. */
import * as Effect from "effect/Effect"
import * as Key from "../../domain/Key.ts"
import { TESTED_SHARE } from "../../domain/mining/Backtest.ts"
import { LEAST_COMMITS } from "../../domain/mining/Calibration.ts"
import * as Compile from "../../domain/report/Compile.ts"
import * as Text from "../../domain/Text.ts"
import * as Assessment from "../../domain/verdict/Assessment.ts"
import type { Rules } from "../../domain/verdict/Verdict.ts"
import { Repository } from "../git/Repository.ts"
import * as Sparse from "../git/Sparse.ts"
import * as Backtester from "../mining/Backtester.ts"
import { History, type Past } from "../mining/History.ts"
import { Assessor } from "../rules/Assessor.ts"
import { Disk } from "../system/Disk.ts"

export type Needs = Assessor | Disk | History | Repository

type Progress = (text: string) => void

const noHistory = (why: string): Past & { readonly head: undefined } => ({
  head: undefined,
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
    const past = yield* history.read({ root, checkout, commit: head, exclude: workspace.recorded.exclude() }, (read) =>
      onProgress(`Reading history: ${Text.count(read, "commit")}`),
    )
    const isShallow = yield* repository.isShallow(checkout)
    const shallow = `This clone is shallow, so the counts cover only ${Text.count(past.commits.length, "commit")}.`
    return { ...past, head, notes: [...past.notes, ...(isShallow ? [shallow] : [])] }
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

export const of = Effect.fn("Survey.of")(function* (rules: Rules, onProgress: Progress) {
  const assessor = yield* Assessor
  const past = yield* readPast(rules, onProgress)
  const { run } = rules.workspace.mined
  const backtest =
    run?.calibration === undefined || past.commits.length * (1 - TESTED_SHARE) < LEAST_COMMITS
      ? undefined
      : yield* Backtester.run(rules.root, past, run.budgetPerMille / 10, (done, total) =>
          onProgress(`Replaying: ${done} of ${Text.count(total, "commit")}`),
        )
  const notes = [...Assessment.notesOn(rules, yield* assessor.freshnessOf(rules)), ...past.notes]
  return { head: past.head, commits: past.commits, files: yield* existingFiles(rules, past), backtest, notes }
})
