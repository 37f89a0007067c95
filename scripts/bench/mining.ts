/**
 * A first `mine --local`, with an empty cache, against another build.
 * Usage: mining.ts <wjson.cjs of the other build> [git directories of real repositories]
 */
import * as Fs from "node:fs"
import * as Path from "node:path"
import { CLI, type Folder, HOST_NODE, newRepository, temporaryFolder } from "../support/Scratch.ts"
import { compare, timed } from "../support/Timing.ts"
import { repositoryOf } from "./code.ts"

const ROUNDS = 5

const [baseline = CLI, ...sources] = process.argv.slice(2).map((path) => Path.resolve(path))
const parent = temporaryFolder()

const firstMine = (repository: Folder, cli: string) => (): Promise<number> => {
  Fs.rmSync(repository.path("../home/.cache/wjson/repositories"), { recursive: true, force: true })
  return timed(() => {
    const { stdout, stderr } = repository.run(HOST_NODE, [cli, "mine", "--local"])
    if (!stdout.startsWith("Mined")) throw new Error(`nothing was mined: ${stdout}${stderr}`)
  })
}

const measure = (title: string, repository: Folder): Promise<void> =>
  compare(
    `A first mine --local: ${title}`,
    { baseline: firstMine(repository, baseline), "this build": firstMine(repository, CLI) },
    ROUNDS,
  )

for (const [index, source] of sources.entries()) {
  const repository = newRepository(parent, `real${index}`)
  repository.write({ ".git/objects/info/alternates": `${Path.join(source, "objects")}\n` })
  repository.git("reset", "--quiet", "--hard", repository.git("--git-dir", source, "rev-parse", "HEAD"))
  await measure(source, repository)
}
await measure("3,000 made-up files, 10,000 commits", repositoryOf(parent, 3_000, 10_000))
Fs.rmSync(parent, { recursive: true })
