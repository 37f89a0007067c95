import { expect, it } from "vitest"
import { CORPUS } from "../../scripts/support/Histories.ts"
import { macroAverage, measureReach } from "../../scripts/support/Reach.ts"

it.runIf(CORPUS)("the ranker keeps its reach on histories of file names alone", { timeout: 900_000 }, () => {
  const rows = [...measureReach().values()]
  const { caught, substantive, precision, listed, warned, denied } = macroAverage(rows)
  expect(rows).toHaveLength(6)
  expect(caught).toBeGreaterThanOrEqual(20)
  expect(substantive).toBeGreaterThanOrEqual(8)
  expect(precision).toBeGreaterThanOrEqual(80)
  expect(listed).toBeGreaterThanOrEqual(65)
  expect(warned).toBeLessThanOrEqual(5)
  expect(denied).toBeLessThanOrEqual(0.5)
  expect(Math.max(...rows.map((row) => row.warned))).toBeLessThanOrEqual(8)
  expect(Math.max(...rows.map((row) => row.artifactKB))).toBeLessThan(1_000)
})
