/**
 * A short digest of a text, for naming and recognising it. Not cryptographic: loading node:crypto would slow the hook.
 */

const mix = (text: string, seed: number, multiplier: number): number => {
  let state = seed
  for (let at = 0; at < text.length; at++) {
    state = Math.imul(state ^ text.charCodeAt(at), multiplier)
    state ^= state >>> 15
  }
  return state >>> 0
}

/** Returns the digest as a whole number of 48 bits. */
export const toNumber = (text: string): number =>
  mix(text, 0x811c9dc5, 0x9e3779b1) * 2 ** 16 + (mix(text, 0x1b873593, 0x85ebca6b) >>> 16)

/** Returns the digest as ten letters and digits, fit for a file name. */
export const toName = (text: string): string => toNumber(text).toString(36).padStart(10, "0")

/**
 * The digest by which version 0.1.0 names a conversation's files and its claims on events. It must never change: a
 * project may have committed that version, which then shares those files with this one.
 */
export const toConversationName = (text: string): string => {
  let state = 5381
  for (let at = text.length - 1; at >= 0; at--) state = (state * 33) ^ text.charCodeAt(at)
  const withTopBitRepeated = (state & 0xbfffffff) | ((state >>> 1) & 0x40000000)
  return (withTopBitRepeated >>> 0).toString(36)
}
