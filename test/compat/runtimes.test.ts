/** A release's own runtime, built from its commit, beside this one. Teams upgrade one machine at a time. */
import { execFileSync, spawnSync } from "node:child_process"
import * as Fs from "node:fs"
import * as Path from "node:path"
import { afterAll, beforeAll, describe, expect, it } from "vitest"
import { HOST_NODE, temporaryFolder } from "../../scripts/support/Scratch.ts"
import { ARTIFACT, PROJECT, scratch } from "../support/fixtures.ts"
import { GRAMMAR, MODEL, PARSER, pastRepository, UNRELATED, VIEW } from "./history.ts"

const FIRST = "30a3b4f"
const SECOND = "1941603"

/** A shallow clone of this project lacks the released commits. CI's clone has them. */
const hasReleases = spawnSync("git", ["cat-file", "-e", `${FIRST}^{commit}`], { cwd: PROJECT }).status === 0

describe.skipIf(!hasReleases)("released runtimes", () => {
  let builds = ""

  beforeAll(() => {
    builds = temporaryFolder()
    for (const release of [FIRST, SECOND]) {
      const cwd = Path.join(builds, release)
      Fs.mkdirSync(cwd)
      execFileSync("git", ["archive", `--output=${cwd}.tar`, release], { cwd: PROJECT })
      execFileSync("tar", ["-xf", `${cwd}.tar`], { cwd })
      Fs.symlinkSync(Path.join(PROJECT, "node_modules"), Path.join(cwd, "node_modules"))
      execFileSync(process.execPath, ["scripts/build/main.ts"], { cwd, stdio: "pipe" })
    }
  })

  afterAll(() => Fs.rmSync(builds, { recursive: true }))

  const inPastRepository = (release) => {
    const { repo, env } = pastRepository(scratch())
    const current = (...args) => repo.wjson(args, { env })
    const released = (...args) => repo.run(HOST_NODE, [Path.join(builds, release, "dist/wjson.cjs"), ...args], { env })
    return { repo, current, released }
  }

  it.each([FIRST, SECOND])("%s judges by an artifact that this version mined", (release) => {
    const { current, released } = inPastRepository(release)
    const judged = (...files) => JSON.parse(released("check", ...files, "--format", "json").stdout)
    expect(current("mine").code).toBe(0)
    expect(released("validate").code).toBe(0)
    expect(judged(GRAMMAR).assessments[0]).toMatchObject({ action: "deny", missingPartners: [PARSER] })
    expect(judged(VIEW).assessments[0]).toMatchObject({ action: "warn", missingPartners: [MODEL] })
    expect(judged(VIEW, MODEL).action).toBe("none")
    expect(judged(UNRELATED).action).toBe("none")
  })

  it("stores the threshold, shapes and histories that the first release would have stored", () => {
    const { repo, current, released } = inPastRepository(FIRST)
    // Commits that leave a partner out, so that there are alarms for the threshold to limit.
    for (let index = 0; index < 12; index++)
      repo.commit("Alone", { [`src/area${1 + (index % 6)}/view.ts`]: `${index}` })
    const storedBy = (wjson) => {
      expect(wjson("mine", "--budget", "1").code).toBe(0)
      const { generated } = JSON.parse(repo.read(ARTIFACT))
      Fs.rmSync(repo.path(ARTIFACT))
      return generated.wjson
    }
    const expected = storedBy(released)
    expect(expected.run.calibration.threshold).toBeGreaterThan(0)
    expect(storedBy(current)).toEqual(expected)
  })

  it(`keeps the mine --local of ${SECOND}, with its budget, through a clearing of the cache`, () => {
    const { repo, current, released } = inPastRepository(SECOND)
    expect(released("mine", "--local", "--budget", "5").code).toBe(0)
    expect(current("explain", PARSER).stdout).toContain(GRAMMAR)
    Fs.rmSync(repo.path("../home/.cache"), { recursive: true })
    expect(current("mine", "--local").stdout).toContain("at most 5% of complete changes")
  })

  it(`undoes the mine --local of ${SECOND}`, () => {
    const { current, released } = inPastRepository(SECOND)
    expect(released("mine", "--local").code).toBe(0)
    expect(current("mine", "--local", "--remove").code).toBe(0)
    expect(current("explain", PARSER).code).toBe(1)
  })
})
