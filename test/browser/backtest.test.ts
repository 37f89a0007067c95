import { expect, it } from "vitest"
import { madeUp, replay } from "../../scripts/support/Histories.ts"
import { emptyRepo } from "../support/fixtures.ts"
import { reportOf, texts } from "./harness.ts"

const minedWith = (commits) => {
  const repo = emptyRepo()
  replay(repo, madeUp(1_000, commits))
  expect(repo.wjson(["mine"]).code).toBe(0)
  return repo
}

const percentOf = ({ count, of }) => `${((100 * count) / of).toFixed(1)}%`

it("gives the figures and examples of wjson backtest, in a long history too", async () => {
  const repo = minedWith(1_500)
  const score = JSON.parse(repo.wjson(["backtest", "--json"]).stdout)
  expect(score.tested).toBe(301)
  const page = await reportOf(repo)
  expect(await page.textContent("#method")).toContain("the newest 301 commits")
  expect(await page.textContent("#figures")).toMatch(/Benefits: higher is better.*Costs: lower is better/s)
  expect(await texts(page, "#verdict dt")).toEqual([score.caught, score.warned, score.denied].map(percentOf))
  expect(await texts(page, "#costs dd .quiet")).toEqual(
    [score.warned, score.denied, score.cautioned].map(({ count, of }) => `${count} of ${of} commits`),
  )
  const { file, partner, commit, counts } = score.examples.caught[0]
  const example = await page.textContent("#benefits-examples li")
  expect(example).toContain(`A change to ${file} that forgot ${partner} would have been told.${commit.slice(0, 7)}`)
  expect(example).toContain(counts)
  expect(await page.textContent("#notes")).toContain("0 commits behind HEAD")
})

it("names the name behind a warning, and the later commit that bore it out", async () => {
  const repo = minedWith(300)
  const codesUpTo = (length) => Array.from({ length }, (_, index) => `ERR_CASE_${index}`)
  const source = (length) => ({
    "src/errors.ts": codesUpTo(length)
      .map((code) => `export const ${code} = 1\n`)
      .join(""),
  })
  const docs = (length) => ({
    "docs/errors.md": codesUpTo(length)
      .map((code) => `- ${code}\n`)
      .join(""),
  })
  for (let length = 20; length < 30; length++) repo.commit("Add a code", { ...source(length), ...docs(length) })
  repo.commit("Add a code in haste", source(30))
  const repair = repo.commit("Document it for dev@example.invalid", docs(30))
  const page = await reportOf(repo)
  const example = await page.textContent('#benefits-examples li:has-text("a later commit")')
  expect(example).toContain("A change to src/errors.ts would have been asked for docs/errors.md, which a later commit")
  expect(example).toContain("ERR_CASE_29")
  expect(example).toContain(`Changed in ${repair.slice(0, 7)} Document it for …`)
  expect(await page.textContent("#benefits")).toMatch(/borne out by a later commitToo few cases to tell: [1-9]/)
})

it("gives no percentage of too few cases, and says so", async () => {
  const repo = emptyRepo()
  const { base, steps } = madeUp(1_000, 400)
  const alone = steps.map(({ kind, changes }) => ({ kind, changes: changes.slice(0, 1) }))
  const together = { changes: base.slice(0, 2).map((path) => ["M", path]) }
  replay(repo, { base, steps: [...alone, together] })
  repo.wjson(["mine"])
  const page = await reportOf(repo)
  expect(await page.textContent("#benefits")).not.toContain("%")
  expect(await texts(page, "#benefits dd .quiet")).toEqual(
    expect.arrayContaining(["Too few cases to tell: 0 of 1 commit", "Too few cases to tell: none came up"]),
  )
  expect(await page.textContent("#costs dt")).toMatch(/^[\d.]+%$/)
})

it("says why a short history has no figures", async () => {
  const page = await reportOf(minedWith(20))
  expect(await page.locator("#backtest").count()).toBe(0)
  expect(await page.textContent("#notes")).toContain("too few commits to measure")
})
