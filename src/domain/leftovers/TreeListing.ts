/** The names of a tree's files, indexed so that a path can be looked up by its last part. */
import { once } from "../Lazy.ts"
import * as MultiMap from "../MultiMap.ts"

export interface TreeListing {
  readonly names: ReadonlyArray<string>
  readonly has: (name: string) => boolean
  readonly hasFolder: (folder: string) => boolean
  /** The files directly in a folder. */
  readonly filesIn: (folder: string) => ReadonlyArray<string>
  /** The files and folders with this stem, in any folder. */
  readonly withStem: (stem: string) => ReadonlyArray<string>
}

export const basename = (name: string): string => name.slice(name.lastIndexOf("/") + 1)

/** Returns the folder with no closing slash, or "" for a file at the top. */
export const folderOf = (name: string): string => name.slice(0, Math.max(0, name.lastIndexOf("/")))

/** Returns the base name up to its first dot: `a` for `src/a.test.ts`, and `.env` for `.env.local`. */
export const stemOf = (name: string): string => /^\.?[^.]*/.exec(basename(name))?.[0] ?? ""

export const inFolder = (folder: string, name: string): string => (folder === "" ? name : `${folder}/${name}`)

/** Every folder above a name, nearest first. The top is not among them. */
export const foldersAbove = (name: string): ReadonlyArray<string> => {
  const folder = folderOf(name)
  return folder === "" ? [] : [folder, ...foldersAbove(folder)]
}

export const make = (names: ReadonlyArray<string>): TreeListing => {
  const files = once(() => new Set(names))
  const byFolder = once(() => MultiMap.groupBy(names, folderOf))
  const folders = once(() => new Set([...byFolder().keys()].flatMap((each) => foldersAbove(`${each}/`))))
  const byStem = once(() => MultiMap.groupBy([...names, ...folders()], stemOf))
  return {
    names,
    has: (name) => files().has(name),
    hasFolder: (folder) => folders().has(folder),
    filesIn: (folder) => byFolder().get(folder) ?? [],
    withStem: (stem) => byStem().get(stem) ?? [],
  }
}
