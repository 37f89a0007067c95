/** Tells text from binary data as git does. */

const BYTES_EXAMINED = 8_000

/** Whether there is no NUL among the first bytes. */
export const isText = (bytes: Uint8Array): boolean => {
  const firstNul = bytes.indexOf(0)
  return firstNul < 0 || firstNul >= BYTES_EXAMINED
}
