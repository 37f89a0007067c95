/** A change deletes or moves a file or a folder: each path, link or import that no longer resolves is left over. */

import * as Parts from "../../paths/Parts.ts"
import * as Purpose from "../../paths/Purpose.ts"
import * as Text from "../../Text.ts"
import { type Edits, type LeftoverKind, lineAt, type Search, type Sighting } from "../Search.ts"
import * as TreeListing from "../TreeListing.ts"
import * as References from "../text/References.ts"
import type { TextFile } from "../text/TextFile.ts"
import * as Words from "../text/Words.ts"

interface Gone {
  /** A file, or a folder that has no file left. */
  readonly name: string
  readonly isFolder: boolean
  /** The deleted file itself, or one of those in the folder. */
  readonly cause: string
  readonly why: string
}

/** These list patterns for files that need not exist. */
const IGNORE_FILE = /(^|\/)\.\w*ignore$/

const goneIn = ({ files, moves, listing }: Edits): ReadonlyArray<Gone> => {
  const deleted = files.filter(({ name, status }) => status === "deleted" && !listing.has(name))
  const folders = new Map<string, Gone>()
  for (const { name: cause } of deleted)
    for (const name of Parts.foldersAbove(cause))
      if (!listing.hasFolder(name))
        folders.set(name, { name, isFolder: true, cause, why: `the folder ${Text.fileName(name)} is gone` })
  const gone = deleted.map(({ name }): Gone => {
    const newName = moves.get(name)
    const fate = newName === undefined ? "was deleted" : `was moved to ${Text.fileName(newName)}`
    return { name, isFolder: false, cause: name, why: `${Text.fileName(name)} ${fate}` }
  })
  return [...gone, ...folders.values()]
}

/**
 * Whether a path that matches the end of a deleted file's name really refers to that file. It does if it leads there
 * from the top of the checkout, or from a folder above the file `from`. Otherwise the name must be distinctive, since
 * `src/app.ts` or `config.json` could be any file, even one of the reader's own.
 */
const isSpecific = (
  { path, written, isRelative, isImport }: References.Reference,
  from: string,
  gone: Gone,
): boolean => {
  const { name, isFolder } = gone
  if (isRelative) return true
  const isDistinctive = Words.partsOf(Parts.stemOf(name)).length > 1
  const start = name.slice(0, Math.max(0, name.lastIndexOf(path)))
  // A bare module name, such as `time`, is a library's, except in Python beside the file or at the top of the source.
  if (isImport && !/[/.]/.test(path))
    return from.endsWith(".py") && ["", "src/", `${Parts.folderOf(from)}/`].includes(start)
  if (!path.includes("/") && isFolder) return isDistinctive && written.endsWith("/") && name === path
  if (!path.includes("/") && !isImport && !isDistinctive)
    return Parts.folderOf(from) === Parts.folderOf(name) && Purpose.isProgram(name)
  return (
    from.startsWith(start) || ((isImport || isDistinctive) && Purpose.fromPath(isFolder ? `${name}/` : name) !== "data")
  )
}

/**
 * Whether a reference is to a file of the repository. A path in a string of code often is not: the code may create that
 * file at run time, a test may create it as input, and a plain name such as `src/main.rs` may be any project's.
 */
const namesARealFile = (file: TextFile, index: number, reference: References.Reference): boolean =>
  reference.isImport ||
  (file.purpose !== "product" && file.purpose !== "test") ||
  !file.code()[index]?.includes(reference.written) ||
  (file.purpose === "product" && reference.path.includes("/") && Words.partsOf(Parts.stemOf(reference.path)).length > 1)

/** Plans one search for everything that is gone, so that a line which names a file and its folder is reported once. */
const mentionsOf = (gone: ReadonlyArray<Gone>, listing: TreeListing.TreeListing): Search => {
  const goneListing = TreeListing.make(gone.map(({ name }) => name))
  const byName = new Map(gone.map((each) => [each.name, each]))
  const sightings: Array<Sighting> = []
  const meantBy = (reference: References.Reference, from: string): Gone | undefined =>
    goneListing
      .withStem(Parts.stemOf(reference.path))
      .flatMap((name) => byName.get(name) ?? [])
      .find((each) => References.mayMean(reference, from, each.name) && isSpecific(reference, from, each))
  return {
    phrases: gone.map(({ name }) => Parts.stemOf(name)),
    see: (file, hits) => {
      if (IGNORE_FILE.test(file.name)) return
      for (const index of file.isNeverUpdated() ? [] : hits)
        for (const reference of References.inLine(file.lines()[index] ?? "")) {
          const meant = meantBy(reference, file.name)
          // An import in a tutorial names the reader's own module, even if a deleted example had the same name.
          const isImportInDoc = file.purpose === "doc" && /^\s*(import|from) /.test(file.lines()[index] ?? "")
          if (meant !== undefined && isImportInDoc && Purpose.fromPath(meant.cause) !== "product") continue
          if (meant === undefined || References.resolves(reference, file.name, listing)) continue
          if (file.isKeptCurrent(index) && namesARealFile(file, index, reference))
            sightings.push({ ...lineAt(file, index), cause: meant.cause, why: meant.why, stale: reference.written })
        }
    },
    sightings: () => sightings,
  }
}

/** Plans a search of a moved file for its own relative paths, which break if it moves to another folder. */
const ownPathsOf = (oldName: string, newName: string, listing: TreeListing.TreeListing): Search => {
  const sightings: Array<Sighting> = []
  const isBroken = (reference: References.Reference): boolean =>
    reference.isRelative &&
    References.resolves(reference, oldName, listing) &&
    !References.resolves(reference, newName, listing)
  return {
    phrases: [],
    files: [newName],
    see: (file) => {
      for (const [index, line] of file.lines().entries()) {
        const broken = file.isKeptCurrent(index) ? References.inLine(line).find(isBroken) : undefined
        if (broken === undefined) continue
        const why = `${Text.quote(broken.written)} does not resolve since this file was moved from ${Text.fileName(oldName)}`
        sightings.push({ ...lineAt(file, index), cause: oldName, why, stale: broken.written })
      }
    },
    sightings: () => sightings,
  }
}

export const brokenPaths: LeftoverKind = (edits) => {
  const gone = goneIn(edits)
  const movedElsewhere = [...edits.moves].filter(([from, to]) => Parts.folderOf(from) !== Parts.folderOf(to))
  return [
    ...(gone.length > 0 ? [mentionsOf(gone, edits.listing)] : []),
    ...movedElsewhere.map(([from, to]) => ownPathsOf(from, to, edits.listing)),
  ]
}
