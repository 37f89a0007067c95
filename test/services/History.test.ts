import * as Effect from "effect/Effect"
import { expect, it } from "vitest"
import * as Lineage from "../../src/domain/mining/Lineage.ts"
import { purposeOf } from "../../src/domain/mining/Purpose.ts"
import { History } from "../../src/services/history/History.ts"
import * as Judging from "../../src/services/Judging.ts"
import * as Subprocess from "../../src/services/system/Subprocess.ts"
import { emptyRepo } from "../support/fixtures.ts"

const read = (repo) =>
  History.use((history) => history.read({ root: repo.root, checkout: repo.root, commit: "HEAD", exclude: [] })).pipe(
    Effect.provide(History.layerNoDeps),
    Effect.provide(Judging.system(Subprocess.run, { cwd: repo.root, env: repo.env })),
    Effect.runPromise,
  )

/** The subjects of each file's commits, sorted. */
const pasts = async (repo) => {
  const { commits, tree } = await read(repo)
  const lineage = Lineage.make(commits)
  lineage.advance(commits.length)
  lineage.keepOnly(tree)
  return Object.fromEntries(
    [...lineage.files].map(([path, { past }]) => [path, past.map(({ commit }) => commit.subject).sort()]),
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
const merge = (repo, ...args) => {
  repo.git("switch", "-q", "main")
  repo.git("merge", "-q", "--no-ff", "--no-edit", "--allow-unrelated-histories", ...args, "side")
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

it("gives an imported history's rename only that history's commits", async () => {
  const repo = twoRoots()
  move(repo, "side 2", "LOG", "lib/LOG")
  merge(repo)
  edit(repo, "main 3", "LOG")
  expect(await pasts(repo)).toEqual({ LOG: ["main 1", "main 2", "main 3"], "lib/LOG": ["side 1", "side 2"] })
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
  expect(await pasts(repo)).toEqual({ LOG: ["main 1", "main 2"] })
})

it("joins two histories of a file that are merged under one name", async () => {
  const repo = twoRoots()
  merge(repo, "-Xtheirs")
  repo.git("switch", "-q", "side")
  move(repo, "side 2", "LOG", "NEWS")
  merge(repo)
  edit(repo, "main 3", "NEWS")
  expect((await pasts(repo)).NEWS).toEqual(expect.arrayContaining(["side 1", "side 2", "main 3"]))
})

it.each([
  ["rename", (repo) => move(repo, "side 1", "LOG", "NEWS"), ["main 1", "main 2"]],
  ["deletion", (repo) => repo.commit("side 1", { LOG: null }), ["main 1", "main 2", "side 1"]],
])("keeps the history of a file whose %s a merge overruled", async (_, onSide, expected) => {
  const repo = emptyRepo()
  edit(repo, "main 1", "LOG")
  edit(repo, "main 2", "LOG")
  repo.git("switch", "-qc", "side")
  onSide(repo)
  merge(repo, "-s", "ours")
  expect(await pasts(repo)).toEqual({ LOG: expected })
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
  expect(await pasts(repo)).toEqual({ LOG: ["main 3"], NEWS: ["main 1", "main 2", "side 1"] })
})

it("takes no commit in .git-blame-ignore-revs for a fix", async () => {
  const repo = emptyRepo()
  const reformat = edit(repo, "Fix the layout", "a.ts")
  repo.commit("Fix the sum", { ".git-blame-ignore-revs": `# layout\n${reformat}\n` })
  expect((await read(repo)).commits.map(purposeOf)).toEqual(["routine", "fix"])
})
