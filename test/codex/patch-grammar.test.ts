import { spawnSync } from "node:child_process"
import * as Fs from "node:fs"
import * as Path from "node:path"
import { expect, it } from "vitest"
import { emptyRepo } from "../support/fixtures.ts"
import { changedBy } from "../support/patches.ts"
import { forSeeds, rounds } from "../support/random.ts"
import { CODEX_FOLDER, codexFor } from "./harness.ts"

// Started under this name, the native binary is Codex's own apply_patch.
const [binary] = Fs.globSync(Path.join(CODEX_FOLDER, "../@openai/codex-*/vendor/*/bin/codex"))

const LINES = [
  "one",
  "*** Update File: decoy",
  "*** Move to: decoy",
  "",
  "+++ b/decoy",
  "*** End Patch",
  "@@ two",
  "three\u2028*** Add File: decoy",
  "last",
]
const EXISTING = ["a", "dir/b c", "é", '"q"', " lead", "back\\slash", "decoy"]
const FRESH = ["new", "dir/deep/new", "~", "x\ty", "n\uFEFF"]

const generate = ({ pick, some, chance, below, shuffled }) => {
  const [existing, fresh] = [shuffled(EXISTING), shuffled(FRESH)]
  const spelt = (name) => pick(["", "", "", "./", "dir/../"]) + name + pick(["", "", "", " ", "\t", "\u00a0", "\u0085"])
  const header = (text) => (chance(8) ? pick([" ", "\t", "  "]) : "") + text
  const added = () => `+${pick(LINES)}${below(1e6)}`
  const hunk = (from, to) => {
    const body = LINES.slice(from, to).flatMap((line) =>
      pick([
        [` ${line}`],
        [` ${line}`],
        [` ${line}`],
        [line === "" ? "" : ` ${line}`],
        [`-${line}`, `+${line}`],
        [`-${line}`],
        [` ${line}`, added()],
      ]),
    )
    return [
      ...(from > 3 || chance(70) ? ["@@"] : []),
      ...body,
      ...(to === LINES.length && chance(50) ? ["*** End of File", ...some(1, () => "")] : []),
    ]
  }
  const update = () => [
    header(`*** Update File: ${spelt(existing.pop())}`),
    ...(chance(25) ? [header(`*** Move to: ${spelt(chance(50) ? fresh.pop() : existing.pop())}`)] : []),
    ...hunk(below(3), 3 + below(2)),
    ...(chance(40) ? hunk(5 + below(2), 8 + below(2)) : []),
  ]
  const add = () => [header(`*** Add File: ${spelt(chance(70) ? fresh.pop() : existing.pop())}`), ...some(2, added)]
  const sections = Array.from({ length: 1 + below(3) }, () =>
    pick([update, update, add, () => [header(`*** Delete File: ${spelt(existing.pop())}`)]])(),
  )
  const lines = [header("*** Begin Patch"), ...sections.flat(), header("*** End Patch")]
  return (
    pick(["", "", "\n"]) +
    (chance(10) ? [pick(["<<EOF", "<<'EOF'"]), ...lines, "EOF"] : lines).join(chance(15) ? "\r\n" : "\n") +
    pick(["", "\n", " \n\n"])
  )
}

/** Each file's text without its white space, since a change of that alone is no edit. */
const contents = (root) =>
  new Map(
    Fs.readdirSync(root, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map(({ parentPath, name }) => [
        Path.join(parentPath, name),
        Fs.readFileSync(Path.join(parentPath, name), "utf8").replace(/\s/g, ""),
      ]),
  )

it("fuzz: for patches that Codex accepts, we name exactly the files that it changes", {
  timeout: rounds(300_000),
}, () => {
  const repo = emptyRepo()
  const { env } = codexFor(repo)
  let accepted = 0
  forSeeds(600, (random) => {
    Fs.rmSync(repo.path("tree"), { recursive: true, force: true })
    const tree = repo
      .at("tree")
      .write(Object.fromEntries(EXISTING.map((name) => [name, `${[name, ...LINES].join("\n")}\n`])))
    const [patch, before] = [generate(random), contents(tree.root)]
    if (spawnSync(binary, [patch], { argv0: "apply_patch", cwd: tree.root, env }).status !== 0) return
    accepted++
    const after = contents(tree.root)
    const changed = [...new Set([...before.keys(), ...after.keys()])].filter(
      (path) => before.get(path) !== after.get(path),
    )
    expect(new Set(changedBy(patch)?.map((name) => tree.path(name))), JSON.stringify(patch)).toEqual(new Set(changed))
  })
  expect(accepted).toBeGreaterThan(rounds(300))
})
