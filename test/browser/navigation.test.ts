import { describe, expect, it } from "vitest"
import { A, B, guardedRepo, RULES } from "../support/fixtures.ts"
import { canTouch, isOnScreen, minedRepo, open, PHONE, press, reportOf, tap, texts } from "./harness.ts"

const filesNamed = (paths) => Object.fromEntries(paths.map((path) => [path, ""]))
const placeOf = async (page) => [await page.textContent("#detail h2"), ...(await texts(page, "#trail button"))]
const expectPlace = (page, ...place) => expect.poll(() => placeOf(page), { timeout: 10_000 }).toEqual(place)

describe("the reader's place", () => {
  it("survives Back, Forward, a reload and a copied link", async () => {
    const odd = "lib/50% a+b&c=#d.ts"
    const page = await reportOf(guardedRepo(RULES, filesNamed([odd])))
    await page.click(`#files button[aria-label="${A}"]`)
    await page.click(`#detail .partners button[aria-label="${B}"]`)
    await page.click('#map .stop[aria-label^="src/"]', { position: { x: 5, y: 5 } })
    await expectPlace(page, B, "repo", "src")
    await page.reload()
    await expectPlace(page, B, "repo", "src")
    await page.goBack()
    await expectPlace(page, B, "repo")
    await page.goBack()
    await expectPlace(page, A, "repo")
    await page.goForward()
    await page.goForward()
    await page.fill("#search", "50%")
    await press(page, "Enter")

    const copy = await open(page.url())
    await expectPlace(copy, odd, "repo", "src")
    expect([await copy.inputValue("#search"), await copy.textContent("#matches")]).toEqual(["50%", "1 file"])
  })

  it.each([
    ["a desktop", {}],
    ["a phone", PHONE],
  ])("in a long list of partners is kept by Back, on %s", async (_, device) => {
    const partners = Array.from({ length: 40 }, (_, index) => `lib/part${index}.ts`)
    const page = await reportOf(guardedRepo({ needs: [{ path: A, partners }] }, filesNamed(partners)), device)
    await page.click(`#links button[aria-label="${A}"]`)
    await page.click("#detail >> text=Show more")
    const link = '.partners button[aria-label="lib/part33.ts"]'
    const topOf = () => page.locator(link).evaluate((element) => Math.round(element.getBoundingClientRect().top))
    await page.locator(link).evaluate((element) => element.scrollIntoView({ block: "center" }))
    const top = await topOf()
    await page.click(link)
    await expectPlace(page, "lib/part33.ts", "repo")
    // A second visit to the first file must not replace what is remembered of the first.
    await page.click(`#detail button[aria-label="${A}"]`)
    await page.click('.partners button[aria-label="lib/part0.ts"]')
    for (const file of [A, "lib/part33.ts", A]) {
      await page.goBack()
      await expectPlace(page, file, "repo")
    }
    await expect.poll(() => page.locator(`${link}:focus`).count(), { timeout: 10_000 }).toBe(1)
    await expect.poll(topOf, { timeout: 10_000 }).toBe(top)
    expect(await page.textContent("#detail")).not.toContain("Show more")
  })

  it("says so when a link names what this report lacks", async () => {
    const { href } = new URL("#file=old%.ts&folder=nowhere/", (await reportOf(guardedRepo())).url())
    const page = await open(href)
    await expectPlace(page, "old%.ts", "repo")
    expect(await page.textContent("#detail")).toContain("This report has no such file.")
  })
})

it("opens an exact match on Enter, before busier files that only contain it", async () => {
  const [persian, sinhala, emoji] = ["docs/می\u200cخواهم.md", "docs/ශ්\u200dරී.md", "docs/👩\u200d💻.md"]
  const paths = ["a.ts", "lib/a.ts.snap", "lib/Makefile", "lib/makefile", "docs/cafe\u0301.md", persian, sinhala, emoji]
  const page = await reportOf(guardedRepo({ fragileFiles: [A, "lib/a.ts.snap"] }, filesNamed(paths)))
  for (const [typed, found] of [
    ["a.ts", "a.ts"],
    [".\\src\\a.ts", A],
    ["lib/makefile", "lib/makefile"],
    ["b", B],
    ["café", "docs/cafe\u0301.md"],
    ["می\u200cخواهم", persian],
    ["ශ්රී", sinhala],
    [emoji, emoji],
  ]) {
    await page.fill("#search", typed)
    await press(page, "Enter")
    expect(await page.textContent("#detail h2"), typed).toBe(found)
  }
})

describe("the map", () => {
  const focus = (page) =>
    page.locator(":focus").evaluate((tile) => ({ ...tile.getBoundingClientRect().toJSON(), label: tile.ariaLabel }))

  it("can be searched, zoomed and read with the keyboard alone", async () => {
    const page = await reportOf(minedRepo())
    await press(page, "/")
    await page.keyboard.type("FILE1.ts")
    await press(page, "Enter")
    expect([await page.textContent("#matches"), await page.textContent("#detail h2")]).toEqual([
      "1 file",
      "packages/p0/src/d0/file1.ts",
    ])

    await page.focus("#trail button")
    await press(page, "Tab", "Enter", "ArrowRight", "Enter", "Enter")
    expect((await texts(page, "#trail button")).slice(0, 3)).toEqual(["repo", "packages", "p1/src"])
    await press(page, "Enter")
    expect(await page.textContent("#detail h2")).toMatch(/^packages\/p1\/src\/d\d+\/file\d+\.ts$/)
    await press(page, "Escape", "Escape", "Escape")
    expect(await texts(page, "#trail button")).toEqual(["repo"])
  })

  it("describes the tile under the mouse, and the folder once the mouse has left", async () => {
    const page = await reportOf(guardedRepo())
    await page.hover(`#map .tile[aria-label^="${B}"]`)
    expect(await page.textContent("#readout")).toMatch(/^src\/b\.ts: /)
    await page.hover("#map-title")
    expect(await page.textContent("#readout")).toMatch(/^repo: /)
  })

  it("moves as the arrows point, reaches every tile, and keeps the focused one on screen and named", async () => {
    const paths = Array.from({ length: 24 }, (_, index) => `file-${index}.ts`)
    const repo = guardedRepo(RULES, filesNamed(paths))
    for (let count = 1; count < 9; count++) {
      repo.commit("work", Object.fromEntries(paths.slice(0, count).map((path) => [path, `${count}`])))
    }
    const page = await reportOf(repo, { viewport: { width: 1000, height: 420 } })
    await page.locator("#trail button").evaluate((button) => button.focus({ preventScroll: true }))
    await press(page, "Tab")
    const isBeyond = {
      ArrowRight: (from, to) => to.left >= from.right && to.top < from.bottom && to.bottom > from.top,
      ArrowDown: (from, to) => to.top >= from.bottom && to.left < from.right && to.right > from.left,
      ArrowLeft: (from, to) => isBeyond.ArrowRight(to, from),
      ArrowUp: (from, to) => isBeyond.ArrowDown(to, from),
    }
    const reached = new Set([(await focus(page)).label])
    for (const label of reached) {
      for (const key of Object.keys(isBeyond)) {
        await page.focus(`#map .stop[aria-label="${label}"]`)
        const from = await focus(page)
        await press(page, key)
        const to = await focus(page)
        if (to.label !== label) expect(isBeyond[key](from, to), `${key} from ${label}`).toBe(true)
        reached.add(to.label)
      }
      expect([await isOnScreen(page, ":focus"), await isOnScreen(page, "#readout")]).toEqual([true, true])
      expect(await page.textContent("#readout")).toBe((await focus(page)).label)
    }
    expect(reached.size).toBe(await page.locator("#map .stop").count())
    expect(reached).toContain("file-23.ts: 1 commit, 0 of them fixes or reverts")
  })
})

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
      expect([await page.textContent("#detail h2"), await isOnScreen(page, "#detail h2")]).toEqual([path, true])
      expect(await isOnScreen(await open(page.url(), PHONE), "#detail h2")).toBe(true)
      await page.goBack()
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
      expect([lines.join(""), lines.length > 1]).toEqual([long, true])
      expect(lines.slice(0, -1).filter((line) => !/[/_.]$/.test(line))).toEqual([])
    }
  })
})
