/** Lists what recent commits left behind and is still there at HEAD. It needs no set-up, and writes nothing. */

import * as Data from "effect/Data"
import * as Effect from "effect/Effect"
import * as Exclusions from "../../domain/artifact/Exclusions.ts"
import * as Porcelain from "../../domain/git/Porcelain.ts"
import * as Limits from "../../domain/Limits.ts"
import * as Edits from "../../domain/leftovers/Edits.ts"
import type { Sighting } from "../../domain/leftovers/Search.ts"
import * as SearchPlan from "../../domain/leftovers/SearchPlan.ts"
import * as Sweep from "../../domain/leftovers/Sweep.ts"
import * as TreeListing from "../../domain/leftovers/TreeListing.ts"
import * as TextFile from "../../domain/leftovers/text/TextFile.ts"
import * as MultiMap from "../../domain/MultiMap.ts"
import * as Purpose from "../../domain/paths/Purpose.ts"
import * as Text from "../../domain/Text.ts"
import * as PastCommits from "../git/PastCommits.ts"
import { Repository } from "../git/Repository.ts"
import * as Trees from "../git/Trees.ts"
import * as TreeSearch from "./TreeSearch.ts"

export const DEFAULT_COMMITS = 200
export const MOST_COMMITS = 5_000
/** The files of this many commits are read together. */
const COMMITS_PER_READ = 10

export class UnknownRevision extends Data.TaggedError("UnknownRevision")<{ readonly revision: string }> {
  readonly remedy: string = "Give a tag, a branch or a commit, such as HEAD~50."

  override get message(): string {
    return `--since ${Text.quote(this.revision)} names no commit here. ${this.remedy}`
  }
}

export interface AuditRow extends Sighting {
  readonly commit: PastCommits.MainLineCommit
}

export interface Audit {
  readonly commits: number
  /** Ordered by commit, newest first. */
  readonly rows: ReadonlyArray<AuditRow>
  /** What was not searched, in whole sentences. */
  readonly notes: ReadonlyArray<string>
}

/** Returns a file's text at one blob, or undefined if it is absent, binary or too large. */
type Versions = (name: string, blob: string | undefined) => TextFile.TextFile | undefined

/**
 * Reads every version of each file that these commits changed. The version that one commit ends with is the one that
 * the next starts with, so the last version of each file is kept decoded.
 */
const versionsIn = Effect.fnUntraced(function* (checkout: string, commits: ReadonlyArray<PastCommits.MainLineCommit>) {
  const ids = commits.flatMap(({ changes }) =>
    [...changes].flatMap(([name, { before, after }]) =>
      Purpose.isWrittenByHand(Purpose.fromPath(name)) ? [before, after] : [],
    ),
  )
  const wanted = [...new Set(ids)].flatMap((id) => (id === undefined ? [] : { name: id, object: id }))
  const found = yield* Trees.findObjects(checkout, wanted)
  const blobs = yield* Trees.readAll(checkout, found.filter(TreeSearch.isWithinFileLimit))
  const lastRead = new Map<string, { readonly blob: string; readonly file: TextFile.TextFile | undefined }>()
  const versions: Versions = (name, blob = "") => {
    const last = lastRead.get(name)
    const file = last?.blob === blob ? last.file : TextFile.ifText(name, blobs.get(blob))
    lastRead.set(name, { blob, file })
    return file
  }
  return versions
})

const planFor = (
  { changes }: PastCommits.MainLineCommit,
  versions: Versions,
  listing: TreeListing.TreeListing,
): SearchPlan.SearchPlan => {
  const sides = Array.from(
    changes,
    ([name, change]): Edits.FileVersions => ({
      name,
      status: Porcelain.statusOf(change),
      // Commits come newest first, so asking for `after` first finds the version that is still decoded.
      after: versions(name, change.after),
      before: versions(name, change.before),
    }),
  )
  return SearchPlan.make(Edits.from(sides, listing), { findsLeads: false })
}

/** Keeps the rows whose line was there just after their commit. One that came later was not left behind by it. */
const withoutLaterLines = Effect.fnUntraced(function* (checkout: string, rows: ReadonlyArray<AuditRow>) {
  const byVersion = MultiMap.groupBy(rows, ({ commit, name }) => `${commit.id}:${name}`)
  const versions = Array.from(byVersion.keys(), (object) => ({ name: object, object }))
  const files = (yield* Trees.findObjects(checkout, versions)).filter(TreeSearch.isWithinFileLimit)
  const kept = new Set<AuditRow>()
  yield* Trees.readEach(checkout, files, (name, bytes) => {
    const file = TextFile.make(name, bytes)
    const lines = new Set(file.lines().map((line) => line.trim()))
    for (const row of byVersion.get(name) ?? []) if (row.stale === undefined || lines.has(row.text)) kept.add(row)
  })
  return rows.filter((row) => kept.has(row))
})

/**
 * Drops every row about a name if code still uses that name in a file which a later commit edited. Someone has run that
 * code since, so the name must still exist where we do not look: in a library, a base class or generated code.
 */
const withoutNamesStillInUse = (
  rows: ReadonlyArray<AuditRow>,
  newestFirst: ReadonlyArray<PastCommits.MainLineCommit>,
): ReadonlyArray<AuditRow> => {
  const wasEditedLater = ({ name, commit }: AuditRow): boolean =>
    newestFirst.slice(0, newestFirst.indexOf(commit)).some(({ changes }) => changes.has(name))
  const inUse = new Set(rows.filter((row) => row.isInCode && wasEditedLater(row)).map(({ stale }) => stale))
  return rows.filter(({ stale }) => !inUse.has(stale))
}

/**
 * Audits the commits after `since`, or the newest ones. `progress` is called now and then with a line for the terminal.
 */
export const run = Effect.fn("Audit.run")(function* (
  checkout: string,
  since: string | undefined,
  progress: (text: string) => void,
) {
  const repository = yield* Repository
  const head = yield* repository.resolve(checkout, "HEAD")
  const start = since === undefined ? undefined : yield* repository.resolve(checkout, since)
  if (since !== undefined && start === undefined) return yield* new UnknownRevision({ revision: since })
  if (head === undefined) return { commits: 0, rows: [], notes: [] } satisfies Audit

  const all = yield* PastCommits.firstParentLine(
    checkout,
    head,
    start,
    since === undefined ? DEFAULT_COMMITS : MOST_COMMITS,
  )
  const commits = all.filter(({ changes }) => changes.size <= Limits.searchedChangeFiles)
  const tree = yield* Trees.open(checkout, head)
  const deleted = commits.flatMap(({ changes }) => [...changes].flatMap(([name, { after }]) => (after ? [] : name)))
  const ignored = deleted.length === 0 ? [] : yield* repository.ignoredAmong(checkout, deleted)
  const listing = TreeListing.make([...tree.names, ...ignored])

  const plans: Array<{ readonly commit: PastCommits.MainLineCommit; readonly plan: SearchPlan.SearchPlan }> = []
  for (let from = 0; from < commits.length; from += COMMITS_PER_READ) {
    progress(`Reading commits: ${Text.number(from)} of ${Text.number(commits.length)}`)
    const some = commits.slice(from, from + COMMITS_PER_READ)
    const versions = yield* versionsIn(checkout, some)
    for (const commit of some) plans.push({ commit, plan: planFor(commit, versions, listing) })
  }
  const searches = plans.flatMap(({ plan }) => plan.searches)
  const skipped = yield* TreeSearch.run(checkout, tree, searches, {
    onProgress: (done, files) => {
      if (done % 100 === 0) progress(`Searching files: ${Text.number(done)} of ${Text.number(files)}`)
    },
  })
  const isExcluded = Exclusions.matcher([])
  const rows = plans.flatMap(({ commit, plan }) =>
    plan.sightings().flatMap((sighting) => (isExcluded(sighting.name) ? [] : { ...sighting, commit })),
  )
  const tooLarge = all.length - commits.length
  const notes = [
    ...(all.length === MOST_COMMITS ? [`Only the newest ${Text.count(MOST_COMMITS, "commit")} were read.`] : []),
    ...(tooLarge > 0
      ? [`Not read: ${Text.count(tooLarge, "commit")} of more than ${Text.count(Limits.searchedChangeFiles, "file")}.`]
      : []),
    ...(skipped.length > 0 ? [Sweep.skippedFiles(skipped)] : []),
    ...((yield* repository.isShallow(checkout)) ? ["This clone is shallow, so older commits could not be read."] : []),
  ]
  return {
    commits: commits.length,
    rows: SearchPlan.eachLineOnce(yield* withoutLaterLines(checkout, withoutNamesStillInUse(rows, all))),
    notes,
  } satisfies Audit
})
