/**
 * What the ranker costs, on made-up repositories with files of a usual size.
 * Usage: ranker.ts [wjson.cjs of another build, to compare with]
 */
import * as Fs from "node:fs"
import * as Path from "node:path"
import {
  CLI,
  editEvent,
  type Folder,
  HOOK_SCRIPT,
  HOST_NODE,
  newRepository,
  temporaryFolder,
} from "../support/Scratch.ts"
import { compare, timed } from "../support/Timing.ts"

const [baseline = CLI] = process.argv.slice(2).map((path) => Path.resolve(path))
const LINES = 150

const pathOf = (file: number): string =>
  `packages/p${Math.floor(file / 500)}/d${Math.floor(file / 25) % 20}/file${file}.ts`

/** About 7 KB. Each line has a name of its own, one from a nearby file and one of a common few. */
const textOf = (file: number, revision: number): string =>
  Array.from({ length: LINES }, (_, line) =>
    line % 3 === 0
      ? `export const own${file}Name${line} = own${file + (line % 7)}Name${(line * 3) % LINES}(${line === 0 ? revision : 0})\n`
      : `  if (common${(file + line) % 400}) return shared${(file * line) % 5_000}\n`,
  ).join("")

const repositoryOf = (parent: string, files: number, commits: number): Folder => {
  const repository = newRepository(parent, `repo${files}`)
  const script = Path.join(parent, "import")
  const write = (text: string): void => Fs.appendFileSync(script, text)
  Fs.writeFileSync(script, "")
  for (let commit = 0; commit <= commits; commit++) {
    const first = Math.floor((((commit * 7_919) % 1_000) / 1_000) ** 3 * (files - 4))
    const changed = Array.from({ length: commit === 0 ? files : 1 + (commit % 4) }, (_, offset) => first + offset)
    write(
      `commit refs/heads/main\ncommitter Test <test@example.invalid> ${1_700_000_000 + commit} +0000\ndata 4\nstep\n`,
    )
    for (const file of changed) {
      const text = textOf(file, commit)
      write(`M 644 inline ${pathOf(file)}\ndata ${text.length}\n${text}\n`)
    }
  }
  repository.run("sh", ["-c", 'git fast-import --quiet < "$0"', script])
  repository.git("reset", "--quiet", "--hard")
  return repository
}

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
