/** Rules that name no file, and so never fire. */
import * as Path from "node:path"
import * as Effect from "effect/Effect"
import { error, type Problem, warning } from "../../domain/artifact/Problem.ts"
import type { Workspace } from "../../domain/artifact/Workspace.ts"
import * as Key from "../../domain/Key.ts"
import * as Pattern from "../../domain/rules/Pattern.ts"
import * as Recorded from "../../domain/rules/Recorded.ts"
import * as Text from "../../domain/Text.ts"
import type { Repository } from "../git/Repository.ts"
import * as Sparse from "../git/Sparse.ts"
import { Disk } from "../system/Disk.ts"

type Needs = Disk | Repository

const deadAmong = Effect.fnUntraced(function* (root: string, keys: ReadonlyArray<Key.Key>) {
  const disk = yield* Disk
  const absent = yield* Effect.filter(new Set(keys), (key) =>
    Effect.map(disk.lstat(Key.toHost(root, key)), (entry) => entry === undefined || entry.kind === "folder"),
  )
  const leftOut = absent.length === 0 ? undefined : yield* Sparse.leftOut(root)
  return new Set(absent.filter((key) => !leftOut?.has(key)))
})

/** A name that looks right on the screen needs its difference pointed out. */
const whyDead = Effect.fnUntraced(function* (root: string, key: Key.Key) {
  const disk = yield* Disk
  const path = Key.toHost(root, key)
  if (yield* disk.lstat(path)) return "it is a folder"
  if (/[*?]/.test(key)) return "patterns are not supported"
  const loosely = (name: string): string => name.normalize().toLowerCase().trim()
  const neighbours = yield* Effect.orElseSucceed(disk.list(Path.dirname(path)), () => [])
  const alike = neighbours.find((name) => loosely(name) === loosely(Path.basename(path)))
  return alike === undefined
    ? "no such file exists"
    : `it differs from ${Text.quote(alike)} in case, spacing or how an accent is encoded`
})

export const recorded = Effect.fnUntraced(function* (
  root: string,
  workspace: Workspace,
): Effect.fn.Return<ReadonlyArray<Problem>, never, Needs> {
  const mentions = Recorded.mentionsIn(workspace.recorded.sections).flatMap(({ pattern, role, at, takesPatterns }) =>
    role === "rule" && Key.isKey(pattern) && (!takesPatterns || Pattern.isFile(pattern)) ? { key: pattern, at } : [],
  )
  const dead = yield* deadAmong(
    root,
    mentions.map(({ key }) => key),
  )
  return yield* Effect.forEach(
    mentions.filter(({ key }) => dead.has(key)),
    ({ key, at }) =>
      Effect.map(whyDead(root, key), (why) =>
        error(at, `${Text.quote(key)} is a dead path: ${why}`, "Name one existing file, spelt exactly, or remove it."),
      ),
  )
})

export const mined = Effect.fnUntraced(function* (
  root: string,
  { mined }: Workspace,
): Effect.fn.Return<ReadonlyArray<Problem>, never, Needs> {
  const dead = [...(yield* deadAmong(root, [...mined.pairedFiles(), ...mined.fragile().keys()]))]
  const message = `mined rules name dead paths, which are skipped: ${Text.listSome(dead, 5, Text.fileName)}`
  return dead.length === 0 ? [] : [warning(["generated"], message, "Refresh them with wjson mine.")]
})
