/** Finds the lines of work in a turn: each a run of commits that the turn made, on top of one that it did not. */

export interface NewCommit {
  readonly id: string
  readonly parents: ReadonlyArray<string>
}

export interface LineOfWork {
  /** The newest commit under it that the turn did not make. Undefined before the first commit. */
  readonly base: string | undefined
  /** Its newest commit, or undefined for the line that ends in the working tree. */
  readonly tip: string | undefined
}

/**
 * `own` holds the commits that the turn made and that HEAD or a branch still reaches, so undone work is not among them.
 * The working tree's line comes first. Any other was left on a branch, or has other people's commits on top of it.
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
