/** Replaces a file in one step, for Disk. These functions throw, and Disk turns that into its error. */

import * as Fs from "node:fs"
import * as Path from "node:path"
import * as Predicate from "effect/Predicate"
import { Refused } from "./DiskError.ts"

/**
 * The file's mode, or undefined if it does not exist. Throws if it is read-only, since a rename would replace it
 * regardless, against the user's wish.
 */
export const writableMode = (path: string): number | undefined => {
  const mode = Fs.statSync(path, { throwIfNoEntry: false })?.mode
  if (mode !== undefined && (mode & 0o222) === 0)
    throw new Refused({ detail: "it is marked read-only", remedy: "make it writable first" })
  return mode
}

/**
 * Creates a folder and those above it. It checks each parent first, since Node's recursive mkdir reports a read-only
 * file system as a missing folder.
 */
export const makeFolder = (folder: string): void => {
  if (Fs.existsSync(folder)) return
  if (Path.dirname(folder) !== folder) makeFolder(Path.dirname(folder))
  Fs.accessSync(Path.dirname(folder), Fs.constants.W_OK)
  Fs.mkdirSync(folder, { recursive: true })
}

/**
 * The codes with which Windows, or a share of it, refuses a rename while a reader or a virus scanner has the file open.
 */
const IN_USE: ReadonlyArray<unknown> = ["EPERM", "EACCES", "EBUSY"]
/** A refused rename is tried again, after pauses that double up to this. They add up to about 1.3 s. */
const LONGEST_PAUSE_MILLIS = 640

const rename = (from: string, to: string, pauseMillis = 5): void => {
  try {
    Fs.renameSync(from, to)
  } catch (error) {
    const isInUse = Predicate.hasProperty(error, "code") && IN_USE.includes(error.code)
    if (!isInUse || pauseMillis > LONGEST_PAUSE_MILLIS) throw error
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, pauseMillis)
    rename(from, to, pauseMillis * 2)
  }
}

export interface WriteOptions {
  /** Whether to wait until the content is on the disk, as it does by default. */
  readonly durable?: boolean
  /** For a file that does not exist yet. */
  readonly mode?: number
}

interface Replacement extends WriteOptions {
  readonly content: string | Uint8Array
  readonly scratchBeside: (target: string) => string
}

/** Writes through a link, keeps the mode, and creates missing folders. */
export const replaceFile = (path: string, { content, scratchBeside, ...options }: Replacement): void => {
  makeFolder(Path.dirname(path))
  const isLink = Fs.lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()
  const target = isLink ? Fs.realpathSync.native(path) : path
  const mode = writableMode(target)
  const scratch = scratchBeside(target)
  try {
    Fs.writeFileSync(scratch, content, { flag: "wx", flush: options.durable ?? true, mode: mode ?? options.mode })
    if (mode !== undefined) Fs.chmodSync(scratch, mode)
    rename(scratch, target)
  } catch (error) {
    Fs.rmSync(scratch, { force: true })
    throw error
  }
}
