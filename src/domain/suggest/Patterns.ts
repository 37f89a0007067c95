/** The folders and globs that a rule could name, and which files of the tree each of them matches. */

import * as MultiMap from "../MultiMap.ts"
import { basename, prefixesOf, prefixOf } from "../paths/Parts.ts"

/** A pattern for fewer files says no more than their names would. */
const LEAST_MEMBERS = 3

/**
 * The file that stands for its folder. One in a new folder is a new module, which another file in an old one is not.
 */
const FOLDER_ENTRY = /(?<=\/)[^/]+(?=\/(index|mod|__init__)\.\w+$)/

/**
 * The folders that hold a file, and the globs for its siblings of the same ending, and of the same beginning too. For a
 * folder's entry file, also the glob for those of the folders beside it.
 */
const patternsOf = (path: string): ReadonlyArray<string> => {
  if (/[*?[\]{}()!]/.test(path)) return []
  const folder = prefixOf(path)
  const name = path.slice(folder.length)
  const ending = /(?<=.)([._-](test|spec))?\.\w+$/.exec(name)?.[0]
  const beginning = ending && /^[a-z]+[_-]/i.exec(name.slice(0, -ending.length))?.[0]
  return [
    ...prefixesOf(path),
    ...(ending && folder ? [`${folder}*${ending}`] : []),
    ...(beginning ? [`${folder}${beginning}*${ending}`] : []),
    ...(FOLDER_ENTRY.test(path) ? [path.replace(FOLDER_ENTRY, "*")] : []),
  ]
}

/** Here a file's own name counts as a pattern too. */
export interface Patterns {
  readonly matching: (paths: ReadonlyArray<string>) => ReadonlySet<string>
  readonly membersOf: (pattern: string) => ReadonlyArray<string>
  readonly isWithin: (inner: string, outer: string) => boolean
}

export const inTree = (tree: ReadonlySet<string>): Patterns => {
  const members = new Map<string, Array<string>>()
  const covering = new Map([...tree].map((path) => [path, [path, ...patternsOf(path)]]))
  for (const [path, patterns] of covering) for (const pattern of patterns) MultiMap.add(members, pattern, path)
  const membersOf = (pattern: string): ReadonlyArray<string> => members.get(pattern) ?? []
  // In a rule, a glob with no slash matches at any depth. It is offered only if that takes in no further file.
  const nested = [...tree].filter((path) => path.includes("/"))
  const matchesDeeper = new Set(nested.flatMap((path) => patternsOf(basename(path))))
  const isUseful = (pattern: string): boolean =>
    tree.has(pattern) || (membersOf(pattern).length >= LEAST_MEMBERS && !matchesDeeper.has(pattern))
  return {
    membersOf,
    matching: (paths) => new Set(paths.flatMap((path) => covering.get(path) ?? patternsOf(path)).filter(isUseful)),
    isWithin: (inner, outer) => membersOf(inner).every((path) => covering.get(path)?.includes(outer)),
  }
}
