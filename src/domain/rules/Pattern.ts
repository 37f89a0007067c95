/** A pattern names files relative to an artifact's root: one file, a folder (`db/`) or a glob (`db/*.sql`). */
import type * as Brand from "effect/Brand"
import picomatch from "picomatch/posix.js"
import * as Key from "../Key.ts"
import { once } from "../Lazy.ts"

export type Pattern = Key.Key | Brand.Branded<string, "Pattern">

export const EVERY_FILE = "**" as Pattern

/** Brackets alone make no glob, so that `app/[id]/page.tsx` is a file. */
const WILDCARD = /[*?]|\{[^{}]*,/

/**
 * Limits on a glob. It becomes a regular expression, whose matching time grows exponentially with its stars and braces.
 */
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
export const isAtAnyDepth = (pattern: string): boolean =>
  isGlob(pattern) && !/\/./.test(pattern) && pattern !== EVERY_FILE

/** Anchors a path at the root. A glob with no slash would match at any depth, so it gets a leading `./`. */
export const fromTheTop = (path: string): string => (isAtAnyDepth(path) ? `./${path}` : path)

const withoutAnchor = (pattern: string): string =>
  pattern.startsWith("./") && isAtAnyDepth(pattern.slice(2)) ? pattern.slice(2) : pattern

/** Corrects a hand-typed pattern: turns backslashes into slashes, and drops a leading `./` unless it anchors a glob. */
export const asMeant = (typed: string): string =>
  /^\.[/\\]/.test(typed) ? fromTheTop(Key.asMeant(typed)) : Key.asMeant(typed)

/** Writes a folder as a glob, `db/` as `db/**`. Waivers are stored this way, since every release can read it. */
export const canonical = (pattern: string): string => (pattern.endsWith("/") ? `${pattern}**` : pattern)

/**
 * Writes a glob as a full path from the root: one that matches at any depth gets a leading double star, and `./` is
 * dropped.
 */
export const spelledOut = (pattern: string): string =>
  isAtAnyDepth(pattern) ? `**/${pattern}` : withoutAnchor(pattern)

/** Returns the one text that all spellings of a pattern share, for comparing patterns or keying a map by them. */
export const identityOf = (pattern: string): string => canonical(spelledOut(pattern))

export const isSame = (left: string, right: string): boolean => identityOf(left) === identityOf(right)

/** Says why the text is not a pattern, as a phrase such as "is absolute". Returns undefined for a valid one. */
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

/**
 * Returns the deepest folder that holds every match, with its closing slash. For a single file, it returns the file.
 */
export const baseOf = (pattern: string): string => {
  const wildcard = pattern.search(WILDCARD)
  const base = wildcard < 0 ? pattern : pattern.slice(0, pattern.lastIndexOf("/", wildcard) + 1)
  return base === "./" ? "" : base
}

/**
 * Returns text that every match must contain, as a cheap first test: the plain characters after the first star, if any.
 */
export const hintOf = (pattern: string): string => /^[^*{[]*\*[*/]*([^*?/{[]*)/.exec(pattern)?.[1] ?? ""

/** Escapes what picomatch would read as more than a glob: groups, and the brackets of a name with no wildcard. */
const forPicomatch = (glob: string): string =>
  glob
    .split("/")
    .map((name) => name.replace(isGlob(name) ? /[()|+@"]/g : /[()|+@"[\]]/g, "\\$&"))
    .join("/")

/**
 * Returns a test for keys. A glob is compiled only once a key contains all of its plain parts, so thousands cost
 * little.
 */
export const matcher = (pattern: string): ((key: string) => boolean) => {
  if (!isGlob(pattern)) return pattern.endsWith("/") ? (key) => key.startsWith(pattern) : (key) => key === pattern
  const plainParts = withoutAnchor(pattern)
    .split(/\{.*\}|\[.*\]|[*?/]/)
    .filter(Boolean)
  const compiled = once(() =>
    picomatch(forPicomatch(identityOf(pattern)), {
      dot: true,
      noextglob: true,
      nonegate: true,
      posix: true,
    }),
  )
  return (key) => key === pattern || (plainParts.every((part) => key.includes(part)) && compiled()(key))
}

/** Whether `wider` certainly matches every file that `pattern` does. For two different globs it may wrongly say no. */
export const covers = (wider: Pattern, pattern: Pattern): boolean => {
  if (isFile(pattern)) return matcher(wider)(pattern)
  const base = baseOf(wider)
  return isSame(wider, pattern) || (canonical(wider) === `${base}**` && baseOf(pattern).startsWith(base))
}

/**
 * Whether some file could match both. For two globs it compares only their base folders, and so may wrongly say yes.
 */
export const mayOverlap = (one: Pattern, other: Pattern): boolean => {
  if (isFile(one)) return matcher(other)(one)
  if (isFile(other)) return matcher(one)(other)
  return baseOf(one).startsWith(baseOf(other)) || baseOf(other).startsWith(baseOf(one))
}

/** Makes up a path that the pattern matches, for asking git whether it ignores such files. */
export const sampleOf = (pattern: Pattern): string =>
  canonical(withoutAnchor(pattern))
    .replace(/\{([^{},]*),[^{}]*\}/g, "$1")
    .replace(/\*+|\?/g, "x")
