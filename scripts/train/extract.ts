/**
 * Turns one repository's history into training cases, with the product's own index, features and check of facts.
 * Usage: extract.ts <git directory> <newest commit> <output prefix> <how many commits>
 * Writes `<prefix>.f32`, a row of features for each candidate, and `<prefix>.json`, which says what the rows are.
 */

import * as Fs from "node:fs"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { isBookkeeping } from "../../src/domain/paths/Role.ts"
import * as Advice from "../../src/domain/ranker/Advice.ts"
import * as Candidates from "../../src/domain/ranker/Candidates.ts"
import * as Digest from "../../src/domain/ranker/Digest.ts"
import * as NewFiles from "../../src/domain/ranker/evidence/NewFiles.ts"
import { WINDOW } from "../../src/domain/ranker/index/Timeline.ts"
import * as JudgedChange from "../../src/domain/ranker/JudgedChange.ts"
import { mayInsist } from "../../src/domain/ranker/Level.ts"
import * as Omissions from "../../src/domain/ranker/Omissions.ts"
import * as Reason from "../../src/domain/ranker/reasons/Reason.ts"
import type { ReplayStep } from "../../src/domain/ranker/Trial.ts"
import * as CommitLog from "../../src/services/git/CommitLog.ts"
import { Git } from "../../src/services/git/Git.ts"
import * as Replayer from "../../src/services/history/Replayer.ts"
import { Settings } from "../../src/services/system/Settings.ts"
import * as Subprocess from "../../src/services/system/Subprocess.ts"

const [directory = "", newest = "", prefix = "", most = ""] = process.argv.slice(2)

const rows = Fs.openSync(`${prefix}.f32`, "w")
const cases: Array<object> = []
let columns: ReadonlyArray<string> = []

/** Each commit gives up to this many cases with one file left out, which share a weight of 1. */
const SINGLE_OMISSIONS = 2

const visit = ({ commit, corpus, digests, textOf }: ReplayStep): void => {
  if (digests === undefined) return
  const ask = (
    kind: string,
    files: ReadonlyArray<Digest.Digest>,
    omitted: ReadonlyArray<Digest.Digest>,
    weight: number,
  ): void => {
    const forgotten = omitted.map(({ path }) => path)
    const touched = files.filter(({ path }) => !forgotten.includes(path))
    const change = JudgedChange.make(corpus, touched)
    const habits = NewFiles.gather(change)
    const candidates = Advice.needsNothing(touched) ? [] : Candidates.gather(change, habits)
    const reasons = candidates.map((each) =>
      Reason.find(each, { change, partner: each.path, text: textOf(each.path), isUnderFile: true, isFileKnown: true }),
    )
    if (columns.length === 0 && candidates[0]) columns = Candidates.columnsOf(candidates[0])
    Fs.writeSync(rows, Buffer.concat(candidates.map((each) => new Uint8Array(Candidates.vectorOf(each).buffer))))
    cases.push({
      kind,
      weight,
      forgotten,
      commit: commit.id,
      isSubstantive: !forgotten.some(isBookkeeping),
      mayInsist: mayInsist(change),
      newFilesAsked: habits.filter(({ isSure, isKept }) => isSure && !isKept).map(({ folder }) => folder),
      candidates: candidates.map(({ path }) => path),
      hasReason: reasons.map((reason) => reason !== undefined),
      isFloor: reasons.map((reason) => reason !== undefined && reason.floors.length > 0),
    })
  }
  const others = Omissions.forgettable(commit.id, digests)
  const singly = others.slice(0, SINGLE_OMISSIONS)
  const several = Omissions.several(commit.id, others)
  ask("whole", digests, [], 1)
  for (const other of singly) ask("omission", digests, [other], 1 / singly.length)
  if (several.length > 0) ask("several", digests, several, 1)
  // One commit in twelve also stands for a list of paths with no diff.
  if (Number.parseInt(commit.id.slice(4, 8), 16) % 12 === 0) {
    const bare = Digest.allOf(
      digests.map(({ path, from, status }) => ({ path, from, status, hunks: undefined, after: undefined })),
    )
    ask("bare whole", bare, [], 1)
    if (others.length > 0) ask("bare omission", bare, others.slice(0, 1), 1)
    if (several.length > 0) ask("bare several", bare, several, 1)
  }
}

const extract = Effect.gen(function* () {
  const scope = { root: directory, checkout: directory, exclude: [] }
  const line = yield* CommitLog.firstParents(scope, newest, Number(most) + WINDOW)
  yield* Replayer.run(scope, line, Math.min(Number(most), line.length - 30), visit)
  Fs.writeFileSync(`${prefix}.json`, JSON.stringify({ columns, cases }))
})

const layer = Layer.provide(Git.layerNoDeps(Subprocess.run), Settings.layer())
await Effect.runPromise(Effect.provide(extract, layer))
