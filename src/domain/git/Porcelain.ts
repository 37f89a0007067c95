/** Parsers for git's NUL-separated output. */

export interface StatusEntry {
  readonly name: string
  /** Set when the index and the file both moved, so that the file may be back at HEAD's content, this blob. */
  readonly headBlob?: string
  readonly isConflicted?: boolean
}

export interface Status {
  /** Undefined before the first commit. */
  readonly head: string | undefined
  readonly entries: ReadonlyArray<StatusEntry>
  readonly ignored: ReadonlyArray<string>
}

export const fields = (output: string): ReadonlyArray<string> => output.split("\0").filter(Boolean)

const after = (record: string, words: number): string => record.split(" ").slice(words).join(" ")

const withoutSlash = (name: string): string => name.replace(/\/$/, "")

/** `git status --porcelain=v2 --branch --no-renames -z` */
export const status = (output: string): Status => {
  let head: string | undefined
  const entries = new Map<string, StatusEntry>()
  const ignored: Array<string> = []
  const headBlobs = new Map<string, string>()
  for (const record of fields(output)) {
    if (record.startsWith("# branch.oid ")) head = /[0-9a-f]{40,}$/.exec(record)?.[0]
    else if (record.startsWith("! ")) ignored.push(withoutSlash(record.slice(2)))
    else if (record.startsWith("u ")) entries.set(after(record, 10), { name: after(record, 10), isConflicted: true })
    else if (record.startsWith("1 ")) {
      const [, sides = "", , , , , headBlob = ""] = record.split(" ", 7)
      const name = after(record, 8)
      headBlobs.set(name, headBlob)
      entries.set(name, sides.includes(".") ? { name } : { name, headBlob })
    } else if (record.startsWith("? ")) {
      const name = withoutSlash(record.slice(2))
      const headBlob = headBlobs.get(name)
      entries.set(name, headBlob === undefined ? { name } : { name, headBlob })
    }
  }
  return { head, entries: [...entries.values()], ignored }
}

/** `--raw --no-renames -z`: each changed name, with the blob that it had before. */
export const earlierBlobs = (output: string): ReadonlyMap<string, string> => {
  const records = fields(output)
  const blobs = new Map<string, string>()
  for (let at = 0; at + 1 < records.length; at += 2) blobs.set(records[at + 1] ?? "", records[at]?.split(" ")[2] ?? "")
  return blobs
}

export const isNoBlob = (id: string): boolean => /^0+$/.test(id)

/** Whether the name, or a folder above it, is in the set: git names an ignored folder or a submodule only once. */
export const covers = (names: ReadonlySet<string>, name: string): boolean => {
  if (names.size === 0) return false
  for (let end = name.length; end > 0; end = name.lastIndexOf("/", end - 1))
    if (names.has(name.slice(0, end))) return true
  return false
}
