/** The benchmarks of the search for leftovers: at the end of a turn, and in an audit. */
import * as Fs from "node:fs"
import { CLI, type Folder, HOOK_SCRIPT } from "../support/Scratch.ts"
import { type Case, compare, timed } from "../support/Timing.ts"
import { pathOf, repositoryOf } from "./code.ts"
import { converse, expecting } from "./conversations.ts"
import { bareNode } from "./edits.ts"
import { peakMegabytes } from "./memory.ts"

const GUIDE = "docs/guide.md"
const CACHE = "../home/.cache/wjson/repositories"
const TOUCHED = Array.from({ length: 10 }, (_, index) => pathOf(index * 100))

/** Each touched file declares a name that only the guide mentions. One commit has left such a mention behind already. */
const documented = (parent: string, files: number, commits: number): Folder => {
  const repository = repositoryOf(parent, files, commits)
  const declaring = (path: string, index: number) => [
    path,
    `${repository.read(path)}export const oldName${index} = 1\n`,
  ]
  repository.commit("Add the guide", {
    ...Object.fromEntries(TOUCHED.map(declaring)),
    "src/gone.ts": "export const goneName = 1\n",
    [GUIDE]: ["Use `goneName`.", ...TOUCHED.map((_, index) => `Use \`oldName${index}\`.`)].join("\n"),
    ".agents/workspace.json": { manual: { minedFindings: true, secondLook: true } },
  })
  repository.commit("Remove a name", { "src/gone.ts": null })
  return repository
}

const renameAll = (repository: Folder): Folder =>
  repository.write(
    Object.fromEntries(TOUCHED.map((path) => [path, repository.read(path).replace("oldName", "newName")])),
  )

/** `prepare` runs between the prompt and the work, and is not timed. */
const endOfTurn =
  (repository: Folder, prepare: () => void = () => {}): Case =>
  () => {
    repository.git("checkout", "--quiet", ".")
    // Leaving the same lines again and again would silence them.
    Fs.rmSync(repository.path("../home/.local/state/wjson/journal"), { recursive: true, force: true })
    const talk = converse(repository, "codex", [HOOK_SCRIPT])
    prepare()
    renameAll(repository)
    return timed(() => expecting(/was taken out.* 7 more/, talk.send({ hook_event_name: "Stop" })))
  }

/** With this done, no prompt starts a job in the background. */
const indexed = (repository: Folder): Folder => {
  repository.wjson(["mine", "--background"])
  return repository
}

const withoutIndex = (repository: Folder): Case => {
  const turn = endOfTurn(repository, () => Fs.renameSync(repository.path(CACHE), repository.path(`${CACHE}-aside`)))
  return async () => {
    const millis = await turn()
    Fs.rmSync(repository.path(CACHE), { recursive: true, force: true })
    Fs.renameSync(repository.path(`${CACHE}-aside`), repository.path(CACHE))
    return millis
  }
}

const audit = (repository: Folder) => (): void =>
  expecting(/goneName was taken out/, repository.wjson(["audit"]).stdout)

export const leftovers = async (parent: string): Promise<void> => {
  const usual = documented(parent, 3_000, 2_000)
  const tenfold = documented(parent, 30_000, 2_000)
  const firstMine = (): Promise<number> => {
    Fs.rmSync(usual.path(CACHE), { recursive: true, force: true })
    return timed(() => expecting(/Mined/, usual.wjson(["mine", "--local"]).stdout))
  }
  await compare(
    "An audit of 200 commits",
    { "a first mine --local, 3,000 files": firstMine, "3,000 files": audit(usual), "30,000 files": audit(tenfold) },
    3,
  )
  await compare(
    "The end of a turn that renames something in ten files",
    {
      ...bareNode(usual),
      "3,000 files, with an index": endOfTurn(indexed(usual)),
      "3,000 files, with none": withoutIndex(usual),
    },
    11,
  )
  const check = (repository: Folder) => (): void =>
    expecting(/oldName9 was taken out/, renameAll(repository).wjson(["check"]).stdout)
  await compare("check, on that change", { "3,000 files": check(usual), "30,000 files": check(indexed(tenfold)) }, 3)
  for (const command of ["audit", "check"])
    console.log(`Peak memory of ${command}, 30,000 files: ${peakMegabytes(tenfold, [CLI, command])}`)
}
