/** A short digest of a text, for naming and recognising it. Not cryptographic: loading node:crypto would slow the hook. */

const mix = (text: string, seed: number, multiplier: number): number => {
  let state = seed
  for (let at = 0; at < text.length; at++) {
    state = Math.imul(state ^ text.charCodeAt(at), multiplier)
    state ^= state >>> 15
  }
  return state >>> 0
}

/** A whole number of 48 bits. */
export const toNumber = (text: string): number =>
  mix(text, 0x811c9dc5, 0x9e3779b1) * 2 ** 16 + (mix(text, 0x1b873593, 0x85ebca6b) >>> 16)

/** The same as ten letters and digits, fit for a file name. */
export const toName = (text: string): string => toNumber(text).toString(36).padStart(10, "0")
