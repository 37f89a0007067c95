/** Chooses what a change is judged against: the index, the artifact's stored history, or both. */

import { isThin } from "../artifact/MinedModel.ts"
import { type Corpus, ofPaths, remembered } from "./Corpus.ts"
import type { Digest } from "./Digest.ts"
import { storedHistoryFor } from "./evidence/Runs.ts"
import * as Subject from "./Subject.ts"

export const subjectOf = (
  digests: ReadonlyArray<Digest>,
  index: { readonly corpus: Corpus; readonly isShallow: boolean; readonly asOf?: string | undefined } | undefined,
  stored: Subject.Subject["storedHistory"] = () => undefined,
): Subject.Subject => {
  if (index !== undefined) {
    const mayUseStored = isThin(index.isShallow, index.corpus.changeCount)
    return Subject.make(remembered(index.corpus), digests, mayUseStored ? stored : undefined, index.asOf)
  }
  // With no index every name would seem new, so the diff's names are set aside.
  const paths = digests.flatMap(({ path, from = path }) => [from, ...(stored(from)?.partners.keys() ?? [])])
  return Subject.make(
    ofPaths([...new Set(paths)]),
    digests.map((digest) => ({ ...digest, uses: new Map() })),
    stored,
  )
}

/** Whether what is said about this touched file rests on the artifact's history of it, and not on the index. */
export const usesStoredHistory = (subject: Subject.Subject, path: string): boolean =>
  subject.members.some((member) => member.path === path && storedHistoryFor(subject, member) !== undefined)
