/** A table from names to lists of numbers, laid out so that one look-up reads a few hundred bytes of it. */
import type { Numbers } from "../Corpus.ts"
import type { Name } from "../Names.ts"

/** Reads `length` 32-bit words from `offset`. */
export type WordReader = (offset: number, length: number) => Uint32Array

export const wordsOf =
  (words: Uint32Array): WordReader =>
  (offset, length) =>
    words.subarray(offset, offset + length)

const NAME_BITS = 30
const DIGIT_BITS = 10
const DIGIT_MASK = 2 ** DIGIT_BITS - 1

const grown = (words: Uint32Array): Uint32Array => {
  const larger = new Uint32Array(2 * words.length)
  larger.set(words)
  return larger
}

/** Collects entries in any order of names. Each name's values must come in ascending order. */
export class Builder {
  names: Uint32Array
  values: Uint32Array
  size = 0

  /** It grows past `expectedSize` if it must. */
  constructor(expectedSize = 0) {
    this.names = new Uint32Array(1024 + Math.ceil(expectedSize))
    this.values = new Uint32Array(this.names.length)
  }

  add(name: Name, value: number): void {
    if (this.size === this.names.length) {
      this.names = grown(this.names)
      this.values = grown(this.values)
    }
    this.names[this.size] = name
    this.values[this.size++] = value
  }

  /** A stable radix sort by name, which takes linear time. */
  sort(): void {
    let spareNames: Uint32Array = new Uint32Array(this.size)
    let spareValues: Uint32Array = new Uint32Array(this.size)
    for (let shift = 0; shift < NAME_BITS; shift += DIGIT_BITS) {
      const { names, values } = this
      distribute(this, shift, spareNames, spareValues)
      this.names = spareNames
      this.values = spareValues
      spareNames = names
      spareValues = values
    }
  }
}

/** One pass of the sort: copies the entries in the order of one digit of their names. */
const distribute = (
  { names, values, size }: Builder,
  shift: number,
  toNames: Uint32Array,
  toValues: Uint32Array,
): void => {
  const next = startsByDigit(names, size, shift)
  for (let at = 0; at < size; at++) {
    const name = names[at] ?? 0
    const digit = (name >>> shift) & DIGIT_MASK
    const to = next[digit] ?? 0
    next[digit] = to + 1
    toNames[to] = name
    toValues[to] = values[at] ?? 0
  }
}

const startsByDigit = (names: Uint32Array, size: number, shift: number): Uint32Array => {
  const starts = new Uint32Array(2 ** DIGIT_BITS + 1)
  for (let at = 0; at < size; at++) {
    const after = (((names[at] ?? 0) >>> shift) & DIGIT_MASK) + 1
    starts[after] = (starts[after] ?? 0) + 1
  }
  for (let digit = 1; digit < starts.length; digit++) starts[digit] = (starts[digit] ?? 0) + (starts[digit - 1] ?? 0)
  return starts
}

/**
 * The layout is a shift, then where each bucket starts, then the buckets. A bucket holds the names that are equal
 * after that shift, each as the name, a count and that many values.
 */
const shiftFor = (entries: number): number => NAME_BITS - Math.max(1, Math.ceil(Math.log2(1 + entries / 32)))
const bucketsFor = (shift: number): number => 2 ** (NAME_BITS - shift)

export const lookUp = (read: WordReader): ((name: Name) => Numbers) => {
  const shift = read(0, 1)[0] ?? 0
  return (name) => {
    const bounds = read(1 + (name >>> shift), 2)
    const bucket = read(bounds[0] ?? 0, (bounds[1] ?? 0) - (bounds[0] ?? 0))
    for (let at = 0; at < bucket.length; at += 2 + (bucket[at + 1] ?? 0))
      if (bucket[at] === name) return bucket.subarray(at + 2, at + 2 + (bucket[at + 1] ?? 0))
    return []
  }
}

/** An earlier table's entries, to be carried over. `translate` must keep their order, and gives -1 for one to drop. */
export interface EarlierTable {
  readonly table: Uint32Array
  readonly translate: (value: number) => number
}

const NOTHING: EarlierTable = { table: Uint32Array.of(NAME_BITS, 0, 0), translate: () => -1 }
const NO_MORE = 2 ** NAME_BITS

/** Merges new entries with those carried over. `at` walks the new ones, `from` the old table, and `to` the result. */
export const build = (entries: Builder, { table: old, translate }: EarlierTable = NOTHING): Uint32Array => {
  entries.sort()
  const { names, values, size } = entries
  let distinct = 0
  for (let at = 0; at < size; at++) if (names[at] !== names[at - 1]) distinct++
  let from = 2 + bucketsFor(old[0] ?? 0)
  const most = old.length - from + size + 2 * distinct
  const shift = shiftFor(most)
  const table = new Uint32Array(2 + bucketsFor(shift) + most)
  table[0] = shift
  let at = 0
  let to = 2 + bucketsFor(shift)
  let bucket = 0
  while (at < size || from < old.length) {
    const oldName = from < old.length ? (old[from] ?? 0) : NO_MORE
    const name = Math.min(oldName, at < size ? (names[at] ?? 0) : NO_MORE)
    const start = to
    while (bucket <= name >>> shift) table[1 + bucket++] = start
    to += 2
    if (oldName === name) {
      const end = from + 2 + (old[from + 1] ?? 0)
      for (from += 2; from < end; from++) {
        const value = translate(old[from] ?? 0)
        if (value < 0) continue
        while (at < size && names[at] === name && (values[at] ?? 0) < value) table[to++] = values[at++] ?? 0
        table[to++] = value
      }
    }
    while (at < size && names[at] === name) table[to++] = values[at++] ?? 0
    table[start] = name
    table[start + 1] = to - start - 2
    if (to === start + 2) to = start
  }
  while (bucket <= bucketsFor(shift)) table[1 + bucket++] = to
  return table.subarray(0, to)
}
