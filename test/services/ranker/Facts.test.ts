/** Every fact that the ranker could state, shown or not, is true of the tree and of git's history. */

import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { expect, it } from "vitest"
import * as Candidates from "../../../src/domain/ranker/Candidates.ts"
import * as NewFiles from "../../../src/domain/ranker/evidence/NewFiles.ts"
import { newFile } from "../../../src/domain/ranker/reasons/HistoryReasons.ts"
import * as Reason from "../../../src/domain/ranker/reasons/Reason.ts"
import * as Sources from "../../../src/domain/ranker/Sources.ts"
import { RepositoryCache } from "../../../src/services/cache/RepositoryCache.ts"
import * as Comparison from "../../../src/services/change/Comparison.ts"
import { Repository } from "../../../src/services/git/Repository.ts"
import { INDEX } from "../../../src/services/git/Sides.ts"
import { readDigests } from "../../../src/services/history/ChangeDigests.ts"
import { History } from "../../../src/services/history/History.ts"
import * as Judging from "../../../src/services/Judging.ts"
import * as Subprocess from "../../../src/services/system/Subprocess.ts"
import { emptyRepo } from "../../support/fixtures.ts"
import { generator, rounds } from "../../support/random.ts"
import { oracleFor } from "./oracle.ts"
import { workOn } from "./randomWork.ts"

const run = ({ root, env }, effect) => {
  const services = Layer.merge(History.layerNoDeps, Repository.layerNoDeps).pipe(
    Layer.provide(RepositoryCache.layerNoDeps),
    Layer.provideMerge(Judging.system(Subprocess.run, { cwd: root, env })),
  )
  return Effect.runPromise(Effect.provide(effect, services))
}

const indexAt = (repo, commit) =>
  run(
    repo,
    History.use((history) => history.indexAt({ root: repo.root, checkout: repo.root, exclude: [] }, commit)),
  )

const stagedDigests = Effect.fnUntraced(function* ({ root }, head) {
  const repository = yield* Repository
  const statuses = Comparison.statusesOf(yield* repository.between(root, head, INDEX))
  return yield* readDigests(root, yield* Comparison.between(root, head, INDEX, statuses), [...statuses.keys()])
})

const statementsAbout = (repo, change, framing) => {
  const habits = NewFiles.gather(change)
  const aboutFiles = Candidates.gather(change, habits)
    .filter(({ path }) => repo.has(path))
    .flatMap((candidate) => {
      const context = { change, partner: candidate.path, text: repo.read(candidate.path), ...framing }
      const reasons = candidate.facts.flatMap((fact) => Reason.find({ ...candidate, facts: [fact] }, context) ?? [])
      return reasons.map(({ file, why }) => ({ file, why, partner: candidate.path }))
    })
  const aboutFolders = habits
    .filter(({ isKept }) => !isKept)
    .map((habit) => ({
      file: habit.among.changedFile.path,
      partner: habit.folder,
      why: newFile(change, habit, framing),
    }))
  return [...aboutFiles, ...aboutFolders]
}

it("states nothing false, from a fresh index or one that is behind", { timeout: rounds(180_000) }, async () => {
  const kinds = new Set()
  for (let round = 0; round < rounds(3); round++) {
    const random = generator(round)
    const repo = emptyRepo()
    const work = workOn(repo, random)
    for (let commit = 0; commit < 70; commit++) work.commit()
    const head = repo.git("rev-parse", "HEAD")
    const older = repo.git("rev-parse", "HEAD~8")
    const indexes = [await indexAt(repo, head), { ...(await indexAt(repo, older)), asOf: older }]
    for (let attempt = 0; attempt < 20; attempt++) {
      work.change()
      const digests = await run(repo, stagedDigests(repo, head))
      const check = oracleFor(repo)
      const framing = { isUnderFile: random.chance(50), isFileKnown: random.chance(50) }
      for (const index of digests.length === 0 ? [] : indexes)
        for (const statement of statementsAbout(repo, Sources.prepare(digests, index), framing))
          kinds.add(check(statement))
      repo.git("reset", "--quiet", "--hard")
    }
  }
  // The rarer kinds of sentence depend on the seed. These show that the check has had something to check.
  expect([...kinds]).toEqual(
    expect.arrayContaining([
      "together",
      "changed that added",
      "names",
      "files",
      "still says",
      "which is on a line changed",
    ]),
  )
})
