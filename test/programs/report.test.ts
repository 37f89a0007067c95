import { expect, it } from "vitest"
import { ARTIFACT, guardedRepo } from "../support/fixtures.ts"

const OWN_PAGES = {
  "index.html": "<!doctype html><title>Home</title>",
  "wjson-report.html": "<p>Mine, under the default name</p>",
  "sales.html": '<script type="application/json" id="report-data">{}</script>',
  "wide.html": Buffer.from("\ufeff<p>UTF-16</p>", "utf16le"),
}

it.each([...Object.keys(OWN_PAGES), ARTIFACT, "src"])("report does not write over the user's %s", (name) => {
  const repo = guardedRepo(undefined, OWN_PAGES)
  const { code, stderr } = repo.wjson(["report", "--out", name])
  expect(code).toBe(1)
  expect(repo.git("status", "--porcelain")).toBe("")
  expect(stderr).toContain("is not a wjson report")
})

it("report replaces an empty file, and then its own page", () => {
  const repo = guardedRepo().write({ "index.html": "" })
  for (const name of ["first.ts", "second.ts"]) {
    repo.commit("add", { [name]: "" })
    expect(repo.wjson(["report", "--out", "index.html"]).code).toBe(0)
    expect(repo.read("index.html")).toContain(name)
  }
})
