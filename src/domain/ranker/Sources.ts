/** Chooses what a change is judged against: the index, the artifact's stored history, or both. */
import { type Corpus, ofPaths, remembered } from "./Corpus.ts"
import type { Digest } from "./Digest.ts"
import * as Subject from "./Subject.ts"

/** With fewer past changes than this, as where all work arrives in large merges, the artifact may know more. */
const THIN_HISTORY = 50

export const subjectOf = (
  digests: ReadonlyArray<Digest>,
  index: { readonly corpus: Corpus; readonly isShallow: boolean; readonly asOf?: string | undefined } | undefined,
  stored: Subject.Subject["storedHistory"] = () => undefined,
): Subject.Subject => {
  if (index !== undefined) {
    const isThin = index.isShallow || index.corpus.changeCount < THIN_HISTORY
    return Subject.make(remembered(index.corpus), digests, isThin ? stored : undefined, index.asOf)
  }
  // With no index every name would seem new, so the diff's names are set aside.
  const paths = digests.flatMap(({ path, from = path }) => [from, ...(stored(from)?.partners.keys() ?? [])])
  return Subject.make(
    ofPaths([...new Set(paths)]),
    digests.map((digest) => ({ ...digest, uses: new Map() })),
    stored,
  )
}
