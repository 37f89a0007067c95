import { describe, expect, it } from "vitest"
import { A, B, guardedRepo, RULES } from "../support/fixtures.ts"
import { canTouch, filesNamed, isOnScreen, open, PHONE, reportOf, tap, texts } from "./harness.ts"

describe("on a phone", () => {
  it("shows the chosen file at once, and Back returns to where it was chosen", async () => {
    const page = await reportOf(guardedRepo(), PHONE)
    const tile = `#map .tile[aria-label^="${B}"]`
    for (const [control, path] of [
      [tile, B],
      ["#hurts button", A],
      [`#files button[aria-label="${B}"]`, B],
    ]) {
      await tap(page, control)
      expect(await page.textContent("#detail h2")).toBe(path)
      expect(await isOnScreen(page, "#detail h2")).toBe(true)
      expect(await isOnScreen(await open(page.url(), PHONE), "#detail h2")).toBe(true)
      // In Firefox, Playwright's own goBack never returns from a step to an address with no fragment.
      await page.evaluate(() => history.back())
      await expect.poll(() => page.evaluate(() => location.hash), { timeout: 10_000 }).toBe("")
      await expect.poll(() => isOnScreen(page, control), { timeout: 10_000, message: control }).toBe(true)
    }
  })

  const withFolders = () =>
    guardedRepo(RULES, filesNamed(["src/deep/one.ts", "src/deep/two.ts", "lib/x.ts", "lib/y.ts"]))

  it("gives each folder's heading, and each folder above, room for a finger", async () => {
    const page = await reportOf(withFolders(), PHONE)
    const folder = '#map .open[aria-label^="src/"]'
    const { y: top } = await page.locator(folder).boundingBox()
    const inside = await page.locator('#map .tile:not(.stop)[aria-label^="src/"]').all()
    expect(inside.length).toBeGreaterThan(0)
    for (const tile of inside) expect((await tile.boundingBox()).y - top).toBeGreaterThanOrEqual(44)
    await tap(page, folder, { position: { x: 30, y: 36 } })
    expect(await texts(page, "#trail button")).toEqual(["repo", "src"])
    for (const crumb of await page.locator("#trail button").all()) {
      const { width, height } = await crumb.boundingBox()
      expect(Math.min(width, height)).toBeGreaterThanOrEqual(44)
    }
  })

  it.runIf(canTouch)("describes the tile that was tapped", async () => {
    const page = await reportOf(withFolders(), PHONE)
    const described = () => expect.poll(() => page.textContent("#readout"), { timeout: 10_000 })
    await page.tap('#map .open[aria-label^="src/"]', { position: { x: 30, y: 20 } })
    await described().toMatch(/^src\/: 5 files/)
    await page.tap(`#map .tile[aria-label^="${B}"]`)
    await described().toMatch(/^src\/b\.ts: 1 commit/)
    await page.tap("#trail button")
    await described().toMatch(/^repo: /)
  })

  it("shows paths whole, and breaks them only between words", async () => {
    const long = "packages/runtime-core/components/keep-alive/configuration/test_assertion_rewriting_with_plugins.py"
    const rules = { fragileFiles: [long], coChangePatterns: [{ files: [long, B] }] }
    const page = await reportOf(guardedRepo(rules, filesNamed([long])), PHONE)
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(360)
    for (const selector of ["#hurts button", "#links button", "#detail h2", "#files button"]) {
      const lines = await page
        .locator(selector)
        .first()
        .evaluate((element) => {
          const rows = new Map()
          const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT)
          for (let node = walker.nextNode(); node; node = walker.nextNode()) {
            for (const [at, letter] of [...node.data].entries()) {
              const range = new Range()
              range.setStart(node, at)
              range.setEnd(node, at + 1)
              const { top } = range.getBoundingClientRect()
              rows.set(top, (rows.get(top) ?? "") + letter)
            }
          }
          return [...rows.values()]
        })
      expect(lines.join("")).toBe(long)
      expect(lines.length).toBeGreaterThan(1)
      expect(lines.slice(0, -1).filter((line) => !/[/_.]$/.test(line))).toEqual([])
    }
  })
})
