/** Chooses what a change is judged against: the index, the artifact's stored history, or both. */

import { isThin } from "../artifact/MinedModel.ts"
import { type Corpus, type CorpusMemory, fromPaths, remembered } from "./Corpus.ts"
import type { Digest } from "./Digest.ts"
import { storedHistoryFor } from "./evidence/Runs.ts"
import * as JudgedChange from "./JudgedChange.ts"

export interface Index {
  readonly corpus: Corpus
  readonly isShallow: boolean
  /** The commit that it was made from, unless that is known to be the one that was asked for. */
  readonly asOf?: string | undefined
  /** What earlier changes have read from it. */
  readonly memory?: CorpusMemory
}

export const prepare = (
  digests: ReadonlyArray<Digest>,
  index: Index | undefined,
  stored: JudgedChange.JudgedChange["storedHistory"] = () => undefined,
): JudgedChange.JudgedChange => {
  if (index !== undefined) {
    const mayUseStored = isThin(index.isShallow, index.corpus.changeCount)
    return JudgedChange.make(
      remembered(index.corpus, index.memory),
      digests,
      mayUseStored ? stored : undefined,
      index.asOf,
    )
  }
  // With no index every name would seem new, so the diff's names are set aside.
  const paths = digests.flatMap(({ path, from = path }) => [from, ...(stored(from)?.partners.keys() ?? [])])
  return JudgedChange.make(
    fromPaths([...new Set(paths)]),
    digests.map((digest) => ({ ...digest, uses: new Map() })),
    stored,
  )
}

/** Whether what is said about this touched file rests on the artifact's history of it, and not on the index. */
export const usesStoredHistory = (change: JudgedChange.JudgedChange, path: string): boolean =>
  change.changedFiles.some(
    (changedFile) => changedFile.path === path && storedHistoryFor(change, changedFile) !== undefined,
  )
