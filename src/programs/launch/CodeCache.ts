/**
 * Keeps what V8 compiled in earlier runs of a bundle, since parsing it again is most of a short run's cost.
 *
 * V8 trusts a cache: it runs old code for a source of the same length, and a damaged one kills the process. So a file
 * holds the source that it was made from and V8's data twice, and is used only if both comparisons hold. Comparing
 * bytes costs less than loading Node's checksums. This runs before any bundle, so it uses no Effect and cannot log.
 */
import {
  accessSync,
  closeSync,
  constants,
  fstatSync,
  mkdirSync,
  openSync,
  readdirSync,
  readSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs"
import { dirname, isAbsolute, join, sep } from "node:path"
import { Script } from "node:vm"
import * as Retention from "../../domain/Retention.ts"

/** Enough for the hook and the server of a few versions, on a few Nodes. */
export const MOST_FILES = 12
const MOST_KINDS = 100

/**
 * The folder of the code cache. The hook runs this code outside the agent's sandbox, so the agent must not be able to
 * write it. A sandbox may write to the temporary folder and the current one, so XDG_CACHE_HOME is ignored if it lies in
 * one of those and the home does not.
 */
export const folderFor = (env: NodeJS.ProcessEnv, cwd: string): string => {
  const home = env.HOME || process.getBuiltinModule("node:os").homedir()
  const chosen = env.XDG_CACHE_HOME ?? ""
  const exposes = (open: string | undefined): boolean => {
    const holds = (path: string): boolean => join(path, sep).startsWith(join(open ?? "", sep))
    return Boolean(open) && holds(chosen) && !holds(home)
  }
  const isUsable = isAbsolute(chosen) && !["/tmp", env.TMPDIR, env.TEMP, cwd].some(exposes)
  return join(isUsable ? chosen : join(home, ".cache"), "wjson", "code")
}

interface CachedCode {
  /** The kinds of run whose functions the data holds. */
  readonly kinds: ReadonlyArray<string>
  readonly data: Buffer
}

/** Ignores any failure, since a missing cache costs only time. */
const attempt = <A>(work: () => A): A | undefined => {
  try {
    return work()
  } catch {
    return undefined
  }
}

/** The parts of a file that are only compared pass through this. Fresh memory for all of them would cost a run 2 ms. */
const piece = Buffer.allocUnsafe(64 * 1024)

const pieceAt = (descriptor: number, offset: number, length = piece.length): Buffer =>
  piece.subarray(0, readSync(descriptor, piece, 0, length, offset))

/** Whether an open file has these bytes at this offset. */
const hasAt = (descriptor: number, offset: number, bytes: Buffer): boolean => {
  for (let at = 0; at < bytes.length; at += piece.length) {
    const expected = bytes.subarray(at, at + piece.length)
    if (!expected.equals(pieceAt(descriptor, offset + at, expected.length))) return false
  }
  return true
}

/**
 * Reads a cache file: a line that lists the kinds, then the source, then V8's data twice. Undefined unless it all
 * matches.
 */
const read = (file: string, source: Buffer): CachedCode | undefined => {
  const descriptor = openSync(file, "r")
  try {
    const sourceStart = pieceAt(descriptor, 0).indexOf("\n") + 1
    const kinds = piece.toString("utf8", 0, sourceStart - 1).split("\t")
    const dataStart = sourceStart + source.length
    const data = Buffer.allocUnsafe((fstatSync(descriptor).size - dataStart) >> 1)
    readSync(descriptor, data, 0, data.length, dataStart)
    const isWhole = hasAt(descriptor, sourceStart, source) && hasAt(descriptor, dataStart + data.length, data)
    return isWhole && data.length > 0 ? { kinds, data } : undefined
  } finally {
    closeSync(descriptor)
  }
}

/** Deletes all but the newest files, including scratch files that killed processes left. */
const prune = (folder: string): void => {
  const files = readdirSync(folder).map((name) => {
    const path = join(folder, name)
    const { size, mtimeMs } = statSync(path)
    return { path, size, modified: mtimeMs }
  })
  for (const { path } of Retention.surplus(files, { mostFiles: MOST_FILES }, Date.now())) rmSync(path, { force: true })
}

const write = (file: string, source: Buffer, kinds: ReadonlyArray<string>, script: Script): void => {
  const folder = dirname(file)
  const scratch = `${file}.${process.pid}.tmp`
  mkdirSync(folder, { recursive: true, mode: 0o700 })
  // Asked first, so that a folder that cannot be written costs no serialising.
  accessSync(folder, constants.W_OK)
  const data = script.createCachedData()
  try {
    writeFileSync(scratch, Buffer.concat([Buffer.from(`${kinds.join("\t")}\n`), source, data, data]), { flag: "wx" })
    renameSync(scratch, file)
  } finally {
    rmSync(scratch, { force: true })
    prune(folder)
  }
}

export interface Compiled {
  readonly script: Script
  /**
   * Stores everything that has been compiled so far, unless the cache already covers this kind of run. V8 compiles a
   * function when it is first called, so a cache that was stored after a prompt lacks the functions that an edit calls.
   * Storing it again after an edit adds them.
   */
  readonly keep: (kind: string) => void
}

/** Compiles a bundle, from the cache if that has it. Checkouts with the same bundle share one cache file. */
export const compile = (program: string, filename: string, source: Buffer): Compiled => {
  const name = `${program}-${source.length}-node-${process.versions.node}-${process.arch}`
  const file = process.env.NODE_DISABLE_COMPILE_CACHE
    ? undefined
    : attempt(() => join(folderFor(process.env, process.cwd()), name))
  const stored = file === undefined ? undefined : attempt(() => read(file, source))
  const script = new Script(source.toString("latin1"), { filename, cachedData: stored?.data })
  const kinds = stored === undefined || script.cachedDataRejected ? [] : [...stored.kinds]
  const keep = (kind: string): void => {
    if (file === undefined || kinds.includes(kind)) return
    kinds.push(kind)
    attempt(() => write(file, source, kinds.slice(-MOST_KINDS), script))
  }
  return { script, keep }
}
