import { describe, expect, it } from "vitest"
import { B, guardedRepo, RULES } from "../support/fixtures.ts"
import { filesNamed, isOnScreen, minedRepo, press, reportOf, texts } from "./harness.ts"

describe("the map", () => {
  const focus = (page) =>
    page.locator(":focus").evaluate((tile) => ({ ...tile.getBoundingClientRect().toJSON(), label: tile.ariaLabel }))

  it("can be searched, zoomed and read with the keyboard alone", async () => {
    const page = await reportOf(minedRepo())
    await press(page, "/")
    await page.keyboard.type("FILE1.ts")
    await press(page, "Enter")
    expect(await page.textContent("#matches")).toBe("1 file")
    expect(await page.textContent("#detail h2")).toBe("packages/p0/src/d0/file1.ts")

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
      expect(await isOnScreen(page, ":focus")).toBe(true)
      expect(await isOnScreen(page, "#readout")).toBe(true)
      expect(await page.textContent("#readout")).toBe((await focus(page)).label)
    }
    expect(reached.size).toBe(await page.locator("#map .stop").count())
    expect(reached).toContain("file-23.ts: 1 commit, 0 of them fixes or reverts")
  })
})
