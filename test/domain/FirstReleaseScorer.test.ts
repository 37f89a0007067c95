import { expect, it } from "vitest"
import * as Scorer from "../../src/domain/mining/compatibility/Scorer.ts"

const needOf = (sizes, ages, change = ["a.c"]) => {
  const historyOf = (path) => (path === "a.c" ? { sizes, partners: new Map([["b.c", ages]]) } : undefined)
  return Scorer.make().strongest({ historyOf, shapes: new Map() }, change)?.need
}

it("scores as the runtimes that read the stored threshold do", () => {
  const vote = (age) => 2 ** (-age / 25)
  expect(needOf([2, 2, 2], [0, 1, 2])).toBe(Math.round(1000 * (vote(0) + vote(1) + vote(2))))
  expect(needOf([2, 2, 2, 1], [0, 1, 2])).toBe(Math.round((1000 * (vote(0) + vote(1) + vote(2))) / (1 + vote(3))))
})

it("suspects nothing of a file that mostly changes alone, or of a change that has the partner", () => {
  expect([needOf([1, 1, 1, 1, 2, 2, 2], [4, 5, 6]), needOf([2, 2, 2], [0, 1, 2], ["a.c", "b.c"])]).toEqual([
    undefined,
    undefined,
  ])
})
