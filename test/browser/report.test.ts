import * as Fs from "node:fs"
import * as Path from "node:path"
import { pathToFileURL } from "node:url"
import { chromium } from "playwright-core"
import { afterAll, expect, it, onTestFinished } from "vitest"
import { madeUp, replay } from "../../scripts/support/Histories.ts"
import { A, ARTIFACT, artifact, B, emptyRepo, guardedRepo, RULES } from "../support/fixtures.ts"

const executablePath = process.env.PATH.split(Path.delimiter)
  .map((folder) => Path.join(folder, "chromium"))
  .find(Fs.existsSync)
if (!executablePath) throw new Error("These tests need chromium on PATH")
const browser = await chromium.launch({
  executablePath,
  args: ["--disable-background-networking", "--disable-component-update", "--disable-quic"],
})
afterAll(() => browser.close())

const reportOf = async (repo, options = {}) => {
  expect(repo.wjson(["report", "--out", "../page.html"])).toMatchObject({ code: 0, stderr: "" })
  const page = await browser.newPage({ offline: true, ...options })
  const trouble = []
  page.on("pageerror", ({ message }) => trouble.push(message))
  page.on("console", (message) => trouble.push(message.text()))
  page.on("request", (request) => request.isNavigationRequest() || trouble.push(request.url()))
  onTestFinished(() => expect(trouble).toEqual([]))
  await page.goto(pathToFileURL(repo.path("../page.html")).href)
  return page
}

const minedRepo = () => {
  const repo = emptyRepo()
  replay(repo, madeUp(1_000, 1_000))
  repo.wjson(["mine"])
  return repo
}

it("shows partners with counts, the evidence's age and the backtest's own figures", async () => {
  const repo = minedRepo()
  const { caught } = JSON.parse(repo.wjson(["backtest", "--json"]).stdout)
  const page = await reportOf(repo)
  expect(await page.textContent("#figures dt")).toBe(`${((100 * caught.count) / caught.of).toFixed(1)}%`)
  expect(await page.textContent("#notes")).toContain("0 commits behind HEAD")
  await page.click("#links button")
  expect(await page.textContent("#detail")).toMatch(/together in \d+ of its last \d+ commits/)
})

it("can be searched, zoomed and read with the keyboard alone", async () => {
  const page = await reportOf(minedRepo())
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key)
  }
  const trail = () => page.locator("#trail button").allTextContents()
  await press("/")
  await page.keyboard.type("FILE1.ts")
  await press("Enter")
  expect([await page.textContent("#matches"), await page.textContent("#detail h2")]).toEqual([
    "1 file",
    "packages/p0/src/d0/file1.ts",
  ])

  await page.focus("#trail button")
  await press("Tab", "Enter", "ArrowRight", "Enter", "Enter")
  expect((await trail()).slice(0, 3)).toEqual(["repo", "packages", "p1/src"])
  await press("Enter")
  expect(await page.textContent("#detail h2")).toMatch(/^packages\/p1\/src\/d\d+\/file\d+\.ts$/)
  await press("Escape", "Escape", "Escape")
  expect(await trail()).toEqual(["repo"])
})

it("works from hand-written rules alone, with or without git, and lists waivers", async () => {
  const waivers = [{ path: A, partner: B, reason: "comment only", expires: "2020-01-01" }]
  for (const files of [{}, { ".git": null }]) {
    const page = await reportOf(guardedRepo().write({ [ARTIFACT]: { manual: { ...RULES, waivers } }, ...files }))
    expect(await page.textContent("#detail")).toMatch(
      /recorded, tier OBSERVED.*rounding broke twice.*reverted in March.*src\/b\.ts/,
    )
    expect(await page.textContent("#waivers")).toContain("Expired 2020-01-01: comment only")
    expect([await page.locator("#figures dt").count(), await page.locator(".tile.fragile").count()]).toEqual([0, 1])
  }
})

it("keeps repository text as text", async () => {
  const markup = `</script><!--data--><img src=x onerror="console.log(1)">$&`
  const path = `<b>${markup.replaceAll("/", "|")}`
  const page = await reportOf(
    guardedRepo(
      { fragileFiles: [{ path, reason: `${markup}\u202e`, evidence: [{ claim: markup, command: markup }] }] },
      { [path]: "" },
      "<i>repo",
    ),
  )
  expect(await page.locator("img, b, h1 i").count()).toBe(0)
  expect(await page.textContent("#detail")).toContain(`${markup}\\u202e`)
})

it("follows the light or dark setting, and fits a phone", async () => {
  const brightness = async (colorScheme) => {
    const page = await reportOf(guardedRepo(), { colorScheme, viewport: { width: 380, height: 700 } })
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(380)
    return page.evaluate(() => Number(getComputedStyle(document.body).backgroundColor.match(/\d+/)[0]))
  }
  expect([(await brightness("light")) > 200, (await brightness("dark")) < 50]).toEqual([true, true])
})

it.each([
  ["in folders", madeUp(50_000, 0).base],
  ["in one folder", Array.from({ length: 50_000 }, (_, index) => `file${index}.ts`)],
])("draws a bounded page for 50,000 files %s", async (_, paths) => {
  const repo = emptyRepo().write({
    [ARTIFACT]: artifact(
      { fragileFiles: [paths[777]] },
      { fileIndex: Object.fromEntries(paths.map((path) => [path, {}])) },
    ),
  })
  const page = await reportOf(repo)
  expect(await page.locator("*").count()).toBeLessThan(10_000)
  expect(await page.locator(".tile.fragile, .tile.holds-fragile").count()).toBe(1)
  await page.fill("#search", "file49999")
  expect(await page.locator("#files tr").count()).toBe(1)
})

it("does not write over a file that is not a page", () => {
  const repo = guardedRepo()
  expect([repo.wjson(["report", "--out", ARTIFACT]).code, repo.git("status", "--porcelain")]).toEqual([1, ""])
})
