/** The benchmark of the end of a turn in a real repository with many branches, which `WJSON_REPOSITORY` names. */
import * as Fs from "node:fs"
import { type Folder, newRepository } from "../support/Scratch.ts"
import { type Case, compare, timed } from "../support/Timing.ts"
import { converse, expecting } from "./conversations.ts"
import { bareNode } from "./edits.ts"

const BRANCHES = ["refs/heads", "refs/remotes"]
const MOST_BRANCHES = 300
const EDITED_FILES = 10
const ASKS_FOR_A_LOOK = /"block".*second look/i
const NEW_LINES = "const addedFirst = 1\nconst addedSecond = 2\nconst addedThird = 3\nconst addedLast = 4\n"
const SOURCE_FILE = /\.(c|go|java|js|php|py|rb|rs|ts|tsx)$/

/** Checks out a repository's HEAD, with its newest branches as those of a remote. It borrows the objects, and writes nothing there. */
const copyOf = (parent: string, source: string): Folder => {
  const repository = newRepository(parent, "real")
  const askSource = (...args: ReadonlyArray<string>): string => repository.git("-C", source, ...args)
  repository.write({
    ".git/objects/info/alternates": askSource("rev-parse", "--path-format=absolute", "--git-path", "objects"),
  })
  const creation = "--format=create refs/remotes/origin/%(refname:lstrip=1) %(objectname)"
  const newest = askSource("for-each-ref", "--sort=-committerdate", `--count=${MOST_BRANCHES}`, creation, ...BRANCHES)
  repository.run("git", ["update-ref", "--stdin"], { input: `${newest}\n` })
  repository.git("reset", "--quiet", "--hard", askSource("rev-parse", "HEAD"))
  repository.wjson(["install", "--findings", "--second-look"])
  repository.commit("Install wjson")
  repository.wjson(["mine", "--background"])
  return repository
}

/**
 * Returns real edits: the source files that were modified last, each as it was before that commit. Each also gains a
 * new line, or an edit that some branch has too would be taken for that branch's work.
 */
const undoingRecentEdits = (repository: Folder): Record<string, string> => {
  const edits = new Map<string, string>()
  const log = repository.git("log", "-200", "--first-parent", "--diff-filter=M", "--raw", "--format=")
  for (const [, blob = "", name = ""] of log.matchAll(/^:\d+ \d+ (\w+) \w+ M\t(.*)$/gm)) {
    const isWanted = SOURCE_FILE.test(name) && repository.has(name) && !edits.has(name)
    if (isWanted && edits.size < EDITED_FILES)
      edits.set(name, `${repository.run("git", ["show", blob]).stdout}// edited\n`)
  }
  return Object.fromEntries(edits)
}

const endOfTurn =
  (repository: Folder, edits: Record<string, string>, expected: RegExp): Case =>
  () => {
    repository.git("checkout", "--quiet", ".")
    // Leaving the same findings again and again would silence them.
    Fs.rmSync(repository.path("../home/.local/state/wjson/journal"), { recursive: true, force: true })
    const talk = converse(repository)
    repository.write(edits)
    return timed(() => expecting(expected, talk.send({ hook_event_name: "Stop" })))
  }

export const turns = async (parent: string): Promise<void> => {
  const source = process.env.WJSON_REPOSITORY
  if (source === undefined) return console.log("\nNot run: turns, which needs a repository in WJSON_REPOSITORY.")
  const repository = copyOf(parent, source)
  const files = repository.git("ls-files").split("\n").length
  const branches = repository.git("for-each-ref").split("\n").length
  const edits = undoingRecentEdits(repository)
  const additions = Object.fromEntries(Object.keys(edits).map((name) => [name, repository.read(name) + NEW_LINES]))
  await compare(
    `The end of a turn, in ${files} real files with ${branches} branches`,
    {
      ...bareNode(repository),
      "nothing changed": endOfTurn(repository, {}, /^$/),
      "ten files, with lines only added": endOfTurn(repository, additions, ASKS_FOR_A_LOOK),
      "ten files, with names removed, so that the tree is searched": endOfTurn(repository, edits, ASKS_FOR_A_LOOK),
    },
    21,
  )
}
