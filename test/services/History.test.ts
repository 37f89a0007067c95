import * as Effect from "effect/Effect"
import { expect, it } from "vitest"
import { intentOf } from "../../src/domain/mining/Intent.ts"
import { RepositoryCache } from "../../src/services/cache/RepositoryCache.ts"
import { History } from "../../src/services/history/History.ts"
import * as Judging from "../../src/services/Judging.ts"
import * as Subprocess from "../../src/services/system/Subprocess.ts"
import { emptyRepo } from "../support/fixtures.ts"

const read = (repo) =>
  History.use((history) => history.read({ root: repo.root, checkout: repo.root, exclude: [] })).pipe(
    Effect.provide(History.layerNoDeps),
    Effect.provide(RepositoryCache.layerNoDeps),
    Effect.provide(Judging.system(Subprocess.run, { cwd: repo.root, env: repo.env })),
    Effect.runPromise,
  )

/** The subjects of each file's commits, sorted. */
const pasts = async (repo) => {
  const { lineage } = await read(repo)
  return Object.fromEntries(
    [...lineage.files].map(([path, { commits }]) => [path, commits.map(({ commit }) => commit.subject).sort()]),
  )
}

const edit = (repo, subject, ...paths) =>
  repo.commit(
    subject,
    Object.fromEntries(
      paths.map((path) => [
        path,
        `${repo.has(path) ? repo.read(path) : `${subject} ${path}\n`.repeat(20)}${subject}\n`,
      ]),
    ),
  )
const move = (repo, subject, from, to) => repo.commit(subject, { [to]: repo.read(from), [from]: null })
const MERGE = "Merge branch 'side'"
const merge = (repo, ...args) => {
  repo.git("switch", "-q", "main")
  repo.git("merge", "-q", "--no-ff", "-m", MERGE, "--allow-unrelated-histories", ...args, "side")
}

/** `main` and an unrelated `side`, which is checked out, each with a LOG. */
const twoRoots = () => {
  const repo = emptyRepo()
  edit(repo, "main 1", "LOG")
  edit(repo, "main 2", "LOG")
  repo.git("switch", "-q", "--orphan", "side")
  edit(repo, "side 1", "LOG")
  return repo
}

it("keeps a file's history when an imported history renames its namesake", async () => {
  const repo = twoRoots()
  move(repo, "side 2", "LOG", "lib/LOG")
  merge(repo)
  edit(repo, "main 3", "LOG")
  expect(await pasts(repo)).toEqual({ LOG: ["main 1", "main 2", "main 3"], "lib/LOG": [MERGE] })
})

it("keeps a file's history when an imported history deletes its namesake", async () => {
  const repo = twoRoots()
  repo.commit("side 2", { LOG: null })
  merge(repo)
  expect(await pasts(repo)).toEqual({ LOG: ["main 1", "main 2"] })
})

it("does not take a subtree's commits for commits to the top folder, on a later pull either", async () => {
  const repo = twoRoots()
  merge(repo, "-s", "ours", "--no-commit")
  repo.git("read-tree", "--prefix=lib/", "-u", "side")
  repo.commit("import")
  repo.git("switch", "-q", "side")
  edit(repo, "side 2", "LOG")
  merge(repo, "-Xsubtree=lib")
  expect(await pasts(repo)).toEqual({ LOG: ["main 1", "main 2"], "lib/LOG": [MERGE, "import"] })
})

it("joins two histories of a file that are merged under one name", async () => {
  const repo = twoRoots()
  merge(repo, "-Xtheirs")
  repo.git("switch", "-q", "side")
  move(repo, "side 2", "LOG", "NEWS")
  merge(repo)
  edit(repo, "main 3", "NEWS")
  expect(await pasts(repo)).toEqual({ NEWS: [MERGE, MERGE, "main 1", "main 2", "main 3"] })
})

it.each([
  ["rename", (repo) => move(repo, "side 1", "LOG", "NEWS")],
  ["deletion", (repo) => repo.commit("side 1", { LOG: null })],
])("keeps the history of a file whose %s a merge overruled", async (_, onSide) => {
  const repo = emptyRepo()
  edit(repo, "main 1", "LOG")
  edit(repo, "main 2", "LOG")
  repo.git("switch", "-qc", "side")
  onSide(repo)
  merge(repo, "-s", "ours")
  expect(await pasts(repo)).toEqual({ LOG: ["main 1", "main 2"] })
})

it("does not give a branch's edits of a renamed file to the new file that took its name", async () => {
  const repo = emptyRepo()
  edit(repo, "main 1", "LOG")
  repo.git("branch", "side")
  move(repo, "main 2", "LOG", "NEWS")
  edit(repo, "main 3", "LOG")
  repo.git("switch", "-q", "side")
  edit(repo, "side 1", "LOG")
  merge(repo, "-s", "ours")
  expect(await pasts(repo)).toEqual({ LOG: ["main 3"], NEWS: ["main 1", "main 2"] })
})

it("takes no commit in .git-blame-ignore-revs for a fix", async () => {
  const repo = emptyRepo()
  const reformat = edit(repo, "Fix the layout", "a.ts")
  repo.commit("Fix the sum", { ".git-blame-ignore-revs": `# layout\n${reformat}\n` })
  expect((await read(repo)).commits.map(intentOf)).toEqual(["routine", "fix"])
})

it("counts a merged branch as one commit, and tells its intent by the pull request's title", async () => {
  const repo = emptyRepo()
  edit(repo, "main 1", "a.ts", "b.ts")
  repo.git("switch", "-qc", "side")
  edit(repo, "side 1", "a.ts")
  edit(repo, "side 2", "b.ts")
  repo.git("switch", "-q", "main")
  repo.git("merge", "-q", "--no-ff", "-m", "Merge pull request #7 from them/side\n\nFix the sum", "side")
  const { commits } = await read(repo)
  expect(commits.map(intentOf)).toEqual(["other", "fix"])
  expect(commits[1].changes.map(({ path }) => path)).toEqual(["a.ts", "b.ts"])
})
