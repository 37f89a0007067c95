/** The names of a tree's files, indexed so that a path can be looked up by its last part. */
import { once } from "../Lazy.ts"
import * as MultiMap from "../MultiMap.ts"

export interface Listing {
  readonly names: ReadonlyArray<string>
  readonly has: (name: string) => boolean
  readonly hasFolder: (folder: string) => boolean
  /** The files directly in a folder. */
  readonly filesIn: (folder: string) => ReadonlyArray<string>
  /** The files and folders whose own name, up to its first dot, is this. */
  readonly titled: (title: string) => ReadonlyArray<string>
}

export const baseOf = (name: string): string => name.slice(name.lastIndexOf("/") + 1)

/** With no closing slash, and empty at the top. */
export const folderOf = (name: string): string => name.slice(0, Math.max(0, name.lastIndexOf("/")))

/** A leading dot belongs to the title. */
export const titleOf = (name: string): string => /^\.?[^.]*/.exec(baseOf(name))?.[0] ?? ""

export const inFolder = (folder: string, name: string): string => (folder === "" ? name : `${folder}/${name}`)

/** Every folder above a name, nearest first. The top is not among them. */
export const foldersAbove = (name: string): ReadonlyArray<string> => {
  const folder = folderOf(name)
  return folder === "" ? [] : [folder, ...foldersAbove(folder)]
}

export const make = (names: ReadonlyArray<string>): Listing => {
  const files = once(() => new Set(names))
  const byFolder = once(() => MultiMap.groupBy(names, folderOf))
  const folders = once(() => new Set([...byFolder().keys()].flatMap((each) => foldersAbove(`${each}/`))))
  const byTitle = once(() => MultiMap.groupBy([...names, ...folders()], titleOf))
  return {
    names,
    has: (name) => files().has(name),
    hasFolder: (folder) => folders().has(folder),
    filesIn: (folder) => byFolder().get(folder) ?? [],
    titled: (title) => byTitle().get(title) ?? [],
  }
}
