/** What one file contributes to the index: the names in its text, and those that its path gives it. */

import { isText } from "../../git/Binary.ts"
import { once } from "../../Lazy.ts"
import { pathInfoOf } from "../../paths/Role.ts"
import { CALLED, type FileId, type Holding, holding, MOST_COUNTED, pathName, siblingName } from "../Corpus.ts"
import * as Names from "../Names.ts"

/** A larger file is known by its path and history alone, as is a binary one. */
export const LARGEST_FILE_BYTES = 1024 * 1024
const MOST_BYTES = 160 * 1024 * 1024

const decoder = once(() => new TextDecoder())

/** Returns a file's text, or undefined if it is binary. */
export const textOf = (bytes: Uint8Array): string | undefined => (isText(bytes) ? decoder().decode(bytes) : undefined)

/**
 * The size of the hash table in which one file's names are counted. It is reused for every file, since a Map is far
 * slower.
 */
const SLOTS = 2 ** 20

export type Collector = (
  file: FileId,
  path: string,
  text: string,
  emit: (name: Names.Name, held: Holding) => void,
) => void

/** Makes a function that finds a file's names, and emits each once with its `Holding`. */
export const collector = (): Collector => {
  /**
   * Each slot is two words: a name, and its flags and count. The second has 256 added, so that it is 0 only in a free
   * slot.
   */
  const slots = new Uint32Array(2 * SLOTS)
  const taken: Array<number> = []
  let mask = 0
  const note = (name: Names.Name, flags: number, count: number): void => {
    let slot = 2 * (name & mask)
    while (slots[slot + 1] !== 0 && slots[slot] !== name) slot = (slot + 2) & (2 * mask)
    const held = slots[slot + 1] ?? 0
    if (held === 0) taken.push(slot)
    slots[slot] = name
    slots[slot + 1] = (held | 256 | holding(0, flags, 0)) + ((held & MOST_COUNTED) < MOST_COUNTED ? count : 0)
  }
  const visit: Names.NameVisitor = (name, flags) => note(name, flags, 1)
  return (file, path, text, emit) => {
    mask = Math.min(SLOTS, 2 ** Math.ceil(Math.log2(16 + text.length))) - 1
    const pathInfo = pathInfoOf(path)
    note(pathName(path), 0, Math.round(1.5 * Math.log2(1 + text.length)))
    note(siblingName(pathInfo), 0, 0)
    note(Names.fromWord(pathInfo.stem), CALLED, 0)
    Names.scan(text, visit)
    for (const slot of taken) {
      emit(slots[slot] ?? 0, holding(file, 0, 0) + (slots[slot + 1] ?? 0) - 256)
      slots[slot + 1] = 0
    }
    taken.length = 0
  }
}

/**
 * Whether each file's names are read: the smallest first, until the limit for a whole tree. An absent blob has no size.
 */
export const toRead = (sizes: ReadonlyArray<number | undefined>): ReadonlyArray<boolean> => {
  const smallestFirst = sizes
    .map((size, at) => ({ at, size: size ?? Number.POSITIVE_INFINITY }))
    .filter(({ size }) => size <= LARGEST_FILE_BYTES)
    .sort((left, right) => left.size - right.size)
  const isRead = sizes.map(() => false)
  let total = 0
  for (const { at, size } of smallestFirst) {
    total += size
    isRead[at] = total <= MOST_BYTES
  }
  return isRead
}
