/** One change, set against the corpus: which files it touches, and what became of each name in its diff. */
import type { FileHistory } from "../artifact/MinedModel.ts"
import { bitOf } from "../paths/Role.ts"
import { type Corpus, countIn, type FileId, idOf, MOST_COUNTED, type Numbers } from "./Corpus.ts"
import type { Digest, Use } from "./Digest.ts"
import * as Names from "./Names.ts"

export interface Member extends Digest {
  /** Undefined for a new file. */
  readonly id: FileId | undefined
}

/** What one touched file did with a name. */
export type Fate = "gone" | "fewer" | "edited" | "more" | "arrived" | "nearby"

export interface Mention {
  readonly name: Names.Name
  readonly member: Member
  readonly use: Use
  readonly fate: Fate
  readonly holders: Numbers
  /** How often the whole change adds it, in how many files, and with which flags. */
  readonly total: { added: number; files: number; flags: number; roles: number }
}

export interface Subject {
  readonly corpus: Corpus
  /** The main file first: the largest edit to code. */
  readonly members: ReadonlyArray<Member>
  readonly ids: ReadonlySet<FileId>
  readonly roles: number
  /** False for a list of paths, where only the paths and their history can be judged. */
  readonly hasDiff: boolean
  /** It changes a version number, or there is no diff to tell by. */
  readonly maySetVersion: boolean
  readonly mentions: ReadonlyArray<Mention>
  /** The artifact's history of a file, where the clone has less. */
  readonly storedHistory: (path: string) => FileHistory | undefined
  /** The commit that the corpus dates from, where the change may start from a later one. */
  readonly asOf: string | undefined
}

const weightOf = ({ place: { role }, added, removed }: Digest): number =>
  added + removed + (role === "lock" ? 0 : role === "code" || role === "build" ? 1e9 : 1e6)

export const byWeight = (left: Digest, right: Digest): number =>
  weightOf(right) - weightOf(left) || (left.path < right.path ? -1 : 1)

const fateOf = ({ added, removed }: Use, { status }: Member, before: number): Fate => {
  if (added === 0 && removed === 0) return "nearby"
  if (added === 0) return status === "deleted" || (before <= removed && before < MOST_COUNTED) ? "gone" : "fewer"
  return removed > 0 ? "edited" : before === 0 ? "arrived" : "more"
}

export const make = (
  corpus: Corpus,
  digests: ReadonlyArray<Digest>,
  storedHistory: Subject["storedHistory"] = () => undefined,
  asOf?: string,
): Subject => {
  const members = digests.map((digest) => ({ ...digest, id: idOf(corpus, digest.from ?? digest.path) })).sort(byWeight)
  const totals = new Map<Names.Name, Mention["total"]>()
  const mentions: Array<Mention> = []
  for (const member of members) {
    // A lockfile names every package, and says nothing by doing so.
    if (member.place.role === "lock" && members.length > 1) continue
    member.uses.forEach((use, name) => {
      const total = totals.get(name) ?? { added: 0, files: 0, flags: 0, roles: 0 }
      totals.set(name, total)
      if (use.added > 0) {
        total.added += use.added
        total.files++
        total.flags |= use.addedFlags
        total.roles |= bitOf(member.place.role)
      }
      const holders = corpus.holders(name)
      const before = member.status === "added" ? 0 : countIn(holders, member.id)
      mentions.push({ name, member, use, fate: fateOf(use, member, before), holders, total })
    })
  }
  const hasDiff = members.some(({ hunks }) => hunks !== undefined)
  return {
    hasDiff,
    corpus,
    members,
    mentions,
    storedHistory,
    asOf,
    ids: new Set(members.flatMap(({ id }) => id ?? [])),
    roles: members.reduce((bits, { place }) => bits | bitOf(place.role), 0),
    maySetVersion: members.some(({ setsVersion }) => setsVersion) || !hasDiff,
  }
}

export const isIdentifier = ({ use }: Mention): boolean =>
  (use.flags & (Names.LINE | Names.PHRASE | Names.PAIR | Names.VERSION)) === 0

/** An identifier that this change brings into the repository. */
export const isNew = (mention: Mention): boolean =>
  mention.fate === "arrived" && mention.holders.length === 0 && isIdentifier(mention)

/** A new identifier that the change uses and never defines, or writes only once: its other half may be missing. */
export const isDangling = (mention: Mention): boolean =>
  isNew(mention) &&
  (mention.total.flags & Names.IN_CODE) !== 0 &&
  (mention.total.flags & Names.DEFINED) === 0 &&
  ((mention.total.flags & Names.USED) !== 0 || mention.total.added === 1)
