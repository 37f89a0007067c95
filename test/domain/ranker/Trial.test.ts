import { expect, it } from "vitest"
import { score } from "../../../src/domain/mining/Backtest.ts"
import * as Trial from "../../../src/domain/ranker/Trial.ts"
import { append, project } from "./project.ts"

const ERRORS = "src/errors.js"
const DOCS = "docs/errors.md"
const declare = (code) => ({ [ERRORS]: append(`export const ERR_${code} = 1`) })
const describe = (code) => ({ [DOCS]: append(`- ERR_${code}`) })
const other = { "src/other.js": append("work()") }

/** Scores a commit that leaves the docs behind, and then these. */
const scoreWith = (...later) => {
  const repo = project()
  for (let index = 0; index < 12; index++) repo.commit("Add", { ...declare(`K${index}`), ...describe(`K${index}`) })
  const trial = Trial.make(3)
  const judge = (step) => trial.judge(step, new Set())
  repo.commit("Add walnut", declare("WALNUT"), judge)
  for (const [index, files] of later.entries()) repo.commit(`Later ${index}`, files, judge)
  return score(trial.answers())
}

it("says which later commit bore a warning out", () => {
  const { borneOut, examples } = scoreWith(...Array(6).fill(other), { ...describe("WALNUT"), ...other })
  expect(borneOut.count).toBe(1)
  expect(examples.borneOut).toMatchObject([
    { subject: "Add walnut", partner: DOCS, borneOutBy: { subject: "Later 6" } },
  ])
  expect(examples.warned.map(({ subject }) => subject)).not.toContain("Add walnut")
})

it.each([
  ["an edit of the partner alone, at once", [{ [DOCS]: append("See above.") }], 1],
  ["a release that changes the partner alone", [{ [DOCS]: append("Since 4.12.6") }], 0],
  ["an edit of the partner alone, much later", [...Array(6).fill(other), { [DOCS]: append("See above.") }], 0],
  ["the next change of both files", [{ ...declare("PECAN"), ...describe("PECAN") }], 0],
  ["nothing", [other], 0],
])("after %s, counts as borne out", (_, later, count) => {
  expect(scoreWith(...later).borneOut.count).toBe(count)
})

it("counts each commit once, however many of its files could be left out", () => {
  const { caught, several } = scoreWith(other, { ...declare("OAK"), ...describe("OAK"), ...other })
  expect(caught.of).toBe(1)
  expect(several.of).toBe(1)
})
