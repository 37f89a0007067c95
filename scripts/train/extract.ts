/**
 * Turns one repository's history into training cases, with the product's own index and feature code.
 * Usage: extract.ts <git directory> <newest commit> <output prefix> <how many commits>
 * Writes `<prefix>.f32`, a row of figures for each candidate, and `<prefix>.json`, which says what the rows are.
 */
import * as Fs from "node:fs"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { isBookkeeping } from "../../src/domain/mining/FileKind.ts"
import * as Candidates from "../../src/domain/ranker/Candidates.ts"
import * as Digest from "../../src/domain/ranker/Digest.ts"
import { WINDOW } from "../../src/domain/ranker/index/Timeline.ts"
import { forgettable, OMISSIONS_PER_COMMIT } from "../../src/domain/ranker/Omissions.ts"
import * as Subject from "../../src/domain/ranker/Subject.ts"
import { Git } from "../../src/services/git/Git.ts"
import { Objects } from "../../src/services/ranker/Objects.ts"
import * as Replayer from "../../src/services/ranker/Replayer.ts"
import { Settings } from "../../src/services/system/Settings.ts"
import * as Subprocess from "../../src/services/system/Subprocess.ts"

const [directory = "", newest = "", prefix = "", most = ""] = process.argv.slice(2)

const rows = Fs.openSync(`${prefix}.f32`, "w")
const cases: Array<object> = []
let columns: ReadonlyArray<string> = []

const visit = ({ commit, corpus, digests }: Replayer.Step): void => {
  if (digests === undefined) return
  const ask = (
    kind: string,
    files: ReadonlyArray<Digest.Digest>,
    omitted: ReadonlyArray<Digest.Digest>,
    weight: number,
  ): void => {
    const forgotten = omitted.map(({ path }) => path)
    const touched = files.filter(({ path }) => !forgotten.includes(path))
    const candidates = Candidates.of(Subject.make(corpus, touched))
    if (columns.length === 0 && candidates[0]) columns = Candidates.columnsOf(candidates[0])
    Fs.writeSync(rows, Buffer.concat(candidates.map((each) => new Uint8Array(Candidates.vectorOf(each).buffer))))
    cases.push({
      kind,
      weight,
      forgotten,
      commit: commit.id,
      subject: commit.subject,
      touched: touched.map(({ path }) => path),
      isSubstantive: !forgotten.some(isBookkeeping),
      candidates: candidates.map(({ path }) => path),
    })
  }
  const others = forgettable(commit.id, digests)
  const singly = others.slice(0, OMISSIONS_PER_COMMIT)
  ask("whole", digests, [], 1)
  for (const other of singly) ask("omission", digests, [other], 1 / singly.length)
  // Some commits also stand for work that lacks several files, and some for a list of paths with no diff.
  const lot = Number.parseInt(commit.id.slice(0, 4), 16) % 12
  if (lot < 4 && others.length >= 2) ask("several", digests, others.slice(0, 2 + lot), 0.5)
  if (lot === 11) {
    const bare = digests.map((digest) => Digest.of({ ...digest, hunks: undefined, after: undefined }))
    ask("bare whole", bare, [], 1)
    if (others.length > 0) ask("bare omission", bare, others.slice(0, 1), 1)
  }
}

const extract = Effect.gen(function* () {
  const objects = yield* Objects
  const scope = { root: directory, checkout: directory, exclude: [] }
  const line = yield* objects.line(scope, newest, Number(most) + WINDOW)
  yield* Replayer.run(scope, line, Math.min(Number(most), line.length - 30), visit)
  Fs.writeFileSync(`${prefix}.json`, JSON.stringify({ columns, cases }))
})

const layer = Objects.layerNoDeps.pipe(Layer.provide(Git.layerNoDeps(Subprocess.run)), Layer.provide(Settings.layer()))
await Effect.runPromise(Effect.provide(extract, layer))
