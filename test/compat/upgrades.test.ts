/** What a release installed or set up is upgraded in working order, and removed to the user's own bytes. */
import { describe, expect, it } from "vitest"
import { Folder } from "../../scripts/support/Scratch.ts"
import { machineWith, treeOf } from "../programs/machine.ts"
import { CLI, guardedRepo, RULES, scratch } from "../support/fixtures.ts"
import { homeIn, movedHome, PLUGIN_PROGRAMS, RECORDED_HOME, readRecording, recordings } from "./recordings.ts"
import { expectCodexApprovalsKept, expectLive } from "./wiring.ts"

/** The files in a folder, without git's, the fixture's, and the state and caches that a hook leaves. */
const filesIn = (folder) =>
  Object.fromEntries(
    Object.entries(treeOf(folder.root)).filter(
      ([name, text]) => text !== null && !/^(\.git(\/|config$)|(src|\.agents|\.cache|\.local\/state)\/)/.test(name),
    ),
  )

describe.each(recordings("installs"))("%s", (name) => {
  const { args, files, ...recording } = JSON.parse(readRecording(name))
  const { original, originals = original === undefined ? {} : { ".codex/config.toml": original } } = recording
  const installed = () => {
    const repo = guardedRepo(RULES, files)
    const env = machineWith(repo, { wjson: `exec node ${CLI} "$@"` })
    const succeeds = (...words) => expect(repo.wjson(words, { env })).toMatchObject({ code: 0 })
    return { repo, env, succeeds }
  }

  it("is upgraded with every approved hook as it was, and its old and new commands run the new runtime", async () => {
    const { repo, env, succeeds } = installed()
    for (const again of [[], args]) {
      succeeds("install", ...again)
      expectCodexApprovalsKept(files, repo)
    }
    expect(repo.has(".codex/hooks.json")).toBe(".codex/hooks.json" in files)
    expect(repo.has(".codex/wjson/libraries.cjs")).toBe(false)

    const hosts = await expectLive(repo, files, env)
    expect(hosts.length > 0).toBe(args.includes("--with-hook"))
    expect(await expectLive(repo, filesIn(repo), env)).toEqual(hosts)
    succeeds("uninstall")
    expect(filesIn(repo)).toEqual(originals)
  })

  it("is uninstalled to the user's own bytes", () => {
    const { repo, succeeds } = installed()
    succeeds("uninstall")
    expect(filesIn(repo)).toEqual(originals)
  })
})

describe.each(recordings("setups"))("%s", (name) => {
  const { programs, originals, files: recorded } = JSON.parse(readRecording(name))
  const setUp = () => {
    const path = homeIn(scratch())
    const files = movedHome(recorded, RECORDED_HOME, path)
    const home = new Folder(path, path).write(files)
    const env = {
      ...machineWith(home, Object.fromEntries(programs.map((program) => [program, PLUGIN_PROGRAMS[program]]))),
      HOME: path,
    }
    const succeeds = (...words) => expect(home.wjson(words, { env })).toMatchObject({ code: 0 })
    return { home, files, env, succeeds }
  }

  it("is upgraded with every approved hook as it was, and its old and new commands run the new runtime", async () => {
    const { home, files, env, succeeds } = setUp()
    succeeds("setup")
    expectCodexApprovalsKept(files, home)
    // The approval of a plugin's hooks covers all of its files.
    for (const file of Object.keys(files).filter((file) => file.includes("/plugins/codex/")))
      expect(home.read(file)).toBe(files[file])

    const repo = guardedRepo()
    const hosts = await expectLive(repo, files, env)
    expect(hosts).toEqual(expect.arrayContaining(["claude", "codex", "copilot"]))
    expect(await expectLive(repo, filesIn(home), env)).toEqual(hosts)
    succeeds("setup", "--remove")
    expect(filesIn(home)).toEqual(originals)
  })

  it("is removed to the user's own bytes", () => {
    const { home, succeeds } = setUp()
    succeeds("setup", "--remove")
    expect(filesIn(home)).toEqual(originals)
  })
})
