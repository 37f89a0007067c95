/** Turns a path that a user typed, relative to the current folder, into a file, a key or a pattern. */
import * as Path from "node:path"
import * as Effect from "effect/Effect"
import * as Key from "../../domain/Key.ts"
import * as Pattern from "../../domain/rules/Pattern.ts"
import * as Text from "../../domain/Text.ts"
import * as Sparse from "../../services/git/Sparse.ts"
import { Disk } from "../../services/system/Disk.ts"
import { Settings } from "../../services/system/Settings.ts"
import { type Resolved, Rulebook } from "../../services/workspace/Rulebook.ts"
import { Refusal } from "./Failure.ts"

/** Returns the absolute path, and what is there. Backslashes are read as slashes, unless the name exists as typed. */
const resolve = Effect.fnUntraced(function* (typed: string) {
  const disk = yield* Disk
  const { cwd } = yield* Settings
  const literal = Path.resolve(cwd, typed)
  const path = (yield* disk.lstat(literal)) ? literal : Path.resolve(cwd, Key.asMeant(typed))
  return { path, kind: (yield* disk.lstat(path))?.kind }
})

export const isFile = (typed: string): Effect.Effect<boolean, never, Disk | Settings> =>
  Effect.map(resolve(typed), ({ kind }) => kind !== undefined && kind !== "folder")

/** Resolves one file, and refuses a folder. The file need not exist, since a change may add or delete it. */
export const file = Effect.fn("TypedPath.file")(function* (
  typed: string,
): Effect.fn.Return<Resolved, Refusal, Disk | Rulebook | Settings> {
  const rulebook = yield* Rulebook
  const { path, kind } = yield* resolve(typed)
  if (kind !== "folder") return yield* rulebook.resolve(path)
  return yield* new Refusal({ problem: `${Text.fileName(typed)} is a folder.`, remedy: "Name the files in it." })
})

export const keyIn = Effect.fn("TypedPath.keyIn")(function* (root: string, typed: string) {
  const key = Key.fromHost(root, (yield* file(typed)).path)
  return key ?? (yield* new Refusal({ problem: `${Text.fileName(typed)} is not a file under ${Text.fileName(root)}.` }))
})

/** Like `keyIn`, but the file must exist. A mistyped name would otherwise make a rule that never fires. */
export const existingKeyIn = Effect.fn("TypedPath.existingKeyIn")(function* (root: string, typed: string) {
  const key = yield* keyIn(root, typed)
  if ((yield* isFile(typed)) || (yield* Sparse.leftOut(root)).has(key)) return key
  return yield* new Refusal({
    problem: `${Text.fileName(typed)} does not exist.`,
    remedy: "Paths are relative to the current folder.",
  })
})

/** Splits a typed folder or glob into the folder that it starts in and the rest. Returns undefined for a file. */
const splitPattern = Effect.fnUntraced(function* (typed: string) {
  const rulebook = yield* Rulebook
  const { path, kind } = yield* resolve(typed)
  if (kind === "folder") return { place: yield* rulebook.place(path), rest: "", isAtAnyDepth: false }
  const meant = typed.replaceAll("\\", "/")
  if (kind !== undefined || !(meant.endsWith("/") || Pattern.isGlob(meant))) return undefined
  const base = meant.startsWith("./") && Pattern.baseOf(meant) === "" ? "./" : Pattern.baseOf(meant)
  const place = yield* rulebook.place((yield* resolve(base)).path)
  return { place, rest: meant.slice(base.length), isAtAnyDepth: Pattern.isAtAnyDepth(meant) }
})

/** Turns a file, folder or glob into a pattern under `root`. A glob with no slash matches at any depth below here. */
export const patternIn = Effect.fn("TypedPath.patternIn")(function* (root: string, typed: string) {
  const split = yield* splitPattern(typed)
  if (split === undefined) return yield* keyIn(root, typed)
  const { place, rest, isAtAnyDepth } = split
  if (!Key.isWithin(root, place.folder))
    return yield* new Refusal({ problem: `${Text.fileName(typed)} is not under ${Text.fileName(root)}.` })
  const folder = Key.fromHost(root, place.folder)
  const atTheRoot = isAtAnyDepth ? rest : Pattern.fromTheTop(rest || "**")
  const pattern = folder === undefined ? atTheRoot : `${folder}/${isAtAnyDepth ? "**/" : ""}${rest}`
  if (Pattern.isPattern(pattern)) return pattern
  return yield* new Refusal({ problem: `${Text.quote(typed)} cannot be used: it ${Pattern.flawOf(pattern)}.` })
})

/** Like `patternIn`, but a single file must exist. */
export const existingPatternIn = Effect.fn("TypedPath.existingPatternIn")(function* (root: string, typed: string) {
  const pattern: Pattern.Pattern = yield* patternIn(root, typed)
  return Pattern.isFile(pattern) ? yield* existingKeyIn(root, typed) : pattern
})

/** Applies `existingPatternIn` to each value of a repeated flag, and drops duplicates. */
export const existingPatternsIn = Effect.fnUntraced(function* (root: string, typed: ReadonlyArray<string>) {
  return [...new Set(yield* Effect.forEach(typed, (each) => existingPatternIn(root, each)))]
})

/** Returns the folder that a typed file, folder or glob lies in, with its checkout and possible artifacts. */
export const placeOf = Effect.fn("TypedPath.placeOf")(function* (typed: string) {
  return ((yield* splitPattern(typed)) ?? (yield* file(typed))).place
})
