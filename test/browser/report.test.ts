import { expect, it } from "vitest"
import { madeUp, replay } from "../../scripts/support/Histories.ts"
import { A, ARTIFACT, artifact, B, emptyRepo, guardedRepo, RULES } from "../support/fixtures.ts"
import { journalOf } from "../support/journal.ts"
import { detailOf, minedRepo, reportOf, texts } from "./harness.ts"

it("says what wjson is, how to turn it on, and what a tier means", async () => {
  const repo = guardedRepo({ fragileFiles: [{ path: A, evidence: ["reverted"] }, { path: B }] })
  const page = await reportOf(repo)
  expect(await page.innerText("#about")).toContain("names the file that was left out")
  const commands = await texts(page, "#about code")
  expect(commands).toEqual(["wjson setup", "wjson install --with-hook --findings --second-look"])
  for (const command of commands) {
    const [, name, ...flags] = command.split(" ")
    const help = repo.wjson([name, "--help"])
    expect(help.stdout).toContain(`wjson ${name}`)
    for (const flag of flags) expect(help.stdout).toContain(flag)
  }
  expect(await detailOf(page, A)).toMatch(/OBSERVED means that evidence is on record.*can be blocked/)
  expect(await detailOf(page, B)).toMatch(/ASSERTED means that no evidence is on record.*only draws a warning/)
})

it("gives a pair the same counts everywhere, and says which counts leave out routine commits", async () => {
  const repo = minedRepo()
  for (let round = 0; round < 26; round++) {
    const subject = round % 2 === 0 ? `Release 1.${round}.0` : "fix the port"
    repo.commit(subject, { "aaa/client.ts": `${round}`, "aaa/server.ts": `${round}` })
  }
  repo.wjson(["mine"])
  const page = await reportOf(repo)
  await page.click("#links >> text=Show more")
  const counts = "together in 26 of its last 26 commits"
  expect(await texts(page, '#links li:has([aria-label="aaa/client.ts"]) .quiet')).toEqual([`client.ts: ${counts}`])
  const detail = await detailOf(page, "aaa/client.ts")
  expect(detail).toContain(counts)
  expect(detail).toContain("26 commits, 13 of them fixes or reverts, and 13 routine")
  expect(detail).toContain("13 fixes in its last 13 commits, routine ones aside")
  expect(await page.textContent("#hurts")).toContain("13 fixes in its last 13 commits, routine ones aside")
  expect(await page.textContent("#counting")).toContain("Routine commits (13 here)")
})

it("keeps a package's name in a commit's subject, and leaves out an email address", async () => {
  const repo = guardedRepo()
  repo.commit("Move to @types/node and react@18.2.0 for dev@example.invalid", { [A]: "1", [B]: "1" })
  const page = await reportOf(repo)
  expect(await page.textContent(".partners .commit bdi")).toBe("Move to @types/node and react@18.2.0 for …")
})

it("shows a partner's counts, and the three commits that explain gives", async () => {
  const repo = minedRepo()
  const page = await reportOf(repo)
  await page.click("#links button")
  const explained = repo.wjson(["explain", await page.textContent("#detail h2")]).stdout
  const [, partner, ...commits] = explained.slice(explained.indexOf("Partners")).replaceAll('"', "").split(/\n +/)
  const shown = await texts(page, ".partners > li:first-child > :is(button, p)")
  expect(shown[1]).toMatch(/together in \d+ of its last \d+ commits/)
  expect(`${shown[0]} (${shown[1]})`).toBe(partner)
  expect(shown.slice(2)).toEqual(commits.slice(0, 3))
})

it("lists mine's own top files and pairs first, and says how many it leaves out", async () => {
  const repo = emptyRepo()
  const { base, steps } = madeUp(1_000, 1_000)
  // The more fixes a file has, the later its path and the lower its share of fixes.
  const repairs = base.slice(900, 908).flatMap((path, index) =>
    Array.from({ length: 3 + 2 * index }, (_, nth) => ({
      kind: nth < index ? "other" : "fix",
      changes: [["M", path]],
    })),
  )
  replay(repo, { base, steps: [...steps, ...repairs] })
  const summary = repo.wjson(["mine"]).stdout
  const total = Number(/(\d+) fragile files/.exec(summary)[1])
  const page = await reportOf(repo)
  const listed = async (id) => (await texts(page, `${id} li > p:first-child`)).slice(0, 3)
  const told = (pattern) => [...summary.matchAll(pattern)].map(([, paths]) => paths.replace(" and ", " with "))
  expect(await listed("#hurts")).toEqual(told(/- (\S+): /g))
  expect(await listed("#links")).toEqual(told(/- (\S+ and \S+): /g))
  expect(await page.textContent("#hurts")).toContain(`Showing 5 of ${total}.`)
  await page.click("#hurts >> text=Show more")
  expect(await page.locator("#hurts li").count()).toBe(total)
})

it("counts a commit once for a folder, and says what it left out and when it was written", async () => {
  const repo = guardedRepo()
  repo.commit("fix both", { [A]: "1", [B]: "1" })
  const bulk = Object.fromEntries(Array.from({ length: 40 }, (_, index) => [`lib/${index}.ts`, `${index}`]))
  const head = repo.commit("reformat", { ...bulk, [A]: "2" })
  const page = await reportOf(repo)
  expect(await page.getAttribute('#map .stop[aria-label^="src/"]', "aria-label")).toBe(
    "src/: 3 files; 2 commits, 1 of them fixes or reverts; 1 fragile file",
  )
  expect(await page.textContent("#counting")).toMatch(
    /3 commits.*merged branch counts by its own commits.*more than 30 files \(1 here\)/,
  )
  const [, written, at] = /written (.* UTC) at (\w+)/.exec(await page.textContent("#summary"))
  expect(Math.abs(Date.now() - Date.parse(written))).toBeLessThan(3_600_000)
  expect(at).toBe(head.slice(0, 7))
})

it("shows a deleted or renamed file as gone, and as nothing else", async () => {
  const repo = minedRepo()
  const before = await reportOf(repo)
  const [deleted, renamed] = await texts(before, "#hurts li button")
  const [file, partner] = await texts(before, "#links li:has(button) button")
  repo.git("mv", renamed, "moved.ts")
  repo.commit("tidy", { [deleted]: null })
  repo.write({ [partner]: null })
  const page = await reportOf(repo)
  await detailOf(page, file)
  for (const gone of [deleted, renamed, partner]) {
    expect(await page.locator(`button[aria-label^="${gone}"]`).count()).toBe(0)
    expect((await texts(page, "#hurts, #links, .partners button")).join()).not.toContain(gone)
  }
  expect((await texts(page, "#gone li > p:first-child")).toSorted()).toEqual(
    [`${deleted} does not exist.`, `${renamed} is now moved.ts`, `${partner} does not exist.`].toSorted(),
  )
})

it("shows line breaks as line breaks, but not in a path", async () => {
  const path = "two\nlines.ts"
  const page = await reportOf(guardedRepo({ fragileFiles: [{ path, reason: "first\r\nsecond" }] }, { [path]: "" }))
  expect(await page.innerText("#detail")).toMatch(/^two\\nlines\.ts\n.*first\nsecond/s)
})

it("adds the journal's totals, and no path of it, only on request", async () => {
  const repo = guardedRepo()
  const journal = journalOf(repo)
  journal.turn(journal.pair("private/draft.md"), "edited")
  journal.judged([repo.root], { interrupted: true })
  expect(await (await reportOf(repo)).content()).not.toContain("reached a model")
  const page = await reportOf(repo, { flags: ["--journal"] })
  expect(await page.textContent("#journal")).toMatch(/1 turn judged.* 1 interrupted.*1 missing partner.*: 1 edited/s)
  expect(await page.content()).not.toContain("draft")
})

it("works from hand-written rules alone, with or without git, and lists waivers", async () => {
  const waivers = [{ path: A, partner: B, reason: "comment only", expires: "2020-01-01" }]
  for (const files of [{}, { ".git": null }]) {
    const page = await reportOf(guardedRepo().write({ [ARTIFACT]: { manual: { ...RULES, waivers } }, ...files }))
    expect(await page.textContent("#detail")).toMatch(
      /recorded, tier OBSERVED.*rounding broke twice.*reverted in March.*src\/b\.ts/,
    )
    expect(await page.textContent("#waivers")).toContain("Expired 2020-01-01: comment only")
    expect(await page.locator("#figures dt").count()).toBe(0)
    expect(await page.locator(".tile.fragile").count()).toBe(1)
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
  expect(await brightness("light")).toBeGreaterThan(200)
  expect(await brightness("dark")).toBeLessThan(50)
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
