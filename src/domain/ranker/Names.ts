/**
 * Finds the names in a text, in any language and with no parser. A name is an identifier or a version number, compared
 * without case, `_` or `-`. A whole line, a run of three words and a qualified name such as `server.port` count
 * as names too.
 */

/** A 30-bit hash, which V8 keeps as a small integer. */
export type Name = number

// The flags that `scan` gives a name.

/** The line seems to define the name. */
export const DEFINED = 1
/** The line is no comment. */
export const IN_CODE = 2
/** One ordinary word, which two files may share by chance. */
export const PLAIN = 8
/** The name is a whole line. */
export const LINE = 16
/** The name is three words in a row. */
export const PHRASE = 32
/** The name is a version number. */
export const VERSION = 64
/** Followed by `(`, or reached through `.`, `->` or `::`. */
export const USED = 128
/** Two words joined by `.`, `/`, `->` or `::`, which are rare together even where each is common. */
export const PAIR = 256

export type NameVisitor = (name: Name, flags: number, start: number, end: number) => void

/** The lengths of a word that counts as a name, and the fewest characters in a line or a phrase that does. */
const SHORTEST = 4
const LONGEST = 60
const SHORTEST_LINE = 14
/** A longer line is data or minified code. */
const LONGEST_LINE = 1_000

// The classes of character. A joiner is `_`.
const OTHER = 0
const LOWER = 1
const UPPER = 2
const DIGIT = 3
const JOINER = 4

const classOfAscii = (code: number): number => {
  if (code >= 97 && code <= 122) return LOWER
  if (code >= 65 && code <= 90) return UPPER
  if (code >= 48 && code <= 57) return DIGIT
  return code === 95 ? JOINER : OTHER
}
const CLASSES = Uint8Array.from({ length: 128 }, (_, code) => classOfAscii(code))

// Character codes.
const SPACE = 32
const HASH = 35
const OPEN = 40
const STAR = 42
const DASH = 45
const DOT = 46
const SLASH = 47
const COLON = 58
const ANGLE = 62

/** Letters of other scripts count as lower case. Their punctuation and the byte order mark do not. */
const classAt = (text: string, at: number): number => {
  const code = text.charCodeAt(at)
  if (code < 128) return CLASSES[code] ?? OTHER
  return (code >= 0xc0 && code < 0x2000) || (code >= 0x3040 && code < 0xd800) ? LOWER : OTHER
}

const SEED = 0x1505
const mix = (hash: number, code: number): number => Math.imul(hash ^ code, 0x01000193) ^ (hash >>> 15)
const finish = (hash: number): Name => Math.imul(hash ^ (hash >>> 16), 0x45d9f3b) >>> 2

/** The name that `scan` gives this identifier. */
export const fromWord = (word: string): Name => {
  let hash = SEED
  for (let at = 0; at < word.length; at++) {
    const code = word.charCodeAt(at)
    if (code !== DASH && code !== 95) hash = mix(hash, code >= 65 && code <= 90 ? code + 32 : code)
  }
  return finish(hash)
}

/** A name for something that is not text, such as a folder. Spelling counts. */
export const tagged = (tag: string, value: string): Name => {
  const text = `\0${tag}\0${value}`
  let hash = SEED
  for (let at = 0; at < text.length; at++) hash = mix(hash, text.charCodeAt(at))
  return finish(hash)
}

const namesOf = (words: string): ReadonlySet<Name> => new Set(words.split(" ").map(fromWord))
const DEFINERS = namesOf("def function func fn fun class struct enum interface type trait define module")
const TOP_LEVEL_DEFINERS = namesOf("const let var static")
const MODIFIERS = namesOf("public private protected static async")

const startsComment = (text: string, at: number): boolean => {
  const first = text.charCodeAt(at)
  const second = text.charCodeAt(at + 1)
  if (first === SLASH) return second === SLASH || second === STAR
  if (first === DASH) return second === DASH && !(text.charCodeAt(at + 2) > SPACE)
  return (first === HASH || first === STAR) && (!(second > SPACE) || second === first || second === SLASH)
}

/** Whether the text between two words is `.`, `/`, `->` or `::`. */
const isQualifier = (text: string, from: number, to: number): boolean => {
  if (from < 0 || to - from > 2) return false
  const last = text.charCodeAt(to - 1)
  const first = text.charCodeAt(from)
  if (to - from === 1) return last === DOT || last === SLASH
  return first === DASH ? last === ANGLE : first === COLON && last === COLON
}

/**
 * Visits the names of one line. It works on character codes, in one pass, since it reads every byte of a repository.
 */
const scanLine = (text: string, from: number, to: number, visit: NameVisitor): void => {
  let at = from
  while (at < to && (text.charCodeAt(at) <= SPACE || text.charCodeAt(at) === 0xfeff)) at++
  const first = at
  const inCode = startsComment(text, at) ? 0 : IN_CODE
  const isTopLevel = first === from
  let line = SEED
  let words = 0
  let letters = 0
  // `run` counts the words in a row that single spaces join. `previous` and `beforeThat` are the last two words.
  let run = 0
  let previous = 0
  let beforeThat = 0
  let previousStart = 0
  let previousEnd = -2
  let phraseStart = 0
  let mayDeclare = isTopLevel
  while (at < to) {
    let kind = classAt(text, at)
    if (kind === OTHER) {
      at++
      continue
    }
    // In a version, the `v` is dropped and dots do not end the word.
    if (text.charCodeAt(at) === 118 && classAt(text, at + 1) === DIGIT) kind = classAt(text, ++at)
    const start = at
    const isNumber = kind === DIGIT
    let hash = SEED
    let shape = PLAIN
    let last = OTHER
    for (; at < to; at++) {
      const code = text.charCodeAt(at)
      if (code >= 97 && code <= 122) {
        hash = mix(hash, code)
        last = LOWER
        continue
      }
      kind = classAt(text, at)
      if (kind === OTHER) {
        const next = code === DASH || (code === DOT && isNumber) ? classAt(text, at + 1) : OTHER
        if (code === DOT ? next !== DIGIT : next === OTHER) break
        // 1.2.3 also stands for 1.2, which is how docs and ranges often give it.
        if (code === DOT && shape === VERSION && at - start >= SHORTEST)
          visit(finish(hash), inCode | VERSION, start, at)
        if (code === DOT) shape = VERSION
      }
      if (shape === PLAIN && (kind === OTHER || kind === JOINER || (kind === UPPER && last === LOWER))) shape = 0
      if (kind !== JOINER && code !== DASH) hash = mix(hash, kind === UPPER ? code + 32 : code)
      last = kind
    }
    const name = finish(hash)
    const isAfterSpace = start === previousEnd + 1 && text.charCodeAt(previousEnd) === SPACE
    const isCalled = text.charCodeAt(at) === OPEN
    if (words === 0 && MODIFIERS.has(name)) mayDeclare = true
    if (at - start >= SHORTEST && at - start <= LONGEST) {
      const before = text.charCodeAt(start - 1)
      const isMember = before === DOT || before === ANGLE || before === COLON
      const isDefined =
        inCode !== 0 &&
        ((isAfterSpace && (DEFINERS.has(previous) || (isTopLevel && TOP_LEVEL_DEFINERS.has(previous)))) ||
          (mayDeclare && isCalled && !isMember))
      visit(name, inCode | shape | (isDefined ? DEFINED : isCalled || isMember ? USED : 0), start, at)
    }
    if (isQualifier(text, previousEnd, start) && at - previousStart > SHORTEST)
      visit(finish(mix(mix(SEED, previous), ~name)), inCode | PAIR, previousStart, at)
    if (isCalled) mayDeclare = false
    run = isAfterSpace ? run + 1 : 1
    if (run >= 3 && at - phraseStart >= SHORTEST_LINE) {
      const phrase = finish(mix(mix(beforeThat, previous), name))
      // Every second phrase, chosen by its hash, finds the same copies with half the index.
      if (phrase & 64) visit(phrase, inCode | PHRASE, phraseStart, at)
    }
    beforeThat = previous
    previous = name
    phraseStart = previousStart
    previousStart = start
    previousEnd = at
    line = mix(line, name)
    letters += at - start
    words++
  }
  if (words >= 2 && letters >= SHORTEST_LINE) visit(finish(line), inCode | LINE, first, to)
}

/** Visits every name of every line. No line's names depend on another line. */
export const scan = (text: string, visit: NameVisitor): void => {
  for (let from = 0; from < text.length; ) {
    const found = text.indexOf("\n", from)
    const to = found < 0 ? text.length : found
    if (to - from <= LONGEST_LINE) scanLine(text, from, to, visit)
    from = to + 1
  }
}
