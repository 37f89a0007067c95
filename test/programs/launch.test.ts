import * as Fs from "node:fs"
import * as Path from "node:path"
import { describe, expect, it } from "vitest"
import { folderFor, MOST_FILES } from "../../src/programs/launch/CodeCache.ts"
import {
  A,
  C,
  conversation,
  editEvent,
  guardedRepo,
  HOST_NODE,
  outcome,
  PROJECT,
  patchOf,
} from "../support/fixtures.ts"

const CACHE = "../home/.cache/wjson/code"

/** A repository beside a copy of the package that a test may damage. */
const withCopy = () => {
  const repo = guardedRepo()
  for (const name of ["dist", "hooks"])
    Fs.cpSync(Path.join(PROJECT, name), repo.path(`../${name}`), { recursive: true })
  const node = (args, options) => repo.run(HOST_NODE, args, options)
  const input = JSON.stringify(editEvent(repo.root, patchOf(A)))
  return { repo, node, hook: (env) => outcome(node(["../hooks/pre-edit-check.mjs", "--deny-json"], { input, env })) }
}

const cached = (repo) => Fs.readdirSync(repo.path(CACHE)).map((name) => repo.path(`${CACHE}/${name}`))
const versionOf = (file) => `${Fs.statSync(file).ino} ${Fs.statSync(file).mtimeMs}`

describe("the code cache", () => {
  it("is taken again for each new kind of run, and for no other", () => {
    const repo = guardedRepo()
    const talk = conversation(repo)
    const after = (run) => {
      run()
      const [file] = cached(repo)
      return { version: versionOf(file), size: Fs.statSync(file).size }
    }
    const [prompt, quiet, deny] = [after(talk.prompt), after(() => talk.edit(C)), after(() => talk.edit(A))]
    expect(quiet.size).toBeGreaterThan(prompt.size)
    expect(deny.size).toBeGreaterThan(quiet.size)
    expect(after(() => talk.edit(C))).toEqual(deny)
    expect(after(talk.prompt)).toEqual(deny)
  })

  it("is rebuilt, with the answer unchanged, however it is damaged", () => {
    const { repo, hook } = withCopy()
    hook()
    const [file] = cached(repo)
    const whole = Fs.readFileSync(file)
    const spoiled = (share) =>
      Buffer.from(whole).fill(0xff, Math.floor(whole.length * share), Math.floor(whole.length * share) + 999)
    for (const bytes of [
      Buffer.alloc(0),
      whole.subarray(0, -2),
      Buffer.alloc(whole.length),
      ...[0.1, 0.5, 0.9].map(spoiled),
      Buffer.from(whole).fill(whole.at(-1) ^ 1, whole.length - 1),
    ]) {
      Fs.writeFileSync(file, bytes)
      expect(hook()).toMatchObject({ code: 0, kind: "deny", stderr: "" })
      expect(Fs.readFileSync(file).equals(bytes)).toBe(false)
    }
  })

  it("never runs old code for a new bundle of the same length", () => {
    const { repo, hook } = withCopy()
    expect(hook().text).toMatch(/^BLOCK/)
    repo.write({ "../dist/hook.bundle": repo.read("../dist/hook.bundle").replaceAll("BLOCK", "KCOLB") })
    expect(hook().text).toMatch(/^KCOLB/)
  })

  it("costs no answer where it cannot be written, and can be switched off", () => {
    const { repo, hook } = withCopy()
    expect(hook({ NODE_DISABLE_COMPILE_CACHE: "1" }).kind).toBe("deny")
    expect(repo.has(CACHE)).toBe(false)
    repo.write({ [CACHE]: "a file" })
    expect(hook()).toMatchObject({ code: 0, kind: "deny", stderr: "" })
  })

  it("keeps only the newest files", () => {
    const { repo, hook } = withCopy()
    for (let age = 1; age <= 2 * MOST_FILES; age++) {
      repo.write({ [`${CACHE}/old${age}`]: "" })
      Fs.utimesSync(repo.path(`${CACHE}/old${age}`), 1e9 - age, 1e9 - age)
    }
    hook()
    const names = cached(repo).map((file) => Path.basename(file))
    expect(names.length).toEqual(MOST_FILES)
    expect(names).toContain("old1")
    expect(names.some((name) => name.startsWith("hook-"))).toBe(true)
  })

  it.each([
    [{}, "/home/u/.cache"],
    [{ XDG_CACHE_HOME: "/var/cache/u" }, "/var/cache/u"],
    [{ XDG_CACHE_HOME: "relative" }, "/home/u/.cache"],
    [{ XDG_CACHE_HOME: "/tmp/u" }, "/home/u/.cache"],
    [{ XDG_CACHE_HOME: "/scratch/u", TMPDIR: "/scratch/" }, "/home/u/.cache"],
    [{ XDG_CACHE_HOME: "/home/u/repo/.cache" }, "/home/u/.cache"],
    [{ XDG_CACHE_HOME: "/tmp/cache", HOME: "/tmp/home" }, "/tmp/cache"],
  ])("with %j lies in %s, out of a sandbox's reach", (env, folder) => {
    expect(folderFor({ HOME: "/home/u", ...env }, "/home/u/repo")).toBe(Path.join(folder, "wjson/code"))
  })
})

describe("a program that cannot start names the cause", () => {
  const OLD_NODE = 'delete process.getBuiltinModule; Object.defineProperty(process, "version", { value: "v18.20.5" })'
  const everyBundle = (change) => (repo) => {
    for (const name of ["hook", "server", "commands"].map((program) => `../dist/${program}.bundle`))
      repo.write({ [name]: change(repo.read(name)) })
  }

  it.each([
    ["an old Node", (repo) => repo.write({ "../preload.cjs": OLD_NODE }), /Node v18\.20\.5 is too old/],
    ["a missing bundle", everyBundle(() => null), /\.bundle is missing or damaged/],
    ["an empty bundle", everyBundle(() => ""), /\.bundle is missing or damaged/],
    ["half a bundle", everyBundle((code) => code.slice(0, code.length / 2)), /\.bundle is missing or damaged/],
    ["the start of a bundle", everyBundle((code) => code.slice(0, 1_000)), /\.bundle is missing or damaged/],
    ["a bundle without its end", everyBundle((code) => code.slice(0, -1_000)), /\.bundle is missing or damaged/],
    [
      "any other error",
      everyBundle((code) => code.replace("){", "){null.broken;")),
      /could not start: TypeError.*broken/,
    ],
  ])("%s", (_, spoil, cause) => {
    const { repo, node, hook } = withCopy()
    spoil(repo.write({ "../preload.cjs": "" }))
    const env = { NODE_OPTIONS: "--require ../preload.cjs" }
    expect(hook(env)).toMatchObject({ code: 0, kind: "notice", text: expect.stringMatching(cause) })
    for (const command of ["check", "server"])
      expect(node(["../dist/wjson.cjs", command], { env })).toEqual({
        code: 1,
        stdout: "",
        stderr: expect.stringMatching(cause),
      })
  })
})
