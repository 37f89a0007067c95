/** One change, set against the corpus: which files it touches, and what became of each name in its diff. */
import type { FileHistory } from "../artifact/MinedModel.ts"
import { bitOf } from "../paths/Role.ts"
import { type Corpus, countIn, type FileId, idOf, MOST_COUNTED, type Numbers } from "./Corpus.ts"
import type { Digest, Use } from "./Digest.ts"
import * as Names from "./Names.ts"

export interface JudgedFile extends Digest {
  /** Undefined for a new file. */
  readonly id: FileId | undefined
}

/**
 * What one touched file did with a name: removed every use ("gone") or some ("fewer"), removed and added it ("edited"),
 * added a further use ("more") or its first ("arrived"), or only has it beside a changed line ("nearby").
 */
export type Fate = "gone" | "fewer" | "edited" | "more" | "arrived" | "nearby"

export interface DiffMention {
  readonly name: Names.Name
  readonly changedFile: JudgedFile
  readonly use: Use
  readonly fate: Fate
  /** The files that had the name before the change. */
  readonly holders: Numbers
  /** How often the whole change adds it, in how many files, with which flags, and in files of which roles. */
  readonly total: { added: number; files: number; flags: number; roles: number }
}

export interface JudgedChange {
  readonly corpus: Corpus
  /** The main file first: the largest edit to code. */
  readonly changedFiles: ReadonlyArray<JudgedFile>
  readonly ids: ReadonlySet<FileId>
  /** The bits of the roles of its files. */
  readonly roles: number
  /** False for a list of paths, where only the paths and their history can be judged. */
  readonly hasDiff: boolean
  /** It changes a version number, or there is no diff to tell by. */
  readonly maySetVersion: boolean
  readonly mentions: ReadonlyArray<DiffMention>
  /** A file's history as the artifact stores it. It is given only where the clone has little history. */
  readonly storedHistory: (path: string) => FileHistory | undefined
  /** The commit that the corpus was made from. It is set only if that may be older than the change's own base. */
  readonly asOf: string | undefined
}

const weightOf = ({ pathInfo: { role }, added, removed }: Digest): number => {
  const lines = added + removed
  if (role === "lock") return lines
  return lines + (role === "code" || role === "build" ? 1e9 : 1e6)
}

/** Puts code first and lockfiles last, and within each the largest edit first. */
export const byWeight = (left: Digest, right: Digest): number =>
  weightOf(right) - weightOf(left) || (left.path < right.path ? -1 : 1)

const fateOf = ({ added, removed }: Use, { status }: JudgedFile, before: number): Fate => {
  if (added === 0 && removed === 0) return "nearby"
  if (added === 0) return status === "deleted" || (before <= removed && before < MOST_COUNTED) ? "gone" : "fewer"
  return removed > 0 ? "edited" : before === 0 ? "arrived" : "more"
}

export const make = (
  corpus: Corpus,
  digests: ReadonlyArray<Digest>,
  storedHistory: JudgedChange["storedHistory"] = () => undefined,
  asOf?: string,
): JudgedChange => {
  const changedFiles = digests
    .map((digest) => ({ ...digest, id: idOf(corpus, digest.from ?? digest.path) }))
    .sort(byWeight)
  const totals = new Map<Names.Name, DiffMention["total"]>()
  const mentions: Array<DiffMention> = []
  for (const changedFile of changedFiles) {
    // A lockfile names every package, so its names say nothing about the change.
    if (changedFile.pathInfo.role === "lock" && changedFiles.length > 1) continue
    changedFile.uses.forEach((use, name) => {
      const total = totals.get(name) ?? { added: 0, files: 0, flags: 0, roles: 0 }
      totals.set(name, total)
      if (use.added > 0) {
        total.added += use.added
        total.files++
        total.flags |= use.addedFlags
        total.roles |= bitOf(changedFile.pathInfo.role)
      }
      const holders = corpus.holders(name)
      const before = changedFile.status === "added" ? 0 : countIn(holders, changedFile.id)
      mentions.push({ name, changedFile, use, fate: fateOf(use, changedFile, before), holders, total })
    })
  }
  const hasDiff = changedFiles.some(({ hunks }) => hunks !== undefined)
  return {
    hasDiff,
    corpus,
    changedFiles,
    mentions,
    storedHistory,
    asOf,
    ids: new Set(changedFiles.flatMap(({ id }) => id ?? [])),
    roles: changedFiles.reduce((bits, { pathInfo }) => bits | bitOf(pathInfo.role), 0),
    maySetVersion: changedFiles.some(({ setsVersion }) => setsVersion) || !hasDiff,
  }
}

export const isIdentifier = ({ use }: DiffMention): boolean =>
  (use.flags & (Names.LINE | Names.PHRASE | Names.PAIR | Names.VERSION)) === 0

/** An identifier that this change brings into the repository. */
export const isNew = (mention: DiffMention): boolean =>
  mention.fate === "arrived" && mention.holders.length === 0 && isIdentifier(mention)

/** A new identifier that the change uses and never defines, or writes only once: its other half may be missing. */
export const isDangling = (mention: DiffMention): boolean =>
  isNew(mention) &&
  (mention.total.flags & Names.IN_CODE) !== 0 &&
  (mention.total.flags & Names.DEFINED) === 0 &&
  ((mention.total.flags & Names.USED) !== 0 || mention.total.added === 1)
