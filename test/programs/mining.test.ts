import * as Fs from "node:fs"
import { isDeepStrictEqual } from "node:util"
import { describe, expect, it } from "vitest"
import { replay } from "../../scripts/support/Histories.ts"
import { ARTIFACT, conversation, editEvent, emptyRepo, hook, mcpClient, patchOf } from "../support/fixtures.ts"

const [PAY, LEDGER, SCHEMA, TYPES, CLIENT, API, LOG] = [
  "pay.ts",
  "ledger.ts",
  "schema.ts",
  "types.ts",
  "client.ts",
  "api.ts",
  "CHANGELOG.md",
].map((name) => `src/${name}`)
const OTHERS = Array.from({ length: 60 }, (_, index) => `src/other${index}.ts`)
const edits = (...paths) => ({ changes: paths.map((path) => ["M", path]) })

/** PAY keeps being repaired and needs LEDGER; three files always move together; API needs LOG, which also changes alone. */
const CYCLE = (round) => [
  { ...edits(PAY, LEDGER), kind: round % 10 === 0 ? "revert" : "fix" },
  edits(LEDGER),
  edits(SCHEMA, TYPES, CLIENT),
  edits(API, LOG),
  edits(LOG),
  edits(LOG),
  ...[0, 1, 2, 3].map((offset) => edits(OTHERS[(4 * round + offset) % 60])),
]

const withHistory = (rounds = 30) => {
  const repo = emptyRepo()
  replay(repo, {
    base: [PAY, LEDGER, SCHEMA, TYPES, CLIENT, API, LOG, ...OTHERS],
    steps: Array.from({ length: rounds }, (_, round) => CYCLE(round)).flat(),
  })
  return repo
}
const mined = (repo = withHistory()) => {
  expect(repo.wjson(["mine"]).code).toBe(0)
  return repo
}
const grow = (repo, commits) =>
  replay(repo, { base: [], steps: Array.from({ length: commits }, () => edits(OTHERS[0])) })
const generatedOf = (repo) => JSON.parse(repo.read(ARTIFACT)).generated
const judged = (repo, ...paths) => {
  const { action, assessments } = JSON.parse(repo.wjson(["check", "--format", "json", ...paths]).stdout)
  return [action, ...assessments.flatMap(({ missingPartners }) => missingPartners)]
}

it("finds partners with direction, and names every one that is missing", () => {
  const repo = mined()
  expect(judged(repo, API)).toEqual(["warn", LOG])
  expect(judged(repo, LOG)).toEqual(["none"])
  expect(judged(repo, SCHEMA)).toEqual(["warn", CLIENT, TYPES])
  expect(judged(repo, SCHEMA, TYPES, CLIENT)).toEqual(["none"])
  expect(repo.wjson(["check", API]).stdout).toContain("mined: together in 30 of its last 30 commits")
})

it("fills the standard's fields, and cites real repairs that verify", () => {
  const repo = withHistory()
  repo.commit("manifest", {
    "package.json": { dependencies: { react: "^19" } },
    "go.mod": "require (\n\tgithub.com/spf13/cobra v1\n)",
  })
  const generated = generatedOf(mined(repo))
  expect(generated).toMatchObject({
    basisRevision: repo.git("rev-parse", "HEAD"),
    fragility: [{ file: PAY, changeCount: 30, revertCount: 3 }],
    frameworkManifest: [{ name: "react", version: "^19" }, { name: "github.com/spf13/cobra" }],
  })
  expect(generated.coChange).toContainEqual({ files: [LEDGER, PAY], support: 30, occurrences: 60 })
  expect(Object.keys(generated.fileIndex)).toHaveLength(69)
  expect(repo.read(ARTIFACT)).not.toContain("example.invalid")
  const { code, stdout } = repo.wjson(["check", PAY, "--verify"])
  expect([code, stdout.match(/Revert step \d+" \[reproduced\]/g).length]).toEqual([2, 3])
})

it("advises during an edit, and judges when the turn ends", () => {
  const repo = mined()
  const talk = conversation(repo)
  talk.prompt()
  const patch = patchOf(PAY).replace("// edited", "charge(twice)")
  expect(hook(repo, editEvent(repo.root, patch))).toMatchObject({
    code: 0,
    text: expect.stringMatching(/^LEAD.*\n- src\/ledger/),
  })
  repo.write({ [PAY]: "x" })
  expect(talk.stop().text).toMatch(/BLOCK \[tier OBSERVED\]: src\/pay\.ts is fragile \(mined\)/)
})

it("says how far behind it is, asks for a refresh, and stops denying when stale", async () => {
  const repo = mined()
  const state = () => [repo.wjson(["mine", "--check"]).code, judged(repo, PAY)[0]]
  grow(repo, 100)
  expect(state()).toEqual([0, "deny"])
  grow(repo, 1)
  expect(state()).toEqual([1, "deny"])
  grow(repo, 300)
  expect(state()).toEqual([1, "warn"])
  const { text } = await (await mcpClient(repo)).call("workspace_get_file_context", { path: PAY })
  for (const said of [text, repo.wjson(["check"]).stdout, repo.wjson(["doctor"]).stdout])
    expect(said).toContain("401 commits behind HEAD")
  repo.git("reset", "-q", "--hard", "HEAD~402")
  expect([...state(), repo.wjson(["check", PAY]).stdout]).toEqual([
    1,
    "warn",
    expect.stringContaining("not an ancestor"),
  ])
})

describe("under an artifact that is stale", () => {
  /** API is recorded as fragile, so a deny of it rests only on its pair with LOG. */
  const stale = () => {
    const manual = { fragileFiles: [{ path: API, reason: "r", evidence: [{ claim: "It broke twice" }] }] }
    const repo = mined(withHistory().write({ [ARTIFACT]: { manual } }))
    repo.commit("the artifact")
    grow(repo, 401)
    return repo
  }

  it("a partner from a fresh index still denies", () => expect(judged(stale(), API)).toEqual(["deny", LOG]))

  it("a partner that only the artifact knows of warns", () => {
    const repo = stale()
    repo.git("config", "uploadpack.allowFilter", "true")
    repo.git("clone", "-q", "--filter=tree:0", `file://${repo.root}`, "../clone")
    expect(judged(repo.at("../clone"), API)).toEqual(["warn", LOG])
  })
})

it("gives one count for a pair in explain, the report, a tool and a finding, whatever the artifact's age", async () => {
  const repo = mined()
  repo.git("switch", "-qc", "topic")
  for (const path of [API, LOG, API]) repo.commit("work", { [path]: `${repo.read(path)}more\n` })
  repo.git("switch", "-q", "main")
  repo.git("merge", "-q", "--no-ff", "--no-edit", "topic")
  repo.commit("alone", { [API]: "x" })
  const counts = "together in 31 of its last 32 commits"
  expect(repo.wjson(["check", API]).stdout).toContain(counts)
  expect(repo.wjson(["explain", API]).stdout).toContain(counts)
  expect((await (await mcpClient(repo)).call("workspace_get_cochange_partners", { path: API })).text).toContain(counts)
  repo.wjson(["report", "--out", "../report.html"])
  expect(repo.read("../report.html")).toContain(counts)
})

it("gives the same bytes for the same history, whatever the git config, and a small diff on a refresh", () => {
  const [repo, other] = [mined(), withHistory()]
  for (const setting of [
    "diff.renames=copies",
    "log.showRoot=false",
    "log.follow=true",
    "format.pretty=oneline",
    "color.ui=always",
  ])
    other.git("config", ...setting.split("="))
  expect(mined(other).read(ARTIFACT)).toBe(repo.read(ARTIFACT))
  repo.commit("the artifact")
  expect([repo.wjson(["mine"]).stdout.includes("already up to date"), repo.git("status", "--porcelain")]).toEqual([
    true,
    "",
  ])
  const before = generatedOf(repo).wjson.files
  repo.commit("work", { [API]: "x", [LOG]: "x" })
  const after = generatedOf(mined(repo)).wjson.files
  expect(Object.keys(after).filter((path) => !isDeepStrictEqual(after[path], before[path]))).toEqual([LOG, API])
  // Nine lines hold the basis and the totals. A history took one line in the first release, which made 11. It is now
  // wrapped as a formatter would wrap it, so these two take five.
  expect(Number.parseInt(repo.git("diff", "--numstat"), 10)).toBeLessThanOrEqual(9 + 5)
})

it("follows renames, drops deleted files, and learns nothing from bulk commits or its own files", () => {
  const repo = withHistory()
  repo.git("mv", PAY, "src/payment.ts")
  repo.commit("move, and drop the log", { [LOG]: null })
  replay(repo, {
    base: [],
    steps: [...Array(8).fill(edits(...OTHERS)), ...Array(8).fill(edits(OTHERS[1], ".codex/config.toml"))],
  })
  mined(repo)
  expect(repo.read(ARTIFACT)).not.toMatch(/CHANGELOG|\.codex|"src\/pay\.ts"/)
  expect(judged(repo, OTHERS[1])).toEqual(["none"])
  expect(repo.wjson(["check", "src/payment.ts", "--verify"]).stdout).toMatch(/BLOCK \[tier VERIFIED\][\s\S]*ledger/)
})

it("counts a merged branch as one commit, like a squash, across a rename on the other side", () => {
  const repo = withHistory(10)
  const append = (...paths) =>
    repo.commit("work", Object.fromEntries(paths.map((path) => [path, `${repo.read(path)}more\n`])))
  repo.git("switch", "-qc", "topic")
  for (const _ of [1, 2]) append(API, LOG)
  repo.git("switch", "-q", "main")
  repo.git("mv", LOG, "NEWS.md")
  repo.commit("move")
  repo.git("merge", "-q", "--no-edit", "topic")
  repo.git("switch", "-qc", "squashed")
  for (const path of [API, "NEWS.md"]) append(path)
  repo.git("switch", "-q", "main")
  repo.git("merge", "-q", "--squash", "squashed")
  repo.commit("squash")
  expect(mined(repo).wjson(["explain", API]).stdout).toMatch(
    /NEWS\.md \(mined: together in 12 of its last 12 commits\)\n {4}\w{7} \S+ "squash"/,
  )
})

it("carries manual over untouched, and obeys its globs at once", () => {
  const manual = '"manual":{ /* ours */ "excludeFromMining": [],   "x":1 }'
  const repo = mined(withHistory().write({ [ARTIFACT]: `{"version":"0.3",${manual}}` }))
  expect([repo.read(ARTIFACT).includes(manual), judged(repo, API)]).toEqual([true, ["warn", LOG]])
  repo.write({ [ARTIFACT]: repo.read(ARTIFACT).replace("[],   ", '["*.md"], ') })
  expect([judged(repo, API), repo.wjson(["mine", "--check"]).code]).toEqual([["none"], 1])
  expect(mined(repo).read(ARTIFACT)).not.toContain("CHANGELOG")
})

it("keeps false alarms within the budget that it is given, and remembers it", () => {
  const repo = emptyRepo()
  replay(repo, {
    base: [API, LOG, LEDGER],
    steps: Array.from({ length: 400 }, (_, index) =>
      index % 2 ? edits(LEDGER) : index % 24 === 0 ? edits(API) : edits(API, LOG),
    ),
  })
  const alarmsAt = (...flags) => {
    repo.wjson(["mine", ...flags])
    const { calibration, budgetPerMille } = generatedOf(repo).wjson.run
    return [budgetPerMille, (100 * calibration.alarms) / calibration.replayed]
  }
  expect(alarmsAt()).toEqual([30, expect.toSatisfy((rate) => rate > 1 && rate <= 3)])
  expect(alarmsAt("--budget", "1")).toEqual([10, expect.toSatisfy((rate) => rate <= 1)])
  expect(alarmsAt()[0]).toBe(10)
})

describe("where it cannot mine", () => {
  it.each(['{"projects":{}}', '{"manual":', '{"manual":{},"generated":{"specVersion":"9.0"}}'])(
    "leaves %s as it is",
    (text) => {
      const repo = withHistory(6).write({ [ARTIFACT]: text })
      expect([repo.wjson(["mine"]).code, repo.wjson(["init"]).code, repo.read(ARTIFACT), repo.has(".codex")]).toEqual([
        1,
        1,
        text,
        false,
      ])
    },
  )

  it("says that a history is too short, empty or shallow", () => {
    const short = withHistory(4)
    expect(short.wjson(["mine"])).toMatchObject({ code: 0, stdout: expect.stringContaining("Too little history") })
    expect([judged(short, PAY), short.wjson(["backtest"]).code]).toEqual([["none"], 1])
    expect(emptyRepo().wjson(["mine"])).toMatchObject({ code: 1, stderr: expect.stringContaining("no commits yet") })
    expect(emptyRepo().wjson(["init"])).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/no commits yet[\s\S]*One step remains/),
    })
    short.git("clone", "-q", "--depth", "5", `file://${short.root}`, "../shallow")
    expect(short.at("../shallow").wjson(["mine"])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("--unshallow"),
    })
  })

  it("mines a blobless clone without fetching, and explains a treeless one", () => {
    const repo = withHistory()
    repo.commit("an edited rename", { "moved.ts": `${repo.read(OTHERS[0])}x`, [OTHERS[0]]: null })
    repo.git("config", "uploadpack.allowFilter", "true")
    const cloned = (filter) => {
      repo.git("clone", "-q", `--filter=${filter}`, `file://${repo.root}`, `../${filter[0]}`)
      return repo.at(`../${filter[0]}`)
    }
    const blobless = cloned("blob:none")
    const packs = Fs.readdirSync(blobless.path(".git/objects/pack"))
    expect(blobless.wjson(["mine"])).toMatchObject({
      code: 0,
      stderr: expect.stringContaining("only renames with no edit"),
    })
    expect([judged(blobless, API), Fs.readdirSync(blobless.path(".git/objects/pack"))]).toEqual([["warn", LOG], packs])
    expect(cloned("tree:0").wjson(["mine"])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("missing from this clone"),
    })
  })
})

it("mines a package by its own paths, and leaves out a name that is not UTF-8", () => {
  const repo = withHistory()
  Fs.writeFileSync(Buffer.from([...Buffer.from(`${repo.root}/src/bad`), 0xff]), "")
  repo.commit("odd", { [`src/${ARTIFACT}`]: { manual: {} } })
  expect(repo.wjson(["mine"], { cwd: "src" })).toMatchObject({ code: 0, stderr: expect.stringContaining("Left out") })
  expect([repo.has(ARTIFACT), judged(repo, API)]).toEqual([false, ["warn", LOG]])
})

it("backtest counts what would have happened, with examples", () => {
  const { tested, caught, warned, examples } = JSON.parse(withHistory().wjson(["backtest", "--json"]).stdout)
  expect([tested, caught.of, warned.count]).toEqual([61, 18, 0])
  expect(caught.count).toBeGreaterThanOrEqual(12)
  expect(examples.caught).toContainEqual(expect.objectContaining({ file: API, partner: LOG }))
})

it("init mines, installs with the hook, and names the step that remains", () => {
  const repo = withHistory()
  expect(repo.wjson(["init"])).toMatchObject({
    code: 0,
    stderr: "",
    stdout: expect.stringMatching(/Mined 301 commits[\s\S]*ok +hook[\s\S]*One step remains/),
  })
})
