/**
 * Reads many small files into one buffer, for Disk. It does not ask for their sizes or kinds first, since that would
 * take as long as opening them.
 */
import * as Fs from "node:fs"
import { once } from "../../domain/Lazy.ts"

/** A file is small if it has fewer bytes than this. */
export const LIMIT = 256 * 1024

/** `index` is the file's position among the paths. `bytes` is overwritten by the next file. */
export type Visitor = (index: number, bytes: Buffer) => void

const sharedBuffer = once(() => Buffer.allocUnsafe(LIMIT))

/** With these flags, opening a link fails and opening a FIFO does not wait. Reading a FIFO or a folder then fails. */
const FLAGS = Fs.constants.O_RDONLY | Fs.constants.O_NOFOLLOW | Fs.constants.O_NONBLOCK

const readIfSmall = (path: string): Buffer | undefined => {
  let descriptor: number | undefined
  try {
    descriptor = Fs.openSync(path, FLAGS)
    const size = Fs.readSync(descriptor, sharedBuffer(), 0, LIMIT, 0)
    return size < LIMIT ? sharedBuffer().subarray(0, size) : undefined
  } catch {
    return undefined
  } finally {
    if (descriptor !== undefined) Fs.closeSync(descriptor)
  }
}

export const readEach = (paths: ReadonlyArray<string>, visit: Visitor): void => {
  // Windows has no flag that refuses a link, so there every file is left to the caller.
  if (Fs.constants.O_NOFOLLOW === undefined) return
  paths.forEach((path, index) => {
    const bytes = readIfSmall(path)
    if (bytes !== undefined) visit(index, bytes)
  })
}
