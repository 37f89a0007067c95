import { expect, it } from "vitest"
import { CORPUS } from "../../scripts/support/Histories.ts"
import { macroAverage, measureReach } from "../../scripts/support/Reach.ts"

it.runIf(CORPUS)("the built miner and Assessor keep their reach on the public histories", { timeout: 900_000 }, () => {
  const rows = [...measureReach().values()]
  const { caught, caughtInCode, rightWhenNamed, warned, denied } = macroAverage(rows)
  expect(rows).toHaveLength(6)
  expect(caught).toBeGreaterThanOrEqual(20)
  expect(caughtInCode).toBeGreaterThanOrEqual(8)
  expect(rightWhenNamed).toBeGreaterThanOrEqual(80)
  expect(warned).toBeLessThanOrEqual(5)
  expect(denied).toBeLessThanOrEqual(0.5)
  expect(Math.max(...rows.map((row) => row.warned))).toBeLessThanOrEqual(8)
  expect(Math.max(...rows.map((row) => row.artifactKB))).toBeLessThan(1_000)
})
