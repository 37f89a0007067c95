/**
 * Takes the commits of the first-parent line, oldest first, and lists each under the files and folders that it changed.
 */
import { BULK_CHANGES } from "../../artifact/MinedModel.ts"
import type { Commit } from "../../git/LogParser.ts"
import * as MultiMap from "../../MultiMap.ts"
import { bitOf, type PathInfo, parentOf, pathInfoOf } from "../../paths/Role.ts"
import { type FileId, type PastChange, type Precedent, Topic } from "../Corpus.ts"
import type { Name } from "../Names.ts"

/** How far back the index looks, in commits on the first-parent line. */
export const WINDOW = 4_000

const SETS_VERSION = /\d+\.\d+\.\d+(?!\.?\w*x)|^\W*v?\d+\.\d+|\b(release|bump|version|prepare)\b.*\d\.\d/i

interface TimelineEntry extends PastChange, Precedent {
  readonly foldersAddedTo: ReadonlyArray<string>
}

export interface Timeline {
  readonly changes: ReadonlyArray<TimelineEntry>
  readonly topics: ReadonlyMap<Name, ReadonlyArray<number>>
  /** `files` are the ids of the commit's files, which stay the same across a rename. */
  readonly add: (commit: Commit, files: ReadonlyArray<FileId>) => void
}

export const make = (): Timeline => {
  const changes: Array<TimelineEntry> = []
  const topics = new Map<Name, Array<number>>()
  const pathInfos = new Map<string, PathInfo>()
  return {
    changes,
    topics,
    add: (commit, files) => {
      const isFirstBulkHere = files.length > BULK_CHANGES && topics.get(Topic.bulk)?.at(-1) !== changes.length
      if (isFirstBulkHere) MultiMap.add(topics, Topic.bulk, changes.length)
      if (files.length === 0 || files.length > BULK_CHANGES) return
      const about = new Set(files.map(Topic.file))
      const addedTo = new Set<string>()
      let roles = 0
      for (const { path, from, status } of commit.changes) {
        const pathInfo = pathInfos.get(path) ?? pathInfoOf(path)
        pathInfos.set(path, pathInfo)
        roles |= bitOf(pathInfo.role)
        about.add(Topic.folder(pathInfo.folder))
        if (from !== undefined) about.add(Topic.folder(pathInfoOf(from).folder))
        if (status !== "added") continue
        about.add(Topic.additions(pathInfo.folder, pathInfo.extension))
        if (pathInfo.folder === "") continue
        about.add(Topic.additions(`${parentOf(pathInfo.folder)}*/`, pathInfo.extension))
        addedTo.add(pathInfo.folder)
      }
      for (const topic of about) MultiMap.add(topics, topic, changes.length)
      const { id, subject } = commit
      changes.push({
        position: changes.length,
        id,
        subject,
        roles,
        setsVersion: SETS_VERSION.test(subject),
        files,
        foldersAddedTo: [...addedTo],
      })
    },
  }
}
