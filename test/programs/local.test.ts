import * as Fs from "node:fs"
import { expect, it, vi } from "vitest"
import { replay } from "../../scripts/support/Histories.ts"
import { ARTIFACT, conversation, editEvent, emptyRepo, fakeGit, hook } from "../support/fixtures.ts"

const [API, DOCS, PAY] = ["src/api.ts", "docs/api.md", "src/pay.ts"]
const OTHERS = Array.from({ length: 20 }, (_, index) => `src/other${index}.ts`)
const CACHE = "../home/.cache/wjson/repositories"

/** API always changes with DOCS, and PAY keeps being fixed. */
const withHistory = (rounds = 20) => {
  const repo = emptyRepo()
  const step = (kind, ...paths) => ({ kind, changes: paths.map((path) => ["M", path]) })
  const round = (at) => [
    step("other", API, DOCS),
    step("fix", PAY),
    ...[0, 7, 13].map((offset) => step("other", OTHERS[(at + offset) % 20])),
  ]
  replay(repo, {
    base: [API, DOCS, PAY, ...OTHERS],
    steps: Array.from({ length: rounds }, (_, at) => round(at)).flat(),
  })
  return repo
}

const filesIn = (folder) =>
  Fs.readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => `${parentPath}/${name}`)
const stamps = (repo) => filesIn(repo.root).map((file) => `${file} ${Fs.statSync(file).mtimeMs}`)
const explained = (repo, options) => {
  const { code, stdout } = repo.wjson(["explain", API], options)
  return code === 0 ? (/docs\/api\.md \(mined: together in (\d+)/.exec(stdout)?.[1] ?? "nothing") : `exit ${code}`
}

it("works with no artifact only after mine --local, in every worktree, and writes nothing into the repository", () => {
  const repo = withHistory()
  repo.git("worktree", "add", "-q", "../linked")
  const before = stamps(repo)
  expect([explained(repo), repo.wjson(["check", API]).code]).toEqual(["exit 1", 1])
  expect(repo.wjson(["mine", "--local"]).code).toBe(0)
  expect([explained(repo.at("../linked")), repo.wjson(["check", API]).stdout]).toEqual([
    "21",
    expect.stringContaining(DOCS),
  ])
  expect(stamps(repo)).toEqual(before)
})

it("keeps the choice and its budget when the cache is cleared, until --remove undoes it", () => {
  const repo = withHistory()
  repo.wjson(["mine", "--local", "--budget", "5"])
  Fs.rmSync(repo.path("../home/.cache"), { recursive: true })
  expect(explained(repo)).toBe("21")
  expect(repo.wjson(["mine", "--local"]).stdout).toContain("at most 5% of complete changes")
  expect(repo.wjson(["mine", "--remove"]).code).toBe(1)
  expect(repo.wjson(["mine", "--local", "--remove"]).stdout).toContain("Undid")
  expect(explained(repo)).toBe("exit 1")
})

it("says so if something else still asks for local mining after --remove", () => {
  const repo = withHistory().write({ [ARTIFACT]: { manual: { minedFindings: true } } })
  expect(repo.wjson(["mine", "--local", "--remove"]).stdout).toMatch(/not in effect.*\n.*since minedFindings/)
})

it("follows HEAD, and rebuilds a damaged cache", () => {
  const repo = withHistory()
  repo.wjson(["mine", "--local"])
  repo.commit("more", { [API]: "x", [DOCS]: "x" })
  expect(explained(repo)).toBe("22")
  for (const file of filesIn(repo.path(CACHE))) Fs.writeFileSync(file, "damaged")
  expect(explained(repo)).toBe("22")
})

it("mines under a team's rules only if they ask for it, with or without a cache folder", () => {
  const repo = withHistory().write({ [ARTIFACT]: { manual: {} }, "../file": "" })
  expect(explained(repo)).toBe("nothing")
  repo.write({ [ARTIFACT]: { manual: { minedFindings: true } } })
  const unwritable = { env: { XDG_CACHE_HOME: repo.path("../file") } }
  expect([explained(repo, unwritable), repo.wjson(["mine", "--local"], unwritable).code]).toEqual(["21", 1])
  repo.write({ [ARTIFACT]: { manual: { minedFindings: true, excludeFromMining: ["docs/"] } } })
  expect(explained(repo)).toBe("nothing")
})

it("mines in the background from the first prompt, once, and then cautions, running no program of the repository's", async () => {
  const repo = withHistory().write({ [ARTIFACT]: { manual: { minedFindings: true } } })
  const program = `touch ${repo.path("../ran")}; cat`
  for (const key of ["diff.x.textconv", "diff.external", "filter.x.clean", "core.fsmonitor", "core.pager"])
    repo.git("config", key, program)
  repo.write({ ".git/info/attributes": "* diff=x filter=x\n" })
  const env = fakeGit(repo, `echo "$*" >> ${repo.path("../calls")}\nPATH=${repo.env.PATH} exec git "$@"`)
  for (const session of ["one", "two", "three"]) conversation(repo, session, { env }).prompt()
  const names = () => filesIn(repo.path(CACHE)).join()
  await vi.waitFor(
    () => expect([/upkeep\.\w{10}(,|$)/.test(names()), /\.job/.test(names())]).toEqual([true, false]),
    60_000,
  )
  expect(repo.read("../calls").match(/ log --no-walk.* --name-status/g)).toHaveLength(1)

  const [first, last] = repo.read(PAY).trim().split("\n")
  const said = (...lines) =>
    hook(
      repo,
      editEvent(repo.root, ["*** Begin Patch", `*** Update File: ${PAY}`, "@@", ...lines, "*** End Patch"].join("\n")),
    ).text
  expect(said("+// a comment", ` ${first}`)).toBe("")
  expect(said(` ${first}`, `-${last}`, `+${last - 5}`)).toContain(
    `takes the fix ${repo.git("log", "-1", "--format=%h", "--abbrev=7", PAY)}`,
  )
  expect(repo.has("../ran")).toBe(false)
})

it("cites a fix that was made in a merge by the pull request's title, verifies it, and cautions against undoing it", () => {
  const repo = withHistory()
  const before = repo.read(PAY)
  repo.git("switch", "-qc", "side")
  repo.commit("wip", { "notes.txt": "wip\n" })
  repo.git("switch", "-q", "main")
  repo.git("merge", "-q", "--no-ff", "--no-commit", "side")
  repo.commit("Merge pull request #7 from them/side\n\nFix the rounding", {
    [PAY]: `${before}roundToWholeCents(total)\n`,
  })
  const merge = repo.git("rev-parse", "--short=7", "HEAD")
  repo.wjson(["mine", "--local"])
  expect(repo.wjson(["explain", PAY, "--verify"]).stdout).toContain('Fix the rounding" [reproduced]')
  const patch = `*** Begin Patch\n*** Update File: ${PAY}\n@@\n-roundToWholeCents(total)\n*** End Patch`
  expect(hook(repo, editEvent(repo.root, patch)).text).toContain(
    `takes the fix ${merge} ("Fix the rounding") back out. Read git show --first-parent ${merge}`,
  )
})
