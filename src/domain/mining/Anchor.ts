/**
 * Which commit local mining starts from. Mining at every new HEAD would make each check after a commit wait, and
 * reusing whatever is cached would make the answer depend on the cache. So the commit is chosen by HEAD alone, in a way
 * that seldom changes: of HEAD's nearest first parents, the one with the lowest id.
 */

/** A history shorter than this is quick to mine, and a few commits matter in it, so it is mined at HEAD. */
export const SHORT_HISTORY = 1_000
const NEAREST_COMMITS = 32

/** The first parents from HEAD down to the anchor, from the output of `git rev-list --parents`. */
export const pathFromHead = (revList: string): ReadonlyArray<string> => {
  const rows = revList.match(/.+/g)?.map((row) => row.split(" ")) ?? []
  const firstParents = new Map(
    rows.slice(0, rows.length < SHORT_HISTORY ? 1 : NEAREST_COMMITS).map(([id, first]) => [id, first]),
  )
  const line: Array<string> = []
  for (let id = rows[0]?.[0]; id !== undefined && firstParents.has(id); id = firstParents.get(id)) line.push(id)
  return line.slice(0, line.indexOf(line.toSorted()[0] ?? "") + 1)
}
