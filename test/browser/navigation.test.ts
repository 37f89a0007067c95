import { describe, expect, it } from "vitest"
import { A, B, guardedRepo, RULES } from "../support/fixtures.ts"
import { filesNamed, open, PHONE, press, reportOf, texts } from "./harness.ts"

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
    expect(await copy.inputValue("#search")).toBe("50%")
    expect(await copy.textContent("#matches")).toBe("1 file")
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
