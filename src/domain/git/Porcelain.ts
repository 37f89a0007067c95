/** Parsers for git's NUL-separated output. */

import * as FileStatus from "../change/Status.ts"

export interface StatusEntry {
  readonly name: string
  /** The id of its content at HEAD, unless HEAD lacks it. */
  readonly headBlob: string | undefined
  readonly isPresent: boolean
  /** The index and the file have both changed, so the file may be back at HEAD's content. */
  readonly changedTwice: boolean
  /** The file is as the index has it, except perhaps for its content. */
  readonly isUnstagedEdit?: boolean
  readonly isConflicted?: boolean
  readonly isUntracked?: boolean
}

export interface CheckoutStatus {
  /** Undefined before the first commit. */
  readonly head: string | undefined
  readonly entries: ReadonlyArray<StatusEntry>
  readonly ignored: ReadonlyArray<string>
}

/** A file's content on the two sides of a comparison, each undefined where the file is absent. */
export interface BlobChange {
  readonly before: string | undefined
  readonly after: string | undefined
}

export const statusOf = ({ before, after }: BlobChange): FileStatus.Status =>
  FileStatus.fromExistence(before !== undefined, after !== undefined)

const blobIn = (id: string | undefined): string | undefined => (/^0*$/.test(id ?? "") ? undefined : id)

export const fields = (output: string): ReadonlyArray<string> => output.split("\0").filter(Boolean)

/** Returns what follows the first `words` words of a record. That is the file's name, which may hold spaces. */
const after = (record: string, words: number): string => record.split(" ").slice(words).join(" ")

const withoutSlash = (name: string): string => name.replace(/\/$/, "")

/** Reads `git status --porcelain=v2 --branch --no-renames -z`, without the files whose mode alone is staged. */
export const status = (output: string): CheckoutStatus => {
  let head: string | undefined
  const entries = new Map<string, StatusEntry>()
  const ignored: Array<string> = []
  for (const record of fields(output)) {
    if (record.startsWith("# branch.oid ")) head = /[0-9a-f]{40,}$/.exec(record)?.[0]
    else if (record.startsWith("! ")) ignored.push(withoutSlash(record.slice(2)))
    else if (record.startsWith("u ")) {
      const name = after(record, 10)
      const headBlob = blobIn(record.split(" ", 9)[8])
      entries.set(name, { name, headBlob, isPresent: true, changedTwice: false, isConflicted: true })
    } else if (record.startsWith("1 ")) {
      const [, sides = "", , , , , atHead, inIndex] = record.split(" ", 8)
      if (sides[1] === "." && atHead === inIndex) continue
      const name = after(record, 8)
      entries.set(name, {
        name,
        headBlob: blobIn(atHead),
        isPresent: !sides.includes("D"),
        changedTwice: !sides.includes("."),
        isUnstagedEdit: sides === ".M",
      })
    } else if (record.startsWith("? ")) {
      const name = withoutSlash(record.slice(2))
      const unstaged = entries.get(name)
      entries.set(name, {
        name,
        headBlob: unstaged?.headBlob,
        isPresent: true,
        changedTwice: unstaged !== undefined,
        isUntracked: true,
      })
    }
  }
  return { head, entries: [...entries.values()], ignored }
}

/** Reads `--raw --no-abbrev --no-renames -z`, without the files whose mode alone has changed. */
export const blobChanges = (output: string): ReadonlyMap<string, BlobChange> => {
  const records = fields(output)
  const changes = new Map<string, BlobChange>()
  for (let at = 0; at + 1 < records.length; at += 2) {
    const [, , before, after] = records[at]?.split(" ").map(blobIn) ?? []
    if (before !== after) changes.set(records[at + 1] ?? "", { before, after })
  }
  return changes
}

/** Reads `git cat-file --batch --follow-symlinks`: for each request in turn, the content if it named a file. */
export const batch = (output: Buffer): ReadonlyArray<Buffer | undefined> => {
  const answers: Array<Buffer | undefined> = []
  for (let at = 0, end = output.indexOf(10); end >= 0; end = output.indexOf(10, at)) {
    const [, kind, size] = /^(?:[0-9a-f]{40,} )?(\w+) (\d+)$/.exec(output.toString("latin1", at, end)) ?? []
    at = size === undefined ? end + 1 : end + Number(size) + 2
    answers.push(kind === "blob" ? output.subarray(end + 1, at - 1) : undefined)
  }
  return answers
}

/** Whether the name, or a folder above it, is in the set: git names an ignored folder or a submodule only once. */
export const covers = (names: ReadonlySet<string>, name: string): boolean => {
  if (names.size === 0) return false
  for (let end = name.length; end > 0; end = name.lastIndexOf("/", end - 1))
    if (names.has(name.slice(0, end))) return true
  return false
}
