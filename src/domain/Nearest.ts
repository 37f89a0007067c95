/** Finds the file that a mistyped or misremembered path most likely means. */

import { diffChars } from "diff"
import { basename, prefixOf } from "./paths/Parts.ts"

const MOST_TYPOS = 4

const withoutExtension = (name: string): string => name.replace(/(?<=.)\.[^.]*$/, "")
const normalized = (path: string): string => path.normalize().toLowerCase()

/** Counts the characters to add and remove to turn one text into the other. Returns Infinity past `most`. */
const distance = (left: string, right: string, most: number): number =>
  Math.abs(left.length - right.length) > most
    ? Number.POSITIVE_INFINITY
    : (diffChars(left, right, { maxEditLength: most })?.reduce(
        (sum, { added, removed, value }) => sum + (added || removed ? value.length : 0),
        0,
      ) ?? Number.POSITIVE_INFINITY)

/** Measures how far apart two file names are. Another extension counts as one typo, and a short name allows fewer. */
const typosBetween = (wanted: string, name: string): number => {
  if (wanted === name) return 0
  const stem = withoutExtension(wanted)
  return stem === withoutExtension(name) ? 1 : distance(wanted, name, Math.min(MOST_TYPOS, Math.floor(stem.length / 2)))
}

const MOST_COMPARED = 200

/**
 * Returns the path most like `wanted`, or undefined if no file name is close. File names select the candidates, and
 * whole paths rank them. Letter case and Unicode normal form are ignored.
 */
export const among = (paths: ReadonlyArray<string>, wanted: string): string | undefined => {
  const target = normalized(wanted).slice(-300)
  const folder = prefixOf(target)
  const known = new Map<string, number>()
  const close = paths.flatMap((path) => {
    const whole = normalized(path)
    const name = basename(whole)
    const apart = known.get(name) ?? typosBetween(basename(target), name)
    known.set(name, apart)
    return apart > MOST_TYPOS || path === wanted ? [] : { path, whole, apart, isBeside: whole === folder + name }
  })
  return close
    .sort((left, right) => Number(right.isBeside) - Number(left.isBeside) || left.apart - right.apart)
    .slice(0, MOST_COMPARED)
    .map(({ path, whole, apart }) => ({ path, cost: apart + Math.min(distance(target, whole, 40), 41) }))
    .sort((left, right) => left.cost - right.cost)[0]?.path
}
