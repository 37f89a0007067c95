/**
 * Finds dead paths: the files, folders and globs in an artifact that match nothing, so that their entries never apply.
 */
import * as Path from "node:path"
import * as Effect from "effect/Effect"
import type { Workspace } from "../../domain/artifact/Workspace.ts"
import { error, type Problem, warning } from "../../domain/json/Problem.ts"
import * as Key from "../../domain/Key.ts"
import * as Pattern from "../../domain/rules/Pattern.ts"
import { mentionsIn, type NamedPath, type Recorded } from "../../domain/rules/Recorded.ts"
import * as Text from "../../domain/Text.ts"
import * as Moves from "../git/Moves.ts"
import { Repository } from "../git/Repository.ts"
import * as Sparse from "../git/Sparse.ts"
import { Disk } from "../system/Disk.ts"
import * as Log from "../system/Log.ts"

type Services = Disk | Repository

const deadFiles = Effect.fnUntraced(function* (root: string, names: ReadonlyArray<string>) {
  const disk = yield* Disk
  const distinct = [...new Set(names)]
  const areFiles = yield* disk.areFiles(distinct.map((name) => Key.toHost(root, name)))
  const absent = yield* Effect.filter(
    distinct.filter((_, index) => !areFiles[index]),
    (name) => Effect.map(disk.lstat(Key.toHost(root, name)), (entry) => entry === undefined || entry.kind === "folder"),
  )
  if (absent.length === 0) return absent
  // If git cannot say which files a sparse checkout leaves out, none is called dead.
  const leftOut = yield* Effect.catchTag(Sparse.leftOut(root), "GitError", Log.noting("dead paths", new Set(absent)))
  return absent.filter((name) => !leftOut.has(name))
})

const listFiles = Effect.fnUntraced(function* (root: string) {
  const repository = yield* Repository
  const deleted = new Set(yield* Moves.deletedFiles(root))
  const files = yield* repository.files(root)
  return files.filter((name) => !deleted.has(name))
})

/** The folders and globs in an artifact that match no file. If git cannot list the files, none is called dead. */
export const matchingNothing = Effect.fnUntraced(
  function* (root: string, { patterns }: Recorded) {
    const disk = yield* Disk
    const { all, unmatchedBy } = patterns()
    // A folder that is on disk counts even if git ignores all that is in it.
    const isDoubtful = (pattern: string): Effect.Effect<boolean> =>
      Pattern.isFolder(pattern)
        ? Effect.map(disk.stat(Key.toHost(root, pattern)), (entry) => !entry)
        : Effect.succeed(true)
    const doubtful = new Set(yield* Effect.filter(all, isDoubtful))
    return doubtful.size === 0 ? [] : unmatchedBy(yield* listFiles(root)).filter((pattern) => doubtful.has(pattern))
  },
  Effect.catchTag("GitError", Log.noting("which patterns match nothing", [])),
)

/** Returns the part of a path that a rename can change: the file, the folder, or the folder in which a glob starts. */
export const movablePart = (named: NamedPath): string =>
  named.isOneFile ? named.pattern : Pattern.baseOf(named.pattern)

/** Returns the dead paths in recorded entries. */
export const recorded = Effect.fnUntraced(function* (
  root: string,
  workspace: Workspace,
): Effect.fn.Return<ReadonlyArray<NamedPath>, never, Services> {
  const mentions = mentionsIn(workspace.recorded.sections)
  const files = new Set(
    yield* deadFiles(
      root,
      mentions.flatMap((each) => (each.isOneFile ? each.pattern : [])),
    ),
  )
  const patterns = new Set<string>(yield* matchingNothing(root, workspace.recorded))
  return mentions.filter((each) => (each.isOneFile ? files : patterns).has(each.pattern))
})

/** Whether a dead path leaves a rule with no effect. */
export const isError = ({ role, mayMatchNothing }: NamedPath): boolean => role === "rule" && !mayMatchNothing

/** Words why a path is dead. A name may look right and differ only in case or spacing, so that is pointed out. */
const whyDead = Effect.fnUntraced(function* (root: string, named: NamedPath) {
  if (!named.isOneFile) return "it matches no file"
  const disk = yield* Disk
  const path = Key.toHost(root, named.pattern)
  if (yield* disk.lstat(path))
    return named.takesPatterns ? "it is a folder, which needs a closing slash" : "it is a folder"
  if (/[*?]/.test(named.pattern)) return "patterns are not supported here, only by wjson record --needs"
  const loosely = (name: string): string => name.normalize().toLowerCase().trim()
  const neighbours = yield* Effect.catchTag(
    disk.list(Path.dirname(path)),
    "DiskError",
    Log.noting("the names beside a dead path", []),
  )
  const alike = neighbours.find((name) => loosely(name) === loosely(Path.basename(path)))
  return alike === undefined
    ? "no such file exists"
    : `it differs from ${Text.quote(alike)} in case, spacing or how an accent is encoded`
})

/**
 * Reports a dead path. In a waiver or a dismissal it does no harm, so there it is reported only if the file was
 * renamed.
 */
export const explain = Effect.fnUntraced(function* (root: string, named: NamedPath, newName: string | undefined) {
  const report = isError(named) ? error : warning
  const dead = `${Text.quote(named.pattern)} is a dead path`
  if (newName !== undefined)
    return [report(named.at, `${dead}: it was renamed to ${Text.quote(newName)}`, "Run wjson validate --fix.")]
  if (named.role === "exception") return []
  const remedy = isError(named)
    ? `${named.isOneFile ? "Name one existing file, spelt exactly" : "Correct it"}, or remove it.`
    : "Check its spelling, unless such a file is yet to be made."
  return [report(named.at, `${dead}: ${yield* whyDead(root, named)}`, remedy)]
})

/** Returns one warning if any mined rule names a dead path. */
export const mined = Effect.fnUntraced(function* (
  root: string,
  { mined }: Workspace,
): Effect.fn.Return<ReadonlyArray<Problem>, never, Services> {
  const dead = yield* deadFiles(root, [...mined.pairedFiles(), ...mined.fragile().keys()])
  const message = `mined rules name dead paths, which are skipped: ${Text.listSome(dead, 5, Text.fileName)}`
  return dead.length === 0 ? [] : [warning(["generated"], message, "Refresh them with wjson mine.")]
})
