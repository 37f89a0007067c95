import { describe, expect, it } from "vitest"
import { left } from "./left.ts"

describe("a default with a new value", () => {
  const after = (files) =>
    left(
      { "src/limits.ts": "export const DEFAULT_PHOTO_LIMIT = 2500\n", ...files },
      { "src/limits.ts": "export const DEFAULT_PHOTO_LIMIT = 6000\n" },
    )

  it.each([
    ["docs/options.md", "| `photoLimit` | 2500 |"],
    ["docs/options.md", "## photoLimit\nUnless you set it, it is `2500`"],
    ["src/cli.ts", "cli.option('--photo-limit <n>', 'largest photo (default: 2500)')"],
    [".env.example", "PHOTO_LIMIT=2500"],
  ])("leaves the old one in %s: %s", (name, text) =>
    expect(after({ [name]: text })).toEqual([`${name}:${text.split("\n").length}`]),
  )

  it.each([
    ["docs/options.md", "| `videoLimit` | 2500 |"],
    ["docs/options.md", "| `photoLimit` | 25000 |"],
    ["docs/options.md", "`photoLimit` is 6000, up from 2500"],
    ["test/a.test.ts", "build({ photoLimit: 2500 })"],
  ])("leaves nothing in %s: %s", (name, text) => expect(after({ [name]: text })).toEqual([]))
})

describe("a new version", () => {
  const manifest = (fields) => ({ name: "shop", version: "1.4.2", ...fields })
  const bumped = (files) =>
    left({ "package.json": manifest(), ...files }, { "package.json": manifest({ version: "1.5.0" }) })

  it("leaves the old one in another manifest of the package", () =>
    expect(bumped({ "jsr.json": manifest() })).toEqual(["jsr.json:3"]))

  it("leaves the old one where the package is pinned", () =>
    expect(bumped({ "README.md": "npm install shop@1.4.2" })).toEqual(["README.md:1"]))

  it("leaves another package's alone", () =>
    expect(bumped({ "tools/lint/package.json": manifest({ name: "lint" }) })).toEqual([]))

  it("leaves a catalogue's entries alone", () =>
    expect(bumped({ "catalog.json": [manifest(), manifest(), manifest()] })).toEqual([]))

  it("of a runtime leaves the old minimum", () => {
    const goMod = (version) => `module example.test/shop\n\ngo ${version}\n`
    const tree = { "go.mod": goMod("1.25.0"), "go.sum": "", ".github/workflows/ci.yml": 'go: ["1.25", "1.26"]' }
    expect(left(tree, { "go.mod": goMod("1.26.0") })).toEqual([".github/workflows/ci.yml:1"])
    expect(left(tree, { "go.mod": goMod("1.25.3") })).toEqual([])
  })
})

describe("a lockfile", () => {
  const npm = (dependencies) => ({ name: "shop", dependencies })
  const cargo = (line) => `[package]\nname = "shop"\nversion = "1.0.0"\n[dependencies]\nserde = "1"\n${line}`
  const cargoLock = (names) =>
    `[[package]]\nname = "shop"\nversion = "1.0.0"\ndependencies = [\n${names.map((name) => ` "${name}",\n`).join("")}]\n\n${names.map((name) => `[[package]]\nname = "${name}"\nversion = "1.2.3"\n`).join("\n")}`
  const python = (list) => `[project]\nname = "shop"\nversion = "1.0.0"\ndependencies = [${list}]\n`

  it.each([
    {
      manifest: "package.json",
      sides: [npm({ a: "^1.0.0" }), npm({ a: "^1.0.0", b: "^2.0.0" })],
      lockfile: "package-lock.json",
      locks: [{ packages: { "": npm({ a: "^1.0.0" }) } }, { packages: { "": npm({ a: "^1.0.0", b: "^2.0.0" }) } }],
    },
    {
      manifest: "package.json",
      sides: [npm({ a: "^1.0.0" }), npm({ a: "^2.0.0" })],
      lockfile: "pnpm-lock.yaml",
      locks: ["^1.0.0", "^2.0.0"].map(
        (spec) => `importers:\n  .:\n    dependencies:\n      a:\n        specifier: ${spec}\n`,
      ),
    },
    {
      manifest: "package.json",
      sides: [npm({}), npm({ a: "^2.0.0" })],
      lockfile: "pnpm-lock.yaml",
      locks: [" {}", "\n      a: ^2.0.0"].map((list) => `importers:\n  .:\n    specifiers:${list}\n`),
    },
    {
      manifest: "package.json",
      sides: [npm({ a: "^1.0.0" }), npm({ a: "^2.0.0" })],
      lockfile: "yarn.lock",
      locks: ["a@^1.0.0:\n", '"a@npm:^2.0.0":\n'],
    },
    {
      manifest: "Cargo.toml",
      sides: [cargo(""), cargo('regex = "1"\n')],
      lockfile: "Cargo.lock",
      locks: [cargoLock(["serde"]), cargoLock(["regex", "serde"])],
    },
    {
      manifest: "pyproject.toml",
      sides: [python('"flask"'), python('"flask", "Rich_Text>=2"')],
      lockfile: "poetry.lock",
      locks: ['name = "flask"\n', 'name = "flask"\nname = "rich-text"\n'],
    },
    {
      manifest: "go.mod",
      sides: ["v1.0.0", "v1.1.0"].map((version) => `module shop\nrequire example.test/a ${version}\n`),
      lockfile: "go.sum",
      locks: ["v1.0.0", "v1.1.0"].map((version) => `example.test/a ${version} h1:x=\n`),
    },
    {
      manifest: "Gemfile",
      sides: ['gem "rack"\n', 'gem "rack"\ngem "puma", "~> 6.0"\n'],
      lockfile: "Gemfile.lock",
      locks: ["DEPENDENCIES\n  rack\n", "DEPENDENCIES\n  puma (~> 6.0)\n  rack\n"],
    },
  ])("$lockfile is left over until it agrees", ({ manifest, sides, lockfile, locks }) => {
    const tree = { [manifest]: sides[0], [lockfile]: locks[0] }
    expect(left(tree, { [manifest]: sides[1] })).toEqual([expect.stringContaining(`${lockfile}:`)])
    expect(left(tree, { [manifest]: sides[1], [lockfile]: locks[1] })).toEqual([])
  })

  it("is not asked for by another spelling of a Python package", () => {
    const lock = '[[package]]\nname = "shop"\nversion = "1.0.0"\ndependencies = [{ name = "rich-text" }]\n'
    const tree = { "pyproject.toml": python('"Rich_Text"'), "uv.lock": lock }
    expect(left(tree, { "pyproject.toml": python('"rich-text"') })).toEqual([])
  })

  it.each(["replace example.test/a => ../a", "replace (\n\texample.test/a v1.0.0 => example.test/b v2.0.0\n)"])(
    "is not asked for by a Go module that is replaced: %s",
    (replacement) => {
      const change = { "go.mod": `module shop\nrequire example.test/a v1.0.0\n${replacement}\n` }
      expect(left({ "go.mod": "module shop\n", "go.sum": "" }, change)).toEqual([])
    },
  )

  it("is not asked for by a new script", () => {
    const tree = { "package.json": npm({ a: "1.0.0" }), "package-lock.json": { packages: { "": npm({}) } } }
    expect(left(tree, { "package.json": { ...npm({ a: "1.0.0" }), scripts: { lint: "x" } } })).toEqual([])
  })
})

describe("twins", () => {
  const keys = (...more) => Object.fromEntries(["title", "empty", ...more].map((key) => [key, "text"]))
  const locales = { "locales/en.json": keys(), "locales/de.json": keys(), "locales/fr.json": keys() }

  it("each lack a key that one locale gained", () =>
    expect(left(locales, { "locales/en.json": keys("saved") })).toEqual(["locales/de.json:3", "locales/fr.json:3"]))

  it("are named once, however many gained the key", () =>
    expect(left(locales, { "locales/en.json": keys("saved"), "locales/de.json": keys("saved") })).toEqual([
      "locales/fr.json:3",
    ]))

  it("lack nothing when a translation only catches up", () =>
    expect(left({ ...locales, "locales/en.json": keys("saved") }, { "locales/de.json": keys("saved") })).toEqual([]))

  it("may be files of variables", () => {
    const list = "SHOP_PORT=1\nSHOP_HOST=a\n"
    const tree = { ".env.example": list, ".env.test": list }
    expect(left(tree, { ".env.example": `${list}SHOP_KEY=\n` })).toEqual([".env.test:2"])
  })

  it("may be guides", () => {
    const guide = "Run the tests first.\nKeep commits small.\nName things plainly.\n"
    const tree = { "AGENTS.md": guide, "CLAUDE.md": guide, "README.md": "Run the tests first.\n" }
    expect(left(tree, { "AGENTS.md": `${guide}Never push to main.\n` })).toEqual(["CLAUDE.md:3"])
  })
})
