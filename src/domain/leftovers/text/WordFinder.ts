/**
 * Finds many words in a file in one pass. The end of a turn reads a whole tree this way, so the pass skips most bytes,
 * by Wu and Manber's method: it moves a window as long as the shortest word, and the window's last two bytes say how
 * far it can move before any word could begin at its start. `Words.ts` defines a word.
 */

const BACKSLASH = 92
const DOT = 46
const ZERO = 48
/** A skip must fit in a byte, and a longer window would save little more. */
const LONGEST_WINDOW = 32
const HASH_SLOTS = 1 << 20

const WORD_BYTES = Uint8Array.from({ length: 256 }, (_, byte) => Number(/\w/.test(String.fromCharCode(byte))))

/** Reading past either end of a buffer would make V8 drop its optimised code, so the bounds are checked here. */
const byteAt = (bytes: Buffer, at: number): number => (at >= 0 && at < bytes.length ? (bytes[at] ?? 0) : 0)
const isWordByte = (bytes: Buffer, at: number): boolean => WORD_BYTES[byteAt(bytes, at)] === 1
const isDigit = (bytes: Buffer, at: number): boolean => byteAt(bytes, at) >= ZERO && byteAt(bytes, at) <= ZERO + 9
const isDotInNumber = (bytes: Buffer, at: number): boolean =>
  byteAt(bytes, at) === DOT && isDigit(bytes, at - 1) && isDigit(bytes, at + 1)

/** The letter of an escape such as \n is no part of the word after it. */
const startsWord = (bytes: Buffer, at: number): boolean =>
  !isWordByte(bytes, at - 1) || byteAt(bytes, at - 2) === BACKSLASH

const endOfWord = (bytes: Buffer, start: number): number => {
  let end = start
  while (isWordByte(bytes, end)) end++
  return end
}

/** Returns `start` if no dotted number begins there. */
const endOfDottedNumber = (bytes: Buffer, start: number): number => {
  if (!isDigit(bytes, start) || isDigit(bytes, start - 1) || isDotInNumber(bytes, start - 1)) return start
  let end = start
  while (isDigit(bytes, end)) end++
  if (!isDotInNumber(bytes, end)) return start
  while (isDigit(bytes, end) || isDotInNumber(bytes, end)) end++
  return end
}

const hashSlotOf = (bytes: Buffer, start: number, end: number): number => {
  let hash = 0
  for (let at = start; at < end; at++) hash = (Math.imul(hash, 31) + byteAt(bytes, at)) | 0
  return (hash ^ (hash >>> 15)) & (HASH_SLOTS - 1)
}

const pairOf = (first: number, second: number): number => (first << 8) | second

/** For each pair of bytes, how far a window that ends in that pair can move without passing the start of a word. */
const skipTable = (words: ReadonlyArray<Buffer>, window: number): Uint8Array => {
  const skips = new Uint8Array(pairOf(255, 255) + 1).fill(window)
  // Any byte may stand before a word.
  for (const initial of new Set(words.map((word) => byteAt(word, 0))))
    for (let before = 0; before <= 255; before++) skips[pairOf(before, initial)] = window - 1
  for (let at = 1; at < window; at++)
    for (const word of words) skips[pairOf(byteAt(word, at - 1), byteAt(word, at))] = window - 1 - at
  return skips
}

export interface FoundWord {
  readonly word: string
  /** Where it begins, in bytes. */
  readonly offset: number
}

/** Returns each wanted word of a file, in order. */
export type WordFinder = (bytes: Buffer) => ReadonlyArray<FoundWord>

export const make = (wanted: Iterable<string>): WordFinder => {
  const words = new Set(wanted)
  const spellings = Array.from(words, (word) => Buffer.from(word)).filter(({ length }) => length > 0)
  const window = spellings.reduce((shortest, { length }) => Math.min(shortest, length), LONGEST_WINDOW)
  const skips = skipTable(spellings, window)
  // Making a string is slow, so one is made only for a word whose hash is among the wanted ones.
  const wantedHashes = new Uint8Array(HASH_SLOTS)
  for (const spelling of spellings) wantedHashes[hashSlotOf(spelling, 0, spelling.length)] = 1

  /** Returns the next place, from `from` on, where a wanted word may begin, or -1. */
  const nextStart = (bytes: Buffer, from: number): number => {
    for (let last = from + window - 1; last < bytes.length; ) {
      const skip = skips[pairOf(byteAt(bytes, last - 1), bytes[last] ?? 0)] ?? 0
      if (skip === 0) return last - window + 1
      last += skip
    }
    return -1
  }

  const wantedAt = (bytes: Buffer, start: number, end: number): string | undefined => {
    if (end - start < window || wantedHashes[hashSlotOf(bytes, start, end)] === 0) return undefined
    const word = bytes.toString("latin1", start, end)
    return words.has(word) ? word : undefined
  }

  return (bytes) => {
    const found: Array<FoundWord> = []
    for (let offset = nextStart(bytes, 0); offset >= 0; offset = nextStart(bytes, offset + 1)) {
      const word = startsWord(bytes, offset) ? wantedAt(bytes, offset, endOfWord(bytes, offset)) : undefined
      const number = wantedAt(bytes, offset, endOfDottedNumber(bytes, offset))
      if (word !== undefined) found.push({ word, offset })
      if (number !== undefined) found.push({ word: number, offset })
    }
    return found
  }
}
