/** A key names one file: relative to an artifact's root, with forward slashes, compared exactly. */
import * as Path from "node:path"
import type * as Brand from "effect/Brand"

export type Key = Brand.Branded<string, "Key">

const FLAWS: ReadonlyArray<readonly [RegExp, string]> = [
  [/^$/, "is empty"],
  [/^(\/|\\\\|[A-Za-z]:)/, "is absolute"],
  [/\\/, "has a backslash"],
  [/(^|\/)\.\.?(\/|$)/, "has a . or .. segment"],
  [/\/\//, "has a doubled slash"],
  [/\/$/, "ends in a slash"],
  [/\0/, "has a NUL character"],
  [/[\ud800-\udfff]/u, "has a lone surrogate"],
]
const ANY_FLAW = new RegExp(FLAWS.map(([pattern]) => pattern.source).join("|"), "u")

export const isKey = (text: string): text is Key => !ANY_FLAW.test(text)

/** Says why the text is not a key, as a phrase such as "is absolute". Returns undefined for a valid key. */
export const flawOf = (text: string): string | undefined => FLAWS.find(([pattern]) => pattern.test(text))?.[1]

/** Corrects a hand-typed path: drops a leading `./`, and turns backslashes into slashes. */
export const asMeant = (typed: string): string =>
  typed.startsWith(".") || typed.includes("\\") ? typed.replaceAll("\\", "/").replace(/^(\.\/)+/, "") : typed

const withSlashes = (path: string): string => (Path.sep === "/" ? path : path.replaceAll(Path.sep, "/"))

const asPrefix = (folder: string): string => (folder.endsWith(Path.sep) ? folder : folder + Path.sep)

export const isWithin = (folder: string, path: string): boolean => path === folder || path.startsWith(asPrefix(folder))

/** Returns the key for an absolute path with no links in it. Undefined if it is outside `root`, or is no valid key. */
export const fromHost = (root: string, path: string): Key | undefined => {
  const prefix = asPrefix(root)
  const relative = path.startsWith(prefix) ? withSlashes(path.slice(prefix.length)) : ""
  return isKey(relative) ? relative : undefined
}

/** Returns the absolute path for a key, or for a name that git gave relative to its checkout. */
export const toHost = (root: string, name: string): string =>
  asPrefix(root) + (Path.sep === "/" ? name : name.replaceAll("/", Path.sep))

/** Does what `Path.resolve` does, but skips that slow call when the path is a plain key. */
export const resolve = (folder: string, path: string): string =>
  isKey(path) ? toHost(folder, path) : Path.resolve(folder, path)

/** Returns the folder part of a path, with its closing separator. */
export const folderOf = (path: string): string => path.slice(0, path.lastIndexOf(Path.sep) + 1)

/** Returns the path relative to `folder`, with forward slashes, for showing to a reader. */
export const relativeTo = (folder: string, path: string): string =>
  fromHost(folder, path) ?? (withSlashes(Path.relative(folder, path)) || ".")
