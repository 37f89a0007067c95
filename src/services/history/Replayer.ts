/** Walks the newest first-parent commits in order, showing each with the corpus as it was just before it. */

import * as Effect from "effect/Effect"
import { BULK_CHANGES } from "../../domain/artifact/MinedModel.ts"
import type { Commit } from "../../domain/git/LogParser.ts"
import { remembered } from "../../domain/ranker/Corpus.ts"
import { LARGEST_FILE_BYTES, textOf } from "../../domain/ranker/index/Holdings.ts"
import * as Replay from "../../domain/ranker/index/Replay.ts"
import { WINDOW } from "../../domain/ranker/index/Timeline.ts"
import type { ReplayStep } from "../../domain/ranker/Trial.ts"
import type { Git } from "../git/Git.ts"
import { type GitError, isRefusal } from "../git/GitError.ts"
import * as Objects from "../git/Objects.ts"
import * as Log from "../system/Log.ts"
import * as CommitReader from "./CommitReader.ts"
import type { Scope } from "./Scope.ts"
import * as TreeReader from "./TreeReader.ts"

/** How many commits have their texts in memory at once. */
const BATCH = 40

/** For each commit, its changed files with their texts before and after. */
const revisionsOf = Effect.fnUntraced(function* (scope: Scope, commits: ReadonlyArray<Commit>) {
  const folder = scope.root === scope.checkout ? "" : "./"
  const names = commits.flatMap(({ id, changes }) =>
    changes.flatMap(({ path, from = path }) => [`${id}^:${folder}${from}`, `${id}:${folder}${path}`]),
  )
  const found = yield* Effect.catchIf(Objects.find(scope.root, names), isRefusal, Log.noting("old file contents", []))
  const blobs = [
    ...new Map(found.flatMap((blob) => (blob && blob.size <= LARGEST_FILE_BYTES ? [[blob.id, blob]] : []))).values(),
  ]
  const texts = new Map<string | undefined, string | undefined>()
  yield* Objects.readEach(scope.root, blobs, (index, content) => texts.set(blobs[index]?.id, textOf(content)))
  let next = 0
  const take = (): string | undefined => texts.get(found[next++]?.id)
  return commits.map(({ changes }) =>
    changes.map((change): Replay.Revision => ({ ...change, before: take(), after: take() })),
  )
})

/**
 * Visits the newest `count` commits of `line`, a first-parent line with the oldest first. It must hold at least one
 * more.
 */
export const run = Effect.fn("Replayer.run")(function* (
  scope: Scope,
  line: ReadonlyArray<string>,
  count: number,
  visit: (step: ReplayStep) => void,
): Effect.fn.Return<void, GitError, Git> {
  const texts = new Map<string, string | undefined>()
  const { tree, history } = yield* Effect.all(
    {
      tree: TreeReader.read(scope, line.at(-count - 1) ?? "", undefined, (path, text) => texts.set(path, text)),
      history: CommitReader.read(scope, line.slice(-count - WINDOW)),
    },
    { concurrency: 2 },
  )
  const { commits } = history
  const files = new Map(tree.files.map(({ path }) => [path, texts.get(path)]))
  const replay = Replay.make(files, tree.names, commits.slice(0, -count))
  texts.clear()
  for (let start = commits.length - count; start < commits.length; start += BATCH) {
    const batch = commits.slice(start, start + BATCH)
    const revised = yield* revisionsOf(scope, batch)
    for (const [index, commit] of batch.entries()) {
      const revisions = revised[index] ?? []
      const size = revisions.reduce((sum, { from }) => sum + (from === undefined ? 1 : 2), 0)
      const digests = size === 0 || size > BULK_CHANGES ? undefined : Replay.digestsOf(revisions)
      visit({ commit, corpus: remembered(replay.corpus()), tree: replay.tree, textOf: replay.textOf, digests })
      replay.apply(commit, revisions)
    }
  }
})
