/** The names of a tree's files, indexed so that a path can be looked up by its last part. */

import { once } from "../Lazy.ts"
import * as MultiMap from "../MultiMap.ts"
import { folderOf, foldersAbove, stemOf } from "../paths/Parts.ts"

export interface TreeListing {
  readonly names: ReadonlyArray<string>
  readonly has: (name: string) => boolean
  readonly hasFolder: (folder: string) => boolean
  /** The files directly in a folder. */
  readonly filesIn: (folder: string) => ReadonlyArray<string>
  /** The files and folders with this stem, in any folder. */
  readonly withStem: (stem: string) => ReadonlyArray<string>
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
