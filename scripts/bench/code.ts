/** Made-up repositories whose files have a usual size and share names, for the benchmarks that read content. */
import * as Fs from "node:fs"
import * as Path from "node:path"
import { type Folder, newRepository } from "../support/Scratch.ts"

const LINES = 150

export const pathOf = (file: number): string =>
  `packages/p${Math.floor(file / 500)}/d${Math.floor(file / 25) % 20}/file${file}.ts`

/** About 7 KB. Each line has a name of its own, one from a nearby file and one of a common few. */
const textOf = (file: number, revision: number): string =>
  Array.from({ length: LINES }, (_, line) =>
    line % 3 === 0
      ? `export const own${file}Name${line} = own${file + (line % 7)}Name${(line * 3) % LINES}(${line === 0 ? revision : 0})\n`
      : `  if (common${(file + line) % 400}) return shared${(file * line) % 5_000}\n`,
  ).join("")

export const repositoryOf = (parent: string, files: number, commits: number): Folder => {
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
