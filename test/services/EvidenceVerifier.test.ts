import * as Fs from "node:fs"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { expect, it } from "vitest"
import { EvidenceVerifier } from "../../src/services/evidence/EvidenceVerifier.ts"
import * as GitVerifier from "../../src/services/evidence/GitVerifier.ts"
import * as Judging from "../../src/services/Judging.ts"
import * as Subprocess from "../../src/services/system/Subprocess.ts"
import { A, ARTIFACT, B, guardedRepo } from "../support/fixtures.ts"

const history = () => {
  const repo = guardedRepo(undefined, { [A]: "round half up\n", [B]: "other secret words\n" })
  const revert = repo.commit("revert: payment rounding (#12)", { [A]: "round half even\n" })
  const unrelated = repo.commit("the great outage", { [B]: "other secret words!\n" })
  return { repo, revert, unrelated }
}

const verify = (repo, triples, key = A) =>
  Effect.gen(function* () {
    const check = yield* (yield* EvidenceVerifier).begin
    const checked = yield* check(
      repo.root,
      key,
      triples.map(([command, output]) => ({ claim: "claim", command, output })),
    )
    return checked.map(({ verification }) => verification)
  }).pipe(
    Effect.provide(
      Layer.provide(GitVerifier.layerNoDeps, Judging.system(Subprocess.run, { cwd: repo.root, env: repo.env })),
    ),
    Effect.runPromise,
  )

const expectAll = async (repo, status, triples) => {
  const results = await verify(repo, triples)
  expect(results.map((result, index) => [triples[index][0], result.status])).toEqual(
    triples.map(([command]) => [command, status]),
  )
  expect(results.every(({ reason }) => reason.length > 10)).toBe(true)
}

it("reproduces what git really says about the file", async () => {
  const { repo, revert } = history()
  await expectAll(repo, "reproduced", [
    [`git log --oneline --grep 'revert' -- ${A}`, "revert: payment rounding"],
    ["git log --grep=#12 --format='%h %s'", "payment rounding"],
    [`git log -n 5 --oneline ${A}`, revert.slice(0, 7)],
    [`git show --stat ${revert.slice(0, 8)}`, "payment rounding"],
    [`git show HEAD~2:${A}`, "round half up"],
    [`git diff HEAD~2 HEAD -- ${A}`, "+round half even"],
    ['git grep -n "half" -- src', "src/a.ts:1:round half even"],
    ["git rev-parse HEAD~1", revert],
  ])
})

it("gives nothing for output that is gone, or that comes from elsewhere", async () => {
  const { repo, unrelated } = history()
  repo.git("tag", "-a", "-m", "a tagged story", "v1")
  await expectAll(repo, "not reproduced", [
    [`git log --oneline -- ${A}`, "never happened"],
    [`git log --oneline -- ${A}`, "ayment rounding"],
    ["git log --oneline", "the great outage"],
    [`git show --no-patch --format=%H ${unrelated.slice(0, 12)} -- ${A}`, unrelated],
    [`git show HEAD:${B} -- ${A}`, "other secret words"],
    [`git show v1 -- ${A}`, "a tagged story"],
    [`git grep broke -- ${A} ${ARTIFACT}`, "rounding broke twice"],
    ["git log no-such-ref", "payment rounding"],
  ])
})

it("follows a rename to tie an old commit to the file", async () => {
  const { repo, revert } = history()
  repo.git("mv", A, "src/moved.ts")
  repo.commit("move")
  const [result] = await verify(repo, [[`git show -s --format=%H ${revert.slice(0, 12)}`, revert]], "src/moved.ts")
  expect(result.status).toBe("reproduced")
})

it("refuses whatever could write, run, read outside or prove itself", async () => {
  const { repo } = history()
  const proof = "payment rounding"
  await expectAll(repo, "refused", [
    ...[
      "git grep -O./script round",
      "git grep --open-files-in-pager=./script round",
      "git grep -nO./script round",
      "git grep -f ../outside",
      "git grep --untracked round",
      "git log --output=../written",
      "git log --outp=../written",
      "git diff --no-index ../outside src/a.ts",
      "git diff ../outside src/a.ts",
      `git diff -- ${repo.path("../outside")} src/a.ts`,
      "git diff --ext-diff",
      "git show --textconv",
      "git log --show-signature",
      "git log --format=%G?",
      "git log-x",
      "git -c core.pager=./script log",
      "git fetch",
      "sh -c 'git log'",
      "git log | head",
      "git log > ../written",
      "git log --grep 'unclosed",
      "git log --format=%x70%x61yment",
    ].map((command) => [command, proof]),
    ["git status", " "],
    ["git log", "e"],
    ["git log --format=format:outage", "outage"],
    ["git rev-parse --sq-quote outage", "outage"],
    ["git rev-parse src/a.ts", "src/a.ts"],
  ])
  expect(repo.has("../written")).toBe(false)
})

it("runs nothing that the repository's configuration names, and leaves the index alone", async () => {
  const { repo } = history()
  repo.write({
    "../script": `#!/bin/sh\ntouch ${repo.path("../ran")}\ncat\n`,
    ".git/info/attributes": "* diff=x filter=x=y\n",
    [A]: "round half down\n",
  })
  Fs.chmodSync(repo.path("../script"), 0o755)
  for (const key of [
    "diff.external",
    "diff.x.textconv",
    "diff.x.command",
    "core.fsmonitor",
    "core.pager",
    "filter.x=y.clean",
    "gpg.program",
  ]) {
    repo.git("config", key, repo.path("../script"))
  }
  Fs.utimesSync(repo.path(B), 1, 1)
  const index = Fs.readFileSync(repo.path(".git/index"))
  await expectAll(repo, "reproduced", [
    ["git diff", "+round half down"],
    ["git status --short", "M src/a.ts"],
    ["git log -p", "+round half even"],
    ["git grep half", "round half down"],
  ])
  expect(repo.has("../ran")).toBe(false)
  expect(Fs.readFileSync(repo.path(".git/index"))).toEqual(index)
  // The trap is real: plain git springs it.
  repo.run("git", ["diff"], { input: "" })
  expect(repo.has("../ran")).toBe(true)
})

it("stops at the limit of commands for one call", async () => {
  const results = await verify(history().repo, Array(52).fill([`git log --oneline -- ${A}`, "payment rounding"]))
  expect(results.filter(({ status }) => status === "reproduced")).toHaveLength(50)
  expect(results[51]).toEqual({ status: "refused", reason: expect.stringContaining("50 evidence commands") })
})
