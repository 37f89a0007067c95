import * as Fs from "node:fs"
import * as Path from "node:path"
import { pathToFileURL } from "node:url"
import { chromium, firefox } from "playwright-core"
import { afterAll, expect, onTestFinished } from "vitest"
import { madeUp, replay } from "../../scripts/support/Histories.ts"
import { emptyRepo } from "../support/fixtures.ts"

export const PHONE = { viewport: { width: 360, height: 640 }, isMobile: true, hasTouch: true }

/**
 * Debian's Firefox is driven over WebDriver BiDi. That holds playwright-core at 1.64: later versions open each page with
 * `emulation.setMediaFeaturesOverride`, which Firefox 153 lacks.
 */
const isFirefox = process.env.WJSON_BROWSER === "firefox"

const findProgram = (...names) => {
  const paths = names.flatMap((name) => process.env.PATH.split(Path.delimiter).map((folder) => Path.join(folder, name)))
  const found = paths.find(Fs.existsSync)
  if (!found) throw new Error(`These tests need ${names.join(" or ")} on PATH`)
  return found
}

/** A stock Firefox ignores a page's colour scheme and touch options, so it is started with them as preferences. */
const preferencesFor = ({ colorScheme, hasTouch }) => ({
  "network.dns.disabled": true,
  "layout.css.prefers-color-scheme.content-override": colorScheme === "dark" ? 0 : 1,
  // Bits: 1 is a coarse pointer, 2 a fine one, and 4 one that can hover.
  "ui.primaryPointerCapabilities": hasTouch ? 1 : 6,
})

const launch = (firefoxUserPrefs) =>
  isFirefox
    ? firefox.launch({
        channel: "moz-firefox",
        executablePath: findProgram("firefox-esr", "firefox"),
        firefoxUserPrefs,
      })
    : chromium.launch({
        executablePath: findProgram("chromium"),
        args: ["--disable-background-networking", "--disable-component-update", "--disable-quic"],
      })

const browsers = new Map()
afterAll(() => Promise.all([...browsers.values()].map((browser) => browser.close())))

const browserFor = async (options) => {
  const preferences = isFirefox ? preferencesFor(options) : {}
  const key = JSON.stringify(preferences)
  if (!browsers.has(key)) browsers.set(key, await launch(preferences))
  return browsers.get(key)
}

/** Playwright cannot send a touch to a stock Firefox, so there a click stands in for it. */
export const tap = (page, selector, options) =>
  isFirefox ? page.click(selector, options) : page.tap(selector, options)

/** For a test of what only a real touch shows. */
export const canTouch = !isFirefox

/** The test fails if the page throws, logs or asks for anything. */
export const open = async (url, options = {}) => {
  const browser = await browserFor(options)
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

/** Opens a file's panel, and gives its text. */
export const detailOf = async (page, path) => {
  await page.fill("#search", path)
  await press(page, "Enter")
  return page.textContent("#detail")
}

export const texts = (page, selector) => page.locator(selector).allTextContents()

export const isOnScreen = (page, selector) =>
  page.locator(selector).evaluate((element) => {
    const { top, bottom, width, height } = element.getBoundingClientRect()
    return width > 0 && height > 0 && top >= 0 && bottom <= innerHeight
  })

/** Empty files at these paths, for a fixture. */
export const filesNamed = (paths) => Object.fromEntries(paths.map((path) => [path, ""]))
