/** A repository in memory, judged by the ranker's own code with no git. */

import * as Advice from "../../../src/domain/ranker/Advice.ts"
import { remembered } from "../../../src/domain/ranker/Corpus.ts"
import * as Replay from "../../../src/domain/ranker/index/Replay.ts"
import * as Table from "../../../src/domain/ranker/index/Table.ts"
import * as JudgedChange from "../../../src/domain/ranker/JudgedChange.ts"

export const project = () => {
  const replay = Replay.make(new Map(), Table.build(new Table.Builder()), [])
  const texts = new Map()
  const commits = []
  /** A value is a file's new text, a function of its old text, or null to delete it. */
  const revisionsOf = (files) =>
    Object.entries(files).map(([path, content]) => {
      const before = texts.get(path)
      const after = typeof content === "function" ? content(before ?? "") : (content ?? undefined)
      return {
        path,
        before,
        after,
        status: before === undefined ? "added" : after === undefined ? "deleted" : "modified",
      }
    })
  const prepare = (files) => JudgedChange.make(remembered(replay.corpus()), Replay.digestsOf(revisionsOf(files)))
  const advise = (files, budgetPercent = 3) =>
    Advice.draft(prepare(files), { budgetPercent, isWhole: true }).check(replay.textOf)
  return {
    advise,
    texts,
    commits,
    prepare,
    corpus: replay.corpus,
    commit: (subject, files, onStep) => {
      const revisions = revisionsOf(files)
      const id = String(commits.length).padStart(7, "0").padEnd(40, "f")
      commits.push({ id, seconds: 0, subject, changes: revisions.map(({ path, status }) => ({ path, status })) })
      const { textOf, corpus } = replay
      onStep?.({ commit: commits.at(-1), corpus: corpus(), textOf, digests: Replay.digestsOf(revisions) })
      replay.apply(commits.at(-1), revisions)
      for (const { path, after } of revisions) after === undefined ? texts.delete(path) : texts.set(path, after)
    },
    /** The missing files and the leads, each with its reason. */
    judge: (files, budget) => {
      const said = { missing: {}, leads: {} }
      for (const { partner, why, level } of advise(files, budget))
        said[level === "lead" ? "leads" : "missing"][partner] = why
      return said
    },
  }
}

export const append = (line) => (text) => `${text}${line}\n`

/** Unrelated work, in files of its own. */
export const busywork = (repo, commits) => {
  for (let index = 0; index < commits; index++) {
    const name = `helper${repo.commits.length}`
    repo.commit(`Add ${name}`, {
      [`src/part${repo.commits.length % 9}.js`]: append(`export const ${name} = () => ${index}`),
    })
  }
}
