/** Mined rules that are kept in the user's cache, and how they are combined with a repository's recorded rules. */

import * as Result from "effect/Result"
import * as Key from "../Key.ts"
import { once } from "../Lazy.ts"
import * as Descriptive from "./Descriptive.ts"
import * as Exclusions from "./Exclusions.ts"
import { type FragileFile, pairsIn, toFragility } from "./Mined.ts"
import { type FileHistory, fromMask, toMask } from "./MinedModel.ts"
import * as Normalize from "./Normalize.ts"
import type { MinedRules, Workspace } from "./Workspace.ts"

/** What mining found in the index of one commit. It is kept beside the index, so that a hook need not work it out. */
export interface LocalSummary {
  /** The commit that was summarised, and its time. */
  readonly basis: string
  readonly generatedAt: string
  /** Worst first. */
  readonly fragile: ReadonlyArray<FragileFile>
  /** In the form of `generated.frameworkManifest`. */
  readonly frameworks: ReadonlyArray<object>
  readonly tree: () => ReadonlySet<string>
  readonly histories: () => ReadonlyMap<string, FileHistory>
}

export interface LocalMining {
  readonly budgetPercent: number
  /** Undefined until the history has been mined. The ranker and the search for leftovers do not wait for that. */
  readonly summary?: LocalSummary | undefined
  /** A sentence with the cause, if git could not give the history. */
  readonly failure?: string
}

const LINE_FEED = 10

type StoredHistory = readonly [path: string, sizes: ReadonlyArray<number>, masks: ReadonlyArray<[string, number]>]

const packHistories = (histories: ReadonlyMap<string, FileHistory>): ReadonlyArray<StoredHistory> =>
  Array.from(histories, ([path, { sizes, partners }]) => [
    path,
    sizes,
    Array.from(partners, ([partner, ages]) => [partner, toMask(ages)]),
  ])

const unpackHistories = (stored: ReadonlyArray<StoredHistory>): ReadonlyMap<string, FileHistory> =>
  new Map(
    stored.map(([path, sizes, masks]) => [
      path,
      { sizes, partners: new Map(masks.map(([partner, mask]) => [partner, fromMask(mask)])) },
    ]),
  )

/**
 * Three lines of JSON. The files and their histories have a line each, since they are large and a hook seldom needs
 * them.
 */
export const encode = ({ tree, histories, ...rest }: LocalSummary): Uint8Array => {
  const lines = [rest, [...tree()], packHistories(histories())].map((part) => JSON.stringify(part))
  return new TextEncoder().encode(lines.join("\n"))
}

/** Reads what `encode` gave, with no check: the cache's checksum vouches for it. */
export const decode = (stored: Uint8Array): LocalSummary => {
  const text = (start: number, end?: number): string => new TextDecoder().decode(stored.subarray(start, end))
  const treeStart = stored.indexOf(LINE_FEED)
  const historiesStart = stored.indexOf(LINE_FEED, treeStart + 1)
  return {
    ...JSON.parse(text(0, treeStart)),
    tree: once(() => new Set<string>(JSON.parse(text(treeStart, historiesStart)))),
    histories: once(() => unpackHistories(JSON.parse(text(historiesStart)))),
  }
}

const noRules = once(() => Result.getOrThrow(Normalize.parse("", '{"manual":{},"version":"0.4"}')))

const minedRules = ({ budgetPercent, summary, failure }: LocalMining, exclude: ReadonlyArray<string>): MinedRules => ({
  origin: "mined",
  budgetPercent,
  fragile: once(() => {
    const isExcluded = Exclusions.matcher(exclude)
    const files = (summary?.fragile ?? []).filter(({ path }) => !isExcluded(path))
    return new Map(files.flatMap((file) => (Key.isKey(file.path) ? [[file.path, toFragility(file)]] : [])))
  }),
  pairs: (key) => pairsIn(key, summary?.histories().get(key)),
  predict: () => [],
  pairedFiles: () => [...(summary?.histories().keys() ?? [])].filter(Key.isKey),
  localNotes: failure === undefined ? [] : [failure],
  failure,
  problems: () => [],
})

/**
 * The artifact's recorded rules, if there is an artifact, with the local mining in place of its `generated` section.
 */
export const combine = (artifact: Workspace | undefined, local: LocalMining): Workspace => {
  const own = artifact ?? noRules()
  const { summary } = local
  return {
    ...own,
    basis: summary?.basis,
    generatedAt: summary?.generatedAt,
    mined: minedRules(local, own.recorded.exclude()),
    index: () => summary?.tree() ?? new Set(),
    frameworks: () => Descriptive.readFrameworks(summary?.frameworks),
  }
}
