/**
 * A change adds a key or a line to one of several files that had the same ones, such as locales, lists of variables or
 * twin guides: each of the others is left over.
 */

import * as Purpose from "../../paths/Purpose.ts"
import * as Text from "../../Text.ts"
import { detached, type EditedFile, type LeftoverKind, lineAt, type Search, type Sighting } from "../Search.ts"
import type { TreeListing } from "../TreeListing.ts"
import { TWIN_KINDS, type TwinKind } from "../text/TwinKinds.ts"
import * as Words from "../text/Words.ts"

/** A list that the change has added to. */
interface GrownList {
  /** The entries that it had before and still has, in order. */
  readonly kept: ReadonlyArray<string>
  /** The entries that the change added. */
  readonly fresh: ReadonlyArray<string>
  /** The kept entry that stands just above the first new one. */
  readonly neighbour: string
}

/** A twin, with the added entries that it lacks and the number of kept entries that it has. */
interface Lack {
  readonly place: Pick<Sighting, "name" | "line" | "text">
  readonly absent: ReadonlyArray<string>
  readonly shared: number
}

const ENTRIES_SHOWN = 3

const grownLists = (twinKind: TwinKind, { before, after }: EditedFile): ReadonlyArray<GrownList> => {
  if (before === undefined || after === undefined) return []
  const old = twinKind.entries(before)
  const now = twinKind.entries(after)
  // A file that has lost much of what it had is no longer a twin of anything.
  if ([...old.keys()].filter((entry) => now.has(entry)).length < old.size / 2) return []
  return (twinKind.listsIn?.(after) ?? [[...now.keys()]]).flatMap((list) => {
    const fresh = list.filter((entry) => !old.has(entry) && after.isKeptCurrent(now.get(entry) ?? 0))
    const kept = list.filter((entry) => old.has(entry))
    const neighbour = list.slice(0, list.indexOf(fresh[0] ?? "")).findLast((entry) => old.has(entry)) ?? kept[0] ?? ""
    if (fresh.length === 0 || kept.length < twinKind.leastEntries) return []
    return { kept: kept.map(detached), fresh: fresh.map(detached), neighbour: detached(neighbour) }
  })
}

const searchFor = (
  twinKind: TwinKind,
  cause: string,
  list: GrownList,
  candidates: ReadonlyArray<string> | undefined,
  changed: ReadonlySet<string>,
): Search => {
  const { kept, fresh, neighbour } = list
  const mayLack = twinKind.mayLack(kept.length)
  const lacks: Array<Lack> = []
  // Added entries that an unchanged twin already has. The changed file only caught up with those, as a translation
  // does.
  const notNew = new Set<string>()
  // In an audit, a later commit may have taken some of the added entries out again.
  let stillThere: ReadonlyArray<string> = []
  const anchors = new Set(kept.map(Words.anchorOf).sort((left, right) => right.length - left.length))
  return {
    // A twin lacks at most `mayLack` entries, so it has at least one of these words.
    phrases: candidates === undefined ? [...anchors].slice(0, mayLack + 1) : [],
    files: [cause, ...(candidates ?? [])],
    see: (file) => {
      if (!twinKind.appliesTo(file)) return
      const entries = file.view(twinKind.entries)
      if (file.name === cause) stillThere = fresh.filter((entry) => entries.has(entry))
      if (candidates !== undefined && !changed.has(file.name))
        for (const entry of fresh) if (entries.has(entry)) notNew.add(entry)
      const index = entries.get(neighbour)
      if (file.name === cause || index === undefined) return
      const shared = kept.filter((entry) => entries.has(entry)).length
      if (shared < kept.length - mayLack || shared < twinKind.leastShareOfTwin * entries.size) return
      const absent = fresh.filter((entry) => !entries.has(entry) && !twinKind.hasInOtherForm(file, entry))
      const belongsThere = twinKind.spreads?.(Purpose.fromPath(cause), file.purpose) ?? true
      if (belongsThere && !file.isNeverUpdated()) lacks.push({ place: lineAt(file, index), absent, shared })
    },
    sightings: () =>
      lacks.flatMap(({ place, absent, shared }) => {
        const wanted = absent.filter((entry) => stillThere.includes(entry) && !notNew.has(entry))
        const names = Text.listSome(wanted, ENTRIES_SHOWN, (entry) => Text.quote(entry, 90))
        const others = `${shared === kept.length ? "all" : `${Text.number(shared)} of the`} ${Text.count(kept.length, `other ${twinKind.noun}`)}`
        return wanted.length === 0
          ? []
          : {
              ...place,
              cause,
              lacking: wanted.join("\n"),
              why: `it lacks ${names}, new in ${Text.fileName(cause)}, and has ${others}`,
            }
      }),
  }
}

const searchesFor = (file: EditedFile, listing: TreeListing, changed: ReadonlySet<string>): ReadonlyArray<Search> =>
  TWIN_KINDS.flatMap((twinKind) => {
    if (file.added.length === 0 || file.after === undefined || !twinKind.appliesTo(file.after)) return []
    const candidates = twinKind.candidates?.(file.name, listing).filter((name) => name !== file.name)
    if (candidates?.length === 0) return []
    return grownLists(twinKind, file).map((list) => searchFor(twinKind, file.name, list, candidates, changed))
  })

export const twins: LeftoverKind = ({ files, listing }) => {
  const changed = new Set(files.map(({ name }) => name))
  return files.flatMap((file) => searchesFor(file, listing, changed))
}
