/** Lists what recent commits left behind and is still there at HEAD. It needs no set-up, and writes nothing. */
import * as Data from "effect/Data"
import * as Effect from "effect/Effect"
import * as Exclusions from "../../domain/artifact/Exclusions.ts"
import * as Porcelain from "../../domain/git/Porcelain.ts"
import * as Limits from "../../domain/Limits.ts"
import * as Edits from "../../domain/leftovers/Edits.ts"
import * as Listing from "../../domain/leftovers/Listing.ts"
import type { Sighting } from "../../domain/leftovers/Search.ts"
import * as Sweep from "../../domain/leftovers/Sweep.ts"
import * as TextFile from "../../domain/leftovers/text/TextFile.ts"
import * as MultiMap from "../../domain/MultiMap.ts"
import * as Purpose from "../../domain/paths/Purpose.ts"
import * as Text from "../../domain/Text.ts"
import * as Past from "../git/Past.ts"
import { Repository } from "../git/Repository.ts"
import * as Trees from "../git/Trees.ts"
import * as TreeSearch from "./TreeSearch.ts"

export const DEFAULT_COMMITS = 200
export const MOST_COMMITS = 5_000
/** The files of this many commits are read together. */
const COMMITS_PER_READ = 10

export class UnknownRevision extends Data.TaggedError("UnknownRevision")<{ readonly revision: string }> {
  override get message(): string {
    return `--since ${Text.quote(this.revision)} names no commit here. Give a tag, a branch or a commit, such as HEAD~50.`
  }
}

export interface Row extends Sighting {
  readonly commit: Past.Commit
}

export interface Audit {
  readonly commits: number
  /** The newest commit's first. */
  readonly rows: ReadonlyArray<Row>
  /** What was not searched, in whole sentences. */
  readonly notes: ReadonlyArray<string>
}

type Versions = (name: string, blob: string | undefined) => TextFile.TextFile | undefined

/** Reads every version of a file that these commits changed. One commit's result is the next one's start, and is kept. */
const versionsIn = Effect.fnUntraced(function* (checkout: string, commits: ReadonlyArray<Past.Commit>) {
  const ids = commits.flatMap(({ changes }) =>
    [...changes].flatMap(([name, { before, after }]) =>
      Purpose.isWrittenByHand(Purpose.of(name)) ? [before, after] : [],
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

const planFor = ({ changes }: Past.Commit, versions: Versions, listing: Listing.Listing): Sweep.Plan => {
  const sides = Array.from(
    changes,
    ([name, change]): Edits.Sides => ({
      name,
      status: Porcelain.statusOf(change),
      // Commits come newest first, so this side was the last commit's other one.
      after: versions(name, change.after),
      before: versions(name, change.before),
    }),
  )
  return Sweep.plan(Edits.from(sides, listing), { findsLeads: false })
}

/** Keeps the rows whose line was there just after their commit. One that came later was not left behind by it. */
const thoseThereAtTheTime = Effect.fnUntraced(function* (checkout: string, rows: ReadonlyArray<Row>) {
  const byVersion = MultiMap.groupBy(rows, ({ commit, name }) => `${commit.id}:${name}`)
  const versions = Array.from(byVersion.keys(), (object) => ({ name: object, object }))
  const files = (yield* Trees.findObjects(checkout, versions)).filter(TreeSearch.isWithinFileLimit)
  const kept = new Set<Row>()
  yield* Trees.readEach(checkout, files, ({ name }, bytes) =>
    Effect.sync(() => {
      const lines = new Set(
        TextFile.make(name, bytes)
          .lines()
          .map((line) => line.trim()),
      )
      for (const row of byVersion.get(name) ?? []) if (row.stale === undefined || lines.has(row.text)) kept.add(row)
    }),
  )
  return rows.filter((row) => kept.has(row))
})

/**
 * Drops every row about a name that running code still uses in a file which a later commit edited. Someone has run that
 * code since, so the name must live on out of our sight: in a library, in a base class, or in generated code.
 */
const withoutLivingNames = (rows: ReadonlyArray<Row>, newestFirst: ReadonlyArray<Past.Commit>): ReadonlyArray<Row> => {
  const wasEditedLater = ({ name, commit }: Row): boolean =>
    newestFirst.slice(0, newestFirst.indexOf(commit)).some(({ changes }) => changes.has(name))
  const living = new Set(rows.filter((row) => row.runs && wasEditedLater(row)).map(({ stale }) => stale))
  return rows.filter(({ stale }) => !living.has(stale))
}

/** `since` is the commit after which to start. `progress` gets a line for the terminal now and then. */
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

  const all = yield* Past.firstParentLine(checkout, head, start, since === undefined ? DEFAULT_COMMITS : MOST_COMMITS)
  const commits = all.filter(({ changes }) => changes.size <= Limits.searchedChangeFiles)
  const tree = yield* Trees.open(checkout, head)
  const deleted = commits.flatMap(({ changes }) => [...changes].flatMap(([name, { after }]) => (after ? [] : name)))
  const ignored = deleted.length === 0 ? [] : yield* repository.ignoredAmong(checkout, deleted)
  const listing = Listing.make([...tree.names, ...ignored])

  const plans: Array<{ readonly commit: Past.Commit; readonly plan: Sweep.Plan }> = []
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
    rows: Sweep.eachLineOnce(yield* thoseThereAtTheTime(checkout, withoutLivingNames(rows, all))),
    notes,
  } satisfies Audit
})
