/** Parses `git log --name-status -z` as it streams, so that the raw text is never held whole. */

export interface FileChange {
  readonly status: "added" | "modified" | "deleted" | "renamed"
  readonly path: string
  readonly from?: string
  /** Tells apart files that had the same name, and joins the names of one file. See mining/Identity.ts. */
  readonly file?: number
}

export interface Commit {
  readonly id: string
  readonly seconds: number
  readonly subject: string
  readonly changes: ReadonlyArray<FileChange>
  /** A bot wrote it, or the repository lists it in .git-blame-ignore-revs. */
  readonly isMechanical?: boolean
}

export const FORMAT: ReadonlyArray<string> = ["-z", "--name-status", "--format=%H %ct %an <%ae>%n%s"]

/** Matches `Name <address>`. A person can be called Jenkins or Talbot, so a bot's name must match as a whole word. */
const BOT =
  /\[bot\]|[ _-]bot <|<bot@|^(bot|ci|jenkins|dependabot|renovate(bot)?|greenkeeper|github.actions?|scala steward)\b[^ ]* </i

const STATUSES: Readonly<Record<string, FileChange["status"]>> = { A: "added", C: "added", D: "deleted", R: "renamed" }

export interface Parser {
  readonly feed: (bytes: Uint8Array) => void
  readonly end: () => void
}

/** Emits each commit once it is complete. Position decides what a field is, so no name can pass for anything else. */
export const parser = (emit: (commit: Commit) => void): Parser => {
  const decoder = new TextDecoder("utf-8", { ignoreBOM: true })
  let unfinished = ""
  let commit: (Commit & { readonly changes: Array<FileChange> }) | undefined
  let letter: string | undefined
  let from: string | undefined

  const take = (field: string): void => {
    if (letter === undefined) {
      const word = field.startsWith("\n") ? field.slice(1) : field
      if (word.length <= 4) letter = word[0]
      else {
        if (commit !== undefined) emit(commit)
        const [id = "", seconds = ""] = word.split(" ", 2)
        const authorEnd = word.indexOf("\n")
        const isMechanical = BOT.test(word.slice(id.length + seconds.length + 2, authorEnd))
        commit = { id, seconds: Number(seconds), subject: word.slice(authorEnd + 1), changes: [], isMechanical }
      }
    } else if (from === undefined && (letter === "R" || letter === "C")) from = field
    else {
      const status = STATUSES[letter] ?? "modified"
      commit?.changes.push(status === "renamed" ? { status, path: field, from } : { status, path: field })
      letter = undefined
      from = undefined
    }
  }

  return {
    feed: (bytes) => {
      const fields = (unfinished + decoder.decode(bytes, { stream: true })).split("\0")
      unfinished = fields.pop() ?? ""
      fields.forEach(take)
    },
    end: () => {
      if (commit !== undefined) emit(commit)
    },
  }
}

/** A rename touches both names. */
export const pathsOf = ({ changes }: Commit): ReadonlyArray<string> =>
  changes.flatMap(({ path, from }) => (from === undefined ? path : [path, from]))

export const dateOf = ({ seconds }: Commit): string => new Date(seconds * 1000).toISOString().slice(0, 10)
