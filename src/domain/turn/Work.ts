/**
 * Groups a turn's commits into lines of work. A line of work is a run of the turn's commits on top of an older commit.
 */

export interface NewCommit {
  readonly id: string
  readonly parents: ReadonlyArray<string>
}

export interface LineOfWork {
  /** The newest ancestor that the turn did not make. Undefined if there is none, as in a new repository. */
  readonly base: string | undefined
  /** Its newest commit, or undefined for the line that ends in the working tree. */
  readonly tip: string | undefined
}

/**
 * Returns the line that ends in the working tree, and then any that the turn left on a branch or under other people's
 * commits. `own` holds the turn's commits that HEAD or a branch still reaches, so undone work is not judged.
 */
export const linesOf = (head: string | undefined, own: ReadonlyArray<NewCommit>): ReadonlyArray<LineOfWork> => {
  const byId = new Map(own.map((commit) => [commit.id, commit]))
  const baseUnder = (tip: string | undefined): string | undefined => {
    let base = tip
    for (let commit = byId.get(base ?? ""); commit !== undefined; commit = byId.get(base ?? ""))
      base = commit.parents[0]
    return base
  }
  const continued = new Set([head, ...own.flatMap(({ parents }) => parents)])
  const tips = own.map(({ id }) => id).filter((id) => !continued.has(id))
  return [{ base: baseUnder(head), tip: undefined }, ...tips.map((tip) => ({ base: baseUnder(tip), tip }))]
}
