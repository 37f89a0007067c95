/** The built product's own backtest, over each history of the corpus. Those hold file names alone, so only the ranker's use
 * of history is measured. */
import * as Fs from "node:fs"
import type { Score } from "../../src/domain/mining/Backtest.ts"
import { corpusHistories, replay } from "./Histories.ts"
import { newRepository, temporaryFolder } from "./Scratch.ts"

const RATES = ["caught", "substantive", "precision", "listed", "warned", "denied", "cautioned"] as const
export type Row = Readonly<Record<string, number>>

const percentages = (score: Score): Row =>
  Object.fromEntries(RATES.map((name) => [name, (100 * score[name].count) / score[name].of]))

/** Each repository counts once, whatever its size. */
export const macroAverage = (rows: ReadonlyArray<Row>): Row =>
  Object.fromEntries(
    Object.keys(rows[0] ?? {}).map((name) => {
      const known = rows.flatMap((row) => (Number.isFinite(row[name]) ? [row[name] ?? 0] : []))
      return [name, known.reduce((sum, value) => sum + value, 0) / known.length]
    }),
  )

export const measureReach = (): ReadonlyMap<string, Row> =>
  new Map(
    corpusHistories().map((history) => {
      const parent = temporaryFolder()
      const repository = newRepository(parent)
      replay(repository, history)
      const score: Score = JSON.parse(repository.wjson(["backtest", "--json"]).stdout)
      repository.wjson(["mine"])
      const artifactKB = Fs.statSync(repository.path(".agents/workspace.json")).size / 1000
      Fs.rmSync(parent, { recursive: true })
      return [history.name, { ...percentages(score), artifactKB }]
    }),
  )

export const printRows = (rows: ReadonlyMap<string, Row>): void => {
  const all = [...rows, ["macro-average", macroAverage([...rows.values()])] as const]
  console.table(
    Object.fromEntries(
      all.map(([name, row]) => [
        name,
        Object.fromEntries(Object.entries(row).map(([column, value]) => [column, Number(value.toFixed(2))])),
      ]),
    ),
  )
}
