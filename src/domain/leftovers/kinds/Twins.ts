/**
 * A change adds a key or a line to one of several files that had the same ones, such as locales, lists of variables or
 * twin guides: each of the others is left over.
 */

import * as Purpose from "../../paths/Purpose.ts"
import * as Text from "../../Text.ts"
import type { Listing } from "../Listing.ts"
import { detached, type EditedFile, type Kind, lineAt, type Search, type Sighting } from "../Search.ts"
import { LIKENESSES, type Likeness } from "../text/Likenesses.ts"
import * as Words from "../text/Words.ts"

/** A list that the change has added to. */
interface Grown {
  /** The entries that it had before and still has, in order. */
  readonly kept: ReadonlyArray<string>
  readonly fresh: ReadonlyArray<string>
  /** The kept entry that stands just above the first new one. */
  readonly neighbour: string
}

interface Lack {
  readonly place: Pick<Sighting, "name" | "line" | "text">
  readonly absent: ReadonlyArray<string>
  readonly shared: number
}

const ENTRIES_SHOWN = 3

const grownLists = (likeness: Likeness, { before, after }: EditedFile): ReadonlyArray<Grown> => {
  if (before === undefined || after === undefined) return []
  const old = likeness.entries(before)
  const now = likeness.entries(after)
  // A file that has lost much of what it had is no longer a twin of anything.
  if ([...old.keys()].filter((entry) => now.has(entry)).length < old.size / 2) return []
  return (likeness.listsIn?.(after) ?? [[...now.keys()]]).flatMap((list) => {
    const fresh = list.filter((entry) => !old.has(entry) && after.isKeptCurrent(now.get(entry) ?? 0))
    const kept = list.filter((entry) => old.has(entry))
    const neighbour = list.slice(0, list.indexOf(fresh[0] ?? "")).findLast((entry) => old.has(entry)) ?? kept[0] ?? ""
    if (fresh.length === 0 || kept.length < likeness.least) return []
    return { kept: kept.map(detached), fresh: fresh.map(detached), neighbour: detached(neighbour) }
  })
}

const searchFor = (
  likeness: Likeness,
  cause: string,
  list: Grown,
  candidates: ReadonlyArray<string> | undefined,
  changed: ReadonlySet<string>,
): Search => {
  const { kept, fresh, neighbour } = list
  const mayLack = likeness.mayLack(kept.length)
  const lacks: Array<Lack> = []
  /** The new entries that an unchanged twin has too. The file has only caught up with those, as a translation does. */
  const notNew = new Set<string>()
  let stillThere: ReadonlyArray<string> = []
  const anchors = new Set(kept.map(Words.anchorOf).sort((left, right) => right.length - left.length))
  return {
    // A twin lacks few entries, so it has one of these.
    words: candidates === undefined ? [...anchors].slice(0, mayLack + 1) : [],
    files: [cause, ...(candidates ?? [])],
    see: (file) => {
      if (!likeness.appliesTo(file)) return
      const entries = file.view(likeness.entries)
      if (file.name === cause) stillThere = fresh.filter((entry) => entries.has(entry))
      if (candidates !== undefined && !changed.has(file.name))
        for (const entry of fresh) if (entries.has(entry)) notNew.add(entry)
      const index = entries.get(neighbour)
      if (file.name === cause || index === undefined) return
      const shared = kept.filter((entry) => entries.has(entry)).length
      if (shared < kept.length - mayLack || shared < likeness.leastShareOfTwin * entries.size) return
      const absent = fresh.filter((entry) => !entries.has(entry) && !likeness.hasOtherwise(file, entry))
      const follows = likeness.leads?.(Purpose.of(cause), file.purpose) ?? true
      if (follows && !file.isRecord()) lacks.push({ place: lineAt(file, index), absent, shared })
    },
    sightings: () =>
      lacks.flatMap(({ place, absent, shared }) => {
        const wanted = absent.filter((entry) => stillThere.includes(entry) && !notNew.has(entry))
        const names = Text.listSome(wanted, ENTRIES_SHOWN, (entry) => Text.quote(entry, 90))
        const others = `${shared === kept.length ? "all" : `${Text.number(shared)} of the`} ${Text.count(kept.length, `other ${likeness.noun}`)}`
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

const searchesFor = (file: EditedFile, listing: Listing, changed: ReadonlySet<string>): ReadonlyArray<Search> =>
  LIKENESSES.flatMap((likeness) => {
    if (file.added.length === 0 || file.after === undefined || !likeness.appliesTo(file.after)) return []
    const candidates = likeness.candidates?.(file.name, listing).filter((name) => name !== file.name)
    if (candidates?.length === 0) return []
    return grownLists(likeness, file).map((list) => searchFor(likeness, file.name, list, candidates, changed))
  })

export const twins: Kind = ({ files, listing }) => {
  const changed = new Set(files.map(({ name }) => name))
  return files.flatMap((file) => searchesFor(file, listing, changed))
}
