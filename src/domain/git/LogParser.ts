/** Parses `git log --name-status -z` as it streams, so that the raw text is never held whole. */

export interface FileChange {
  readonly status: "added" | "modified" | "deleted" | "renamed"
  readonly path: string
  readonly from?: string
}

export interface Commit {
  readonly id: string
  readonly seconds: number
  readonly subject: string
  /** Set for a merge: what the merged work was called. See `mergeTitle`. */
  readonly mergeTitle?: string | undefined
  readonly changes: ReadonlyArray<FileChange>
  /** For a recent merge: the commits that it brought in, oldest first, without merges. */
  readonly branch?: ReadonlyArray<Commit> | undefined
  /** A bot wrote it, or the repository lists it in .git-blame-ignore-revs. */
  readonly isMechanical?: boolean
}

/** Whether renames with edits are followed too. Telling those needs old blobs, which a partial clone lacks. */
export type RenameDetection = "edited" | "exact"

/** The `--format` that `parseHeader` reads. */
export const HEADER = "%H %ct %an <%ae>%n%P%n%s%n%b"

/** The options of `git log` whose output `parser` reads. */
export const FORMAT: ReadonlyArray<string> = ["-z", "--name-status", `--format=${HEADER}`]

/** Matches `Name <address>`. A person can be called Jenkins or Talbot, so a bot's name must match as a whole word. */
const BOT =
  /\[bot\]|[ _-]bot <|<bot@|^(bot|ci|jenkins|dependabot|renovate(bot)?|greenkeeper|github.actions?|scala steward)\b[^ ]* </i

const BRANCH_OF_A_BOT = /[/'](dependabot|renovate)\//

/**
 * GitHub and GitLab give a merge a subject that names only the branch, and put the pull request's title on the first
 * line of the body. Git itself may put a list of commits or of conflicts there.
 */
const mergeTitle = (subject: string, firstBodyLine: string): string =>
  subject.startsWith("Merge ") && !/^([*#]|Conflicts:|\s*$)/.test(firstBodyLine) ? firstBodyLine.trim() : subject

export const parseHeader = (header: string): Omit<Commit, "changes"> => {
  const [opening = "", parents = "", subject = "", firstBodyLine = ""] = header.split("\n", 4)
  const [id = "", time = ""] = opening.split(" ", 2)
  const seconds = Number(time)
  // Whoever merged a branch, perhaps a merge queue's bot, did not write it.
  if (parents.includes(" "))
    return {
      id,
      seconds,
      subject,
      mergeTitle: mergeTitle(subject, firstBodyLine),
      isMechanical: BRANCH_OF_A_BOT.test(subject),
    }
  return { id, seconds, subject, isMechanical: BOT.test(opening.slice(id.length + time.length + 2)) }
}

/** The line that says what a commit did. */
export const titleOf = ({ subject, mergeTitle }: Pick<Commit, "subject" | "mergeTitle">): string =>
  mergeTitle ?? subject

const STATUSES: Readonly<Record<string, FileChange["status"]>> = { A: "added", C: "added", D: "deleted", R: "renamed" }

export interface LogParser {
  readonly feed: (bytes: Uint8Array) => void
  readonly end: () => void
}

/** Emits each commit once it is complete. Position decides what a field is, so no name can pass for anything else. */
export const parser = (emit: (commit: Commit) => void): LogParser => {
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
        commit = { ...parseHeader(word), changes: [] }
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
