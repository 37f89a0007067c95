import * as Fs from "node:fs"
import Ajv from "ajv/dist/2020.js"
import addFormats from "ajv-formats"
import * as Result from "effect/Result"
import { describe, expect, it } from "vitest"
import { CORPUS, madeUp, replay } from "../../scripts/support/Histories.ts"
import * as Normalize from "../../src/domain/artifact/Normalize.ts"
import { countErrors } from "../../src/domain/json/Problem.ts"
import * as Key from "../../src/domain/Key.ts"
import { A, ARTIFACT, artifact, B, emptyRepo, guardedRepo, mcpClient } from "../support/fixtures.ts"

const text = (name) => Fs.readFileSync(`${CORPUS}/standard/${name}`, "utf8")
const namesIn = (folder) =>
  CORPUS
    ? Fs.readdirSync(`${CORPUS}/standard/${folder}`).flatMap((name) =>
        name.endsWith(".json") ? `${folder}/${name}` : [],
      )
    : []
const errorsIn = (name) => countErrors(Result.getOrThrow(Normalize.parse(ARTIFACT, text(name))).problems())
const cases = (kind) => JSON.parse(text("path-identity-corpus.json")).cases.filter((each) => each.kind === kind)

describe.runIf(CORPUS)("the standard", () => {
  it("has valid examples that read clean, and invalid ones that are each reported", () => {
    expect([...namesIn("examples"), ...namesIn("real")].filter(errorsIn)).toEqual([])
    expect(namesIn("examples/invalid").filter(errorsIn)).toHaveLength(12)
  })

  it.each([
    ["syncpack", "Cargo.toml", "Cargo.lock", "99 of the 117"],
    ["formatjs", "examples/rescripts/package.json", "examples/rescripts/pnpm-lock.yaml", "26 of the 30"],
  ])("has a real artifact, %s, whose strong pair warns and never denies", (name, file, partner, counts) => {
    const stored = {
      ...JSON.parse(text(`real/${name}.workspace.json`)),
      manual: { fragileFiles: [{ path: file, evidence: "e" }] },
    }
    const { code, stdout } = guardedRepo({}, { [ARTIFACT]: stored, [file]: "", [partner]: "" }).wjson(["check", file])
    expect(code).toBe(0)
    expect(stdout).toContain(`${partner} (mined by another tool: together in ${counts}`)
  })

  it("has a schema that accepts what record, waive and mine write", () => {
    const validate = addFormats(new Ajv({ strict: false })).compile(JSON.parse(text("schema-v1.json")))
    const repo = emptyRepo()
    replay(repo, madeUp(100, 400))
    repo.commit("more", { [A]: "", [B]: "", "package.json": { dependencies: { vue: "3" } } })
    for (const args of [
      ["record", A, "--reason", "r", "--partner", B, "--commit", "HEAD"],
      ["waive", A, "--partner", B, "--reason", "r"],
      ["mine"],
    ]) {
      expect(repo.wjson(args).code).toBe(0)
      const isValid = validate(JSON.parse(repo.read(ARTIFACT)))
      expect(validate.errors).toBeNull()
      expect(isValid).toBe(true)
    }
  })

  it("and we agree on which keys are valid", () => {
    for (const { id, input, expect: verdict } of cases("storedKey"))
      expect(Key.isKey(input), id).toEqual(verdict === "valid")
  })

  it("and we agree on which keys match", async () => {
    const repo = emptyRepo()
    const { call } = await mcpClient(repo)
    const distinct = cases("identity").map(({ id, inputs: [storedKey, query] }) => ({ id, storedKey, query }))
    for (const { id, storedKey, query, expect: verdict } of [...cases("matching"), ...distinct]) {
      repo.write({ [ARTIFACT]: artifact({ fragileFiles: [storedKey] }) })
      expect((await call("workspace_get_file_context", { path: query })).data?.fragile ?? false, id).toEqual(
        verdict === "match",
      )
    }
  })

  it("and we agree on host paths, but for the differences in docs/artifact.md", () => {
    const ours = {
      "hostQuery/traversal-unprovable": "real/untracked.ts",
      "hostQuery/case-insensitive-host": "src/auth.ts",
    }
    for (const { id, expectedKey, fixture } of cases("hostQuery").filter((each) => !each.fixture.hostPlatform)) {
      const repo = emptyRepo().write({ [ARTIFACT]: artifact() })
      const local = (path) => (path.startsWith("/") ? repo.path(`..${path}`) : path)
      for (const { path, type, target } of fixture.filesystem) {
        if (type === "file") repo.write({ [local(path)]: "" })
        else Fs.symlinkSync(local(target), repo.path(path))
      }
      const { stdout } = repo.wjson(["check", "--format", "json", local(fixture.inputPath)])
      expect(stdout === "" ? undefined : JSON.parse(stdout).assessments[0].path, id).toEqual(ours[id] ?? expectedKey)
    }
  })

  it("and we agree on which artifact owns a path", async () => {
    for (const { id, fixture, expectedArtifact } of cases("discovery")) {
      const top = emptyRepo().at("../top")
      for (const { root, kind, artifact: name } of fixture.repositories) {
        top.write({ [`.${root}/.git${/linked|submodule/.test(kind) ? "" : "/HEAD"}`]: "" })
        if (name)
          top.write({ [`.${root}/${name}`]: artifact({ fragileFiles: [{ path: "x", reason: `${root}/${name}` }] }) })
      }
      const { data } = await (await mcpClient(top)).call("workspace_list_fragile_files", {
        cwd: top.path(`.${fixture.queryOrigin}/..`),
      })
      expect(data?.files[0].reason ?? null, id).toEqual(expectedArtifact)
    }
  })
})
