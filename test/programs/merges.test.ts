import * as Fs from "node:fs"
import { describe, expect, it } from "vitest"
import { ARTIFACT, emptyRepo } from "../support/fixtures.ts"

const PAY = "src/pay.ts"
const TAX = "src/tax.ts"

/** Of every six commits, one repairs PAY together with TAX. With `branchSize`, each run of that many is merged as a branch. */
const withHistory = (branchSize) => {
  const repo = emptyRepo()
  const script = Array.from({ length: 132 }, (_, at) => {
    const isFix = at % 6 === 0
    const paths = isFix ? [PAY, TAX] : [`src/other${at % 23}.ts`]
    const opens = branchSize && at % branchSize === 0 ? "git switch -qC topic" : ":"
    const closes =
      branchSize && at % branchSize === branchSize - 1
        ? "git switch -q main; git merge -q --no-ff --no-edit topic"
        : ":"
    const subject = isFix ? `Fix sum ${at}` : `Work ${at}`
    return `${opens}; echo line ${at} | tee -a ${paths.join(" ")}; git add -A; git commit -qm "${subject}"; ${closes}`
  })
  repo.commit("start", { [PAY]: "pay\n", [TAX]: "tax\n" })
  expect(repo.run("bash", ["-e"], { input: script.join("\n") }).code).toBe(0)
  return repo
}

const generatedBy = (repo) => {
  expect(repo.wjson(["mine"]).code).toBe(0)
  return JSON.parse(repo.read(ARTIFACT)).generated
}

const generatedCold = (repo) => {
  Fs.rmSync(repo.path("../home/.cache/wjson/repositories"), { recursive: true })
  return generatedBy(repo)
}

const countsIn = (text) => text.match(/together in \d+ of its last \d+/)?.[0]

describe.each([
  ["short branches", () => withHistory(2)],
  ["branches so long that few commits are on the main line", () => withHistory(6)],
  [
    "an old branch into which the main one was merged",
    () => {
      const repo = withHistory()
      repo.git("switch", "-qc", "old", "HEAD~120")
      repo.commit("Mine", { "src/own.ts": "own\n" })
      repo.git("merge", "-q", "--no-edit", "main")
      return repo
    },
  ],
])("in a history of %s", (_, make) => {
  it("the fixes inside a branch make a file fragile, and its missing partner denies", () => {
    const repo = make()
    expect(repo.wjson(["mine", "--local"]).stdout).toContain(`${PAY}: 22 fixes`)
    const checked = repo.wjson(["check", PAY, "--verify"])
    expect(checked.code).toBe(2)
    expect(checked.stdout).toMatch(/BLOCK \[tier VERIFIED\].*Fix sum 126/s)
    expect(countsIn(checked.stdout)).toBeDefined()
    expect(countsIn(repo.wjson(["explain", PAY]).stdout)).toBe(countsIn(checked.stdout))
    expect(repo.wjson(["backtest", "--json"]).code).toBe(0)
  })

  it("an index that is made from an earlier one exports what a new one does", () => {
    const repo = make()
    const head = repo.git("rev-parse", "HEAD")
    repo.git("reset", "-q", "--hard", "HEAD^2")
    repo.wjson(["mine", "--local"])
    repo.git("reset", "-q", "--hard", head)
    expect(generatedBy(repo)).toEqual(generatedCold(repo))
  })
})

it("does not take the fixes of an imported history for fixes to the files of the same name here", () => {
  const imported = withHistory()
  const repo = imported.at("../host")
  repo.git("init", "-q")
  for (let at = 0; at < 55; at++) repo.commit(`Work ${at}`, { [at === 0 ? PAY : `src/own${at}.ts`]: `${at}\n` })
  repo.git("fetch", "-q", imported.root, "main")
  repo.git("merge", "-q", "-s", "ours", "--no-commit", "--allow-unrelated-histories", "FETCH_HEAD")
  repo.git("read-tree", "--prefix=lib/", "-u", "FETCH_HEAD")
  repo.commit("Import the library")
  expect(generatedBy(repo).fragility).toEqual([])
})

describe("a clone that gains history", () => {
  const cloneOf = (origin, option) => {
    origin.git("config", "uploadpack.allowFilter", "true")
    origin.git("clone", "-q", option, `file://${origin.root}`, "../clone")
    return origin.at("../clone")
  }

  it.each(["tree:0", "blob:none"])("is mined in full once its filter %s is lifted", (filter) => {
    const origin = withHistory()
    origin.commit("Rename", { "src/duty.ts": `${origin.read(TAX)}more\n`, [TAX]: null })
    origin.commit("Work", { "src/duty.ts": `${origin.read("src/duty.ts")}again\n` })
    const repo = cloneOf(origin, `--filter=${filter}`)
    repo.wjson(["mine", "--local"])
    // This completes the clone on any git, as `fetch --refetch` does on a recent one.
    repo.write({ ".git/objects/info/alternates": origin.path(".git/objects") })
    expect(generatedBy(repo).coChange.map(({ files }) => files)).toContainEqual(["src/duty.ts", PAY])
  })

  it("gives one count for a pair once it is deepened", () => {
    const origin = withHistory()
    const repo = cloneOf(origin, "--depth=60")
    repo.wjson(["mine", "--local"])
    repo.git("fetch", "-q", "--deepen=60")
    expect(countsIn(repo.wjson(["check", PAY]).stdout)).toBe("together in 19 of its last 19")
    expect(countsIn(repo.wjson(["explain", PAY]).stdout)).toBe("together in 19 of its last 19")
  })
})
