/** Decides which stored files to delete, for every folder that wjson keeps within limits. It loads no library. */

export const DAY_MILLIS: number = 24 * 60 * 60 * 1000

export interface StoredFile {
  readonly path: string
  readonly size: number
  /** When it was last written or used. */
  readonly modified: number
}

/** A limit that is left out does not apply. */
export interface RetentionLimits {
  readonly mostFiles?: number
  /** With this, `mostFiles` holds for each kind of file separately. */
  readonly kindOf?: (path: string) => string
  readonly mostBytes?: number
  readonly mostIdleMillis?: number
}

export const newestFirst = <F extends StoredFile>(files: ReadonlyArray<F>): ReadonlyArray<F> =>
  [...files].sort((left, right) => right.modified - left.modified)

/** The files to delete so that the rest are within the limits. Those that were used longest ago go first. */
export const surplus = (
  files: ReadonlyArray<StoredFile>,
  { mostFiles = Infinity, kindOf = () => "", mostBytes = Infinity, mostIdleMillis = Infinity }: RetentionLimits,
  now: number,
): ReadonlyArray<StoredFile> => {
  const countByKind = new Map<string, number>()
  let bytes = 0
  return newestFirst(files).filter(({ path, size, modified }) => {
    const kind = kindOf(path)
    const count = (countByKind.get(kind) ?? 0) + 1
    countByKind.set(kind, count)
    if (count > mostFiles || now - modified > mostIdleMillis) return true
    bytes += size
    return bytes > mostBytes
  })
}
