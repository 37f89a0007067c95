/** Finds the file that a mistyped or misremembered path most likely means. */
import { diffChars } from "diff"

const MOST_SLIPS = 4

const nameOf = (path: string): string => path.slice(path.lastIndexOf("/") + 1)
const stemOf = (name: string): string => name.replace(/(?<=.)\.[^.]*$/, "")
const folded = (path: string): string => path.normalize().toLowerCase()

/** The characters to add and remove to make one text into the other, or Infinity if that is more than `most`. */
const distance = (left: string, right: string, most: number): number =>
  Math.abs(left.length - right.length) > most
    ? Number.POSITIVE_INFINITY
    : (diffChars(left, right, { maxEditLength: most })?.reduce(
        (sum, { added, removed, value }) => sum + (added || removed ? value.length : 0),
        0,
      ) ?? Number.POSITIVE_INFINITY)

/** How far apart two file names are. Another extension counts as one slip, and a short name allows few. */
const slips = (wanted: string, name: string): number => {
  if (wanted === name) return 0
  const stem = stemOf(wanted)
  return stem === stemOf(name) ? 1 : distance(wanted, name, Math.min(MOST_SLIPS, Math.floor(stem.length / 2)))
}

const MOST_COMPARED = 200

/** Of the paths whose last name is close to the wanted one's, the closest as a whole. Case and accents' form are free. */
export const among = (paths: ReadonlyArray<string>, wanted: string): string | undefined => {
  const target = folded(wanted).slice(-300)
  const folder = target.slice(0, target.lastIndexOf("/") + 1)
  const known = new Map<string, number>()
  const close = paths.flatMap((path) => {
    const whole = folded(path)
    const name = nameOf(whole)
    const apart = known.get(name) ?? slips(nameOf(target), name)
    known.set(name, apart)
    return apart > MOST_SLIPS || path === wanted ? [] : { path, whole, apart, isBeside: whole === folder + name }
  })
  return close
    .sort((left, right) => Number(right.isBeside) - Number(left.isBeside) || left.apart - right.apart)
    .slice(0, MOST_COMPARED)
    .map(({ path, whole, apart }) => ({ path, cost: apart + Math.min(distance(target, whole, 40), 41) }))
    .sort((left, right) => left.cost - right.cost)[0]?.path
}
