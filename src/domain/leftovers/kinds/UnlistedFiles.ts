/** A change adds a file to a folder whose every file is listed somewhere: that list is left over. */

import * as MultiMap from "../../MultiMap.ts"
import * as Text from "../../Text.ts"
import * as Listing from "../Listing.ts"
import * as Manifest from "../packages/Manifest.ts"
import { type Kind, lineAt, type Search, type Sighting } from "../Search.ts"
import * as Words from "../text/Words.ts"

/** A file may name fewer than this by chance, or because it uses them. */
const LEAST_SIBLINGS = 6
const MOST_SIBLINGS = 200
const LEAST_SHARE = 0.9
/** A list that leaves out more has some rule for what belongs in it. */
const MOST_UNLISTED = 2

/** The folder and the ending, such as `.test.ts`, that a file shares with its siblings. */
const familyOf = (name: string): string =>
  Listing.inFolder(Listing.folderOf(name), `*${Listing.baseOf(name).slice(Listing.titleOf(name).length)}`)

/** Whether most of these files have a namesake in another folder. A list of their names could then be that folder's. */
const haveNamesakes = (names: ReadonlyArray<string>, listing: Listing.Listing): boolean => {
  const hasNamesake = (name: string): boolean =>
    listing
      .titled(Listing.titleOf(name))
      .some((other) => other !== name && Listing.baseOf(other) === Listing.baseOf(name))
  return names.filter(hasNamesake).length > names.length / 2
}

const searchFor = (
  family: string,
  siblings: ReadonlyArray<string>,
  fresh: ReadonlyArray<string>,
  needsFolder: boolean,
): Search => {
  const cause = fresh[0] ?? ""
  const sightings: Array<Sighting> = []
  const unlisted = new Set(fresh)
  // A title that is one plain word is a file's name only with its ending, or at the end of a path.
  const mentions = (name: string, line: string): boolean => {
    const title = Listing.titleOf(name)
    if (needsFolder) return line.includes(`${Listing.baseOf(Listing.folderOf(name))}/${title}`)
    const isPlain = Words.partsOf(title).length < 2
    return (
      (!isPlain || line.includes(Listing.baseOf(name)) || line.includes(`/${title}`)) && Words.hasWhole(line, title)
    )
  }
  const longestFirst = siblings.toSorted((left, right) => right.length - left.length)
  const mayLack = Math.min(MOST_UNLISTED, Math.floor(siblings.length * (1 - LEAST_SHARE)))
  /** Undefined if the text is no list of them. Most texts are known for that after a few names. */
  const listedIn = (text: string): ReadonlyArray<string> | undefined => {
    const listed: Array<string> = []
    for (const [index, name] of longestFirst.entries()) {
      if (mentions(name, text)) listed.push(name)
      if (index + 1 - listed.length > mayLack) return undefined
    }
    return listed
  }
  return {
    // A list lacks few of them, so it has one of these.
    words: longestFirst.slice(0, mayLack + 1).map((name) => Words.anchorOf(Listing.titleOf(name))),
    see: (file) => {
      // A manifest's scripts name the files that they run, which need not be all.
      if (file.purpose === "test" || Manifest.isManifest(file.name)) return
      const text = file.text()
      const listed = listedIn(text)
      if (listed === undefined) return
      const absent = [...unlisted].filter((name) => name !== file.name && !text.includes(Listing.titleOf(name)))
      const index = file.lines().findLastIndex((line) => listed.some((name) => mentions(name, line)))
      if (absent.length === 0 || !file.isKeptCurrent(index)) return
      const names = Text.listSome(absent, 3, (name) => Text.fileName(Listing.baseOf(name)))
      const why = `it names ${listed.length} of the ${siblings.length} other files like ${Text.quote(family)}, but not the new ${names}`
      sightings.push({ ...lineAt(file, index), cause, why })
    },
    sightings: () => sightings,
  }
}

export const unlistedFiles: Kind = ({ files, moves, listing }) => {
  const moved = new Set(moves.values())
  const added = files.filter(
    ({ name, status, after }) =>
      status === "added" && !moved.has(name) && listing.has(name) && after?.isRecord() === false,
  )
  const newNames = added.map(({ name }) => name)
  return [...MultiMap.groupBy(newNames, familyOf)].flatMap(([family, fresh]) => {
    const siblings = listing
      .filesIn(Listing.folderOf(family))
      .filter((name) => familyOf(name) === family && !fresh.includes(name))
    if (siblings.length < LEAST_SIBLINGS || siblings.length > MOST_SIBLINGS) return []
    return searchFor(family, siblings, fresh, haveNamesakes(siblings, listing))
  })
}
