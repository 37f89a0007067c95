/**
 * What the ranker costs, on made-up repositories with files of a usual size.
 * Usage: ranker.ts [wjson.cjs of another build, to compare with]
 */
import * as Fs from "node:fs"
import * as Path from "node:path"
import { CLI, editEvent, type Folder, HOOK_SCRIPT, HOST_NODE, temporaryFolder } from "../support/Scratch.ts"
import { compare, timed } from "../support/Timing.ts"
import { pathOf, repositoryOf } from "./code.ts"

const [baseline = CLI] = process.argv.slice(2).map((path) => Path.resolve(path))

const run = (repository: Folder, args: ReadonlyArray<string>, expected: RegExp, input = ""): string => {
  const { stdout, stderr } = repository.run(HOST_NODE, args, { input })
  if (!expected.test(stdout)) throw new Error(`expected ${expected}, got ${stdout.slice(0, 300)}${stderr}`)
  return stderr
}

const firstMine =
  (repository: Folder, args: ReadonlyArray<string>, report: (stderr: string) => void = () => {}) =>
  () => {
    for (const folder of [".agents", "../home/.cache/wjson/repositories"])
      Fs.rmSync(repository.path(folder), { recursive: true, force: true })
    return timed(() => report(run(repository, [...args, "mine"], /Mined/)))
  }

const parent = temporaryFolder()
const usual = repositoryOf(parent, 3_000, 10_000)
await compare(
  "A first mine: 3,000 files, 10,000 commits",
  { baseline: firstMine(usual, [baseline]), "this build": firstMine(usual, [CLI]) },
  5,
)

await firstMine(usual, [CLI])()
const ADDED = "export const own0NameNew = own1Name3(1)"
const patch = `*** Begin Patch\n*** Update File: ${pathOf(0)}\n@@\n+${ADDED}\n*** End Patch`
const edit = (text: string) => () =>
  void run(usual, [HOOK_SCRIPT], /^/, JSON.stringify(editEvent(usual.root, patch.replace(ADDED, text))))
await compare("An edit, through the hook script", {
  "node -e 0": () => void run(usual, ["-e", "0"], /^/),
  "a comment, which is not ranked": edit("// note"),
  "new code": edit(ADDED),
})

usual.write({ [pathOf(0)]: `${usual.read(pathOf(0))}${ADDED}\n` })
const check = (cli: string) => () => void run(usual, [cli, "check", "--format", "json"], /"assessments"/)
await compare("A warm check", { baseline: check(baseline), "this build": check(CLI) }, 15)

console.log("\nGrowth of a first mine, with 1,000 commits")
const peak = Path.join(parent, "peak.cjs")
Fs.writeFileSync(peak, 'process.on("exit", () => console.error(process.resourceUsage().maxRSS))')
for (const files of [5_000, 25_000, 50_000]) {
  let kilobytes = 0
  const millis = await firstMine(repositoryOf(parent, files, 1_000), ["--require", peak, CLI], (stderr) => {
    kilobytes = Number(stderr.trim().split("\n").at(-1))
  })()
  console.log(
    `${String(files).padStart(8)} files ${millis.toFixed(0).padStart(7)} ms ${(kilobytes / 1000).toFixed(0).padStart(5)} MB`,
  )
}
Fs.rmSync(parent, { recursive: true })
