/** Tells whether a later commit bore out a warning on a past one, by making the change that the warning asked for. */
import type { Digest } from "./Digest.ts"
import { type DiffMention, isIdentifier, isNew, type JudgedChange } from "./JudgedChange.ts"
import * as Names from "./Names.ts"

/** How long after a warning a commit may bear it out, if it adds or removes one of the same names. */
export const MOST_COMMITS_LATER = 50
/** The same for a commit with no such name. It must come soon, since a busy file would change in time anyway. */
const MOST_COMMITS_LATER_WITH_NO_NAME = 3

export type BearsOut = (partner: string, later: ReadonlyArray<Digest>, commitsLater: number) => boolean

const isDistinctive = (mention: DiffMention): boolean =>
  (mention.use.flags & Names.VERSION) !== 0 || (isIdentifier(mention) && (mention.use.flags & Names.PLAIN) === 0)

/**
 * A later commit bears a warning out if it gives the partner a name that the warned change brought in, takes from it a
 * name that the change removed, or soon changes nothing but the partners that were named. A commit that edits the
 * warned change's main file again is the next piece of that work, and does not count.
 */
export const testFor = (
  { mentions, changedFiles, maySetVersion }: JudgedChange,
  named: ReadonlyArray<string>,
): BearsOut => {
  const namesWhere = (holds: (mention: DiffMention) => boolean): ReadonlyArray<Names.Name> =>
    mentions.filter((mention) => isDistinctive(mention) && holds(mention)).map(({ name }) => name)
  const titles = changedFiles
    .filter(({ status }) => status === "added")
    .map(({ pathInfo }) => Names.fromWord(pathInfo.title))
  const broughtIn = [...namesWhere(isNew), ...titles]
  const removed = namesWhere(({ fate, total }) => fate === "gone" && total.added === 0)
  const main = changedFiles[0]?.path

  const isEditOf = (partner: string, { path, status }: Digest): boolean =>
    partner.endsWith("/") ? status === "added" && path.startsWith(partner) : path === partner
  const followsSuit = ({ uses }: Digest): boolean =>
    broughtIn.some((name) => uses.get(name)?.removed === 0 && uses.get(name)?.added !== 0) ||
    removed.some((name) => uses.get(name)?.added === 0 && uses.get(name)?.removed !== 0)

  return (partner, later, commitsLater) => {
    const edits = later.filter((digest) => isEditOf(partner, digest))
    if (edits.length === 0 || later.some(({ path }) => path === main)) return false
    // A release or a dependency bump changes a manifest alone, whatever came before it.
    const isRoutine = !maySetVersion && later.some(({ setsVersion }) => setsVersion)
    const isOnlyThat = !isRoutine && later.every((digest) => named.some((each) => isEditOf(each, digest)))
    return edits.some(followsSuit) || (isOnlyThat && commitsLater <= MOST_COMMITS_LATER_WITH_NO_NAME)
  }
}
