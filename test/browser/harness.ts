import * as Fs from "node:fs"
import * as Path from "node:path"
import { pathToFileURL } from "node:url"
import { chromium } from "playwright-core"
import { afterAll, expect, onTestFinished } from "vitest"
import { madeUp, replay } from "../../scripts/support/Histories.ts"
import { emptyRepo } from "../support/fixtures.ts"

export const PHONE = { viewport: { width: 360, height: 640 }, isMobile: true, hasTouch: true }

const executablePath = process.env.PATH.split(Path.delimiter)
  .map((folder) => Path.join(folder, "chromium"))
  .find(Fs.existsSync)
if (!executablePath) throw new Error("These tests need chromium on PATH")
const browser = await chromium.launch({
  executablePath,
  args: ["--disable-background-networking", "--disable-component-update", "--disable-quic"],
})
afterAll(() => browser.close())

/** The test fails if the page throws, logs or asks for anything. */
export const open = async (url, options = {}) => {
  const page = await browser.newPage({ offline: true, ...options })
  const trouble = []
  page.on("pageerror", ({ message }) => trouble.push(message))
  page.on("console", (message) => trouble.push(message.text()))
  page.on("request", (request) => request.isNavigationRequest() || trouble.push(request.url()))
  onTestFinished(async () => {
    await page.close()
    expect(trouble).toEqual([])
  })
  page.setDefaultTimeout(30_000)
  await page.goto(url)
  return page
}

export const reportOf = (repo, { flags = [], ...options } = {}) => {
  expect(repo.wjson(["report", "--out", "../page.html", ...flags])).toMatchObject({ code: 0, stderr: "" })
  return open(pathToFileURL(repo.path("../page.html")).href, options)
}

export const minedRepo = (...flags) => {
  const repo = emptyRepo()
  replay(repo, madeUp(1_000, 600))
  expect(repo.wjson(["mine", ...flags]).code).toBe(0)
  return repo
}

export const press = async (page, ...keys) => {
  for (const key of keys) await page.keyboard.press(key)
}

export const texts = (page, selector) => page.locator(selector).allTextContents()

export const isOnScreen = (page, selector) =>
  page.locator(selector).evaluate((element) => {
    const { top, bottom, width, height } = element.getBoundingClientRect()
    return width > 0 && height > 0 && top >= 0 && bottom <= innerHeight
  })
