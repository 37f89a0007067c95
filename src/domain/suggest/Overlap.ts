/** How much of one file, or of a family of names, a partner holds today. It tells a real link from a coincidence. */

export interface Overlap {
  /** What is counted: files that the partner names, files with a namesake there, names, or whole lines. */
  readonly unit: "file" | "namesake" | "name" | "line"
  readonly held: number
  readonly outOf: number
}

/** The text of each file that was asked for and could be read. */
export type Texts = ReadonlyMap<string, string>

/** A manual page writes a hyphen as `\-`. */
export const WORD = /\w(?:\w|\\?-(?=\w))*/g

/** Makes `no-new-func`, `NO_NEW_FUNC` and `NoNewFunc` one name. */
export const folded = (word: string): string => word.replace(/[\\_-]/g, "").toLowerCase()

/** Gives the folded words of a file, and splits each file only once. */
export const wordReader = (texts: Texts): ((path: string) => ReadonlySet<string>) => {
  const known = new Map<string, ReadonlySet<string>>()
  return (path) => {
    const words = known.get(path) ?? new Set(texts.get(path)?.match(WORD)?.map(folded))
    known.set(path, words)
    return words
  }
}

const LEAST_DISTINCT = 5
const LEAST_SHARE = 0.8

/** Whether the partner holds so nearly all of so many that a missing one is an omission. */
export const isThorough = ({ held, outOf }: Overlap): boolean => held >= 10 && held >= 0.9 * outOf

/** Counts how much of `wanted` the partner has. Undefined if that is too little to show a link. */
export const measure = (
  unit: Overlap["unit"],
  wanted: ReadonlyArray<string>,
  partner: ReadonlySet<string>,
): Overlap | undefined => {
  const held = wanted.filter((each) => partner.has(each))
  const isEnough = new Set(held).size >= LEAST_DISTINCT && held.length >= LEAST_SHARE * wanted.length
  return isEnough ? { unit, held: held.length, outOf: wanted.length } : undefined
}
