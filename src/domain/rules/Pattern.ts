/** A pattern names files relative to an artifact's root: one file, a folder (`db/`) or a glob (`db/*.sql`). */
import type * as Brand from "effect/Brand"
import picomatch from "picomatch/posix.js"
import * as Key from "../Key.ts"
import { once } from "../Lazy.ts"

export type Pattern = Key.Key | Brand.Branded<string, "Pattern">

/** Brackets alone make no glob, so that `app/[id]/page.tsx` is a file. */
const WILDCARD = /[*?]|\{[^{}]*,/

/** A glob becomes a regular expression, whose time grows as a power of these. */
const MOST_STARS_IN_A_NAME = 3
const MOST_STARS = 6
const MOST_ALTERNATIVES = 100
const MOST_GLOB_CHARACTERS = 500

const alternativesIn = (text: string): number =>
  text.split("{").reduce((product, part) => product * part.split(",").length, 1)

const starsIn = (text: string): number => text.split(/\*+/).length - 1

export const isGlob = (text: string): boolean => WILDCARD.test(text)

export const isFolder = (pattern: string): boolean => pattern.endsWith("/") && !isGlob(pattern)

export const isFile = (pattern: Pattern): pattern is Key.Key => !pattern.endsWith("/") && !isGlob(pattern)

/** As in .gitignore, a glob with no slash, except perhaps a closing one, matches in every folder. */
export const isAtAnyDepth = (pattern: string): boolean => isGlob(pattern) && !/\/./.test(pattern) && pattern !== "**"

/** The pattern that means a path from the root. A glob that would match at any depth gets `./`, which holds it to the top. */
export const fromTheTop = (path: string): string => (isAtAnyDepth(path) ? `./${path}` : path)

const withoutAnchor = (pattern: string): string =>
  pattern.startsWith("./") && isAtAnyDepth(pattern.slice(2)) ? pattern.slice(2) : pattern

/** The spelling that a person meant by backslashes, or by a leading `./` that changes nothing. */
export const asMeant = (typed: string): string =>
  /^\.[/\\]/.test(typed) ? fromTheTop(Key.asMeant(typed)) : Key.asMeant(typed)

/** The one spelling of a pattern, in which a folder is `db/**`. Waivers store this, since every reader accepts it. */
export const canonical = (pattern: string): string => (pattern.endsWith("/") ? `${pattern}**` : pattern)

/** A glob as a path from the root, in which nothing is implied. */
export const spelledOut = (pattern: string): string =>
  isAtAnyDepth(pattern) ? `**/${pattern}` : withoutAnchor(pattern)

export const isSame = (left: string, right: string): boolean =>
  canonical(spelledOut(left)) === canonical(spelledOut(right))

export const flawOf = (text: string): string | undefined => {
  if (!isGlob(text)) return Key.flawOf(canonical(text))
  if (text.startsWith("!")) return "starts with !, and a rule's glob cannot leave files out"
  if (text.length > MOST_GLOB_CHARACTERS) return `is past the limit of ${MOST_GLOB_CHARACTERS} characters in a glob`
  if (alternativesIn(text) > MOST_ALTERNATIVES)
    return `is past the limit of ${MOST_ALTERNATIVES} combinations of its braces`
  return starsIn(text) > MOST_STARS || text.split("/").some((name) => starsIn(name) > MOST_STARS_IN_A_NAME)
    ? `is past the limit of ${MOST_STARS} stars in a glob, or ${MOST_STARS_IN_A_NAME} in one name`
    : Key.flawOf(canonical(withoutAnchor(text)))
}

export const isPattern = (text: string): text is Pattern => flawOf(text) === undefined

/** The folder that holds every match, with its closing slash. For a file, it is the file. */
export const baseOf = (pattern: string): string => {
  const wildcard = pattern.search(WILDCARD)
  const base = wildcard < 0 ? pattern : pattern.slice(0, pattern.lastIndexOf("/", wildcard) + 1)
  return base === "./" ? "" : base
}

/** Some text that every match holds: the plain characters after the first star. It may be empty. */
export const hintOf = (pattern: string): string => /^[^*{[]*\*[*/]*([^*?/{[]*)/.exec(pattern)?.[1] ?? ""

/** Escapes what picomatch would read as more than a glob: groups, and the brackets of a name with no wildcard. */
const forPicomatch = (glob: string): string =>
  glob
    .split("/")
    .map((name) => name.replace(isGlob(name) ? /[()|+@"]/g : /[()|+@"[\]]/g, "\\$&"))
    .join("/")

/** A glob is compiled only once a path holds all of its plain parts, so thousands of globs cost little to keep. */
export const matcher = (pattern: string): ((key: string) => boolean) => {
  if (!isGlob(pattern)) return pattern.endsWith("/") ? (key) => key.startsWith(pattern) : (key) => key === pattern
  const plainParts = withoutAnchor(pattern)
    .split(/\{.*\}|\[.*\]|[*?/]/)
    .filter(Boolean)
  const compiled = once(() =>
    picomatch(forPicomatch(canonical(spelledOut(pattern))), {
      dot: true,
      noextglob: true,
      nonegate: true,
      posix: true,
    }),
  )
  return (key) => key === pattern || (plainParts.every((part) => key.includes(part)) && compiled()(key))
}

/** Whether `wider` plainly names every file that `pattern` does. Two unlike globs are never compared. */
export const covers = (wider: Pattern, pattern: Pattern): boolean => {
  if (isFile(pattern)) return matcher(wider)(pattern)
  const base = baseOf(wider)
  return isSame(wider, pattern) || (canonical(wider) === `${base}**` && baseOf(pattern).startsWith(base))
}

/** False only if no file could match both. Two unlike globs may overlap if one starts in or above the other's folder. */
export const mayOverlap = (one: Pattern, other: Pattern): boolean => {
  if (isFile(one)) return matcher(other)(one)
  if (isFile(other)) return matcher(one)(other)
  return baseOf(one).startsWith(baseOf(other)) || baseOf(other).startsWith(baseOf(one))
}

/** A path such as the pattern matches, for asking git whether it ignores them. */
export const sampleOf = (pattern: Pattern): string =>
  canonical(withoutAnchor(pattern))
    .replace(/\{([^{},]*),[^{}]*\}/g, "$1")
    .replace(/\*+|\?/g, "x")
