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

export const flawOf = (text: string): string | undefined => FLAWS.find(([pattern]) => pattern.test(text))?.[1]

/** The spelling that a person meant by a leading `./` or by backslashes. */
export const asMeant = (typed: string): string =>
  typed.startsWith(".") || typed.includes("\\") ? typed.replaceAll("\\", "/").replace(/^(\.\/)+/, "") : typed

const withSlashes = (path: string): string => (Path.sep === "/" ? path : path.replaceAll(Path.sep, "/"))

const asPrefix = (folder: string): string => (folder.endsWith(Path.sep) ? folder : folder + Path.sep)

export const isWithin = (folder: string, path: string): boolean => path === folder || path.startsWith(asPrefix(folder))

/** The key of a real, absolute path, unless it lies outside the root or no key can spell it. */
export const fromHost = (root: string, path: string): Key | undefined => {
  const prefix = asPrefix(root)
  const relative = path.startsWith(prefix) ? withSlashes(path.slice(prefix.length)) : ""
  return isKey(relative) ? relative : undefined
}

/** The host path of a key, or of a name that git gave relative to its checkout. */
export const toHost = (root: string, name: string): string =>
  asPrefix(root) + (Path.sep === "/" ? name : name.replaceAll("/", Path.sep))

/** `Path.resolve`, which is slow, only for a path that needs it. */
export const resolve = (folder: string, path: string): string =>
  isKey(path) ? toHost(folder, path) : Path.resolve(folder, path)

/** With its closing separator. */
export const folderOf = (path: string): string => path.slice(0, path.lastIndexOf(Path.sep) + 1)

/** How a person standing in `folder` would name the path. */
export const relativeTo = (folder: string, path: string): string =>
  fromHost(folder, path) ?? (withSlashes(Path.relative(folder, path)) || ".")
