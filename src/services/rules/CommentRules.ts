/** Which blocks between IfChange and ThenChange comments a change edits, and the targets that those name. */
import * as Effect from "effect/Effect"
import * as Key from "../../domain/Key.ts"
import * as IfChange from "../../domain/rules/IfChange.ts"
import type { Gap, Touched } from "../../domain/verdict/Verdict.ts"
import { type Change, isWhole } from "../change/Change.ts"
import { Disk, orAbsent } from "../system/Disk.ts"
import * as Log from "../system/Log.ts"

const MOST_BYTES = 2 * 1024 * 1024

/** A block that the change itself brings asks for nothing yet, so blocks are read from the file as it was. */
const editedBlocks = Effect.fnUntraced(function* (change: Change, path: string) {
  const blocks = IfChange.blocksIn((yield* change.read(path, "before")) ?? "")
  const hunks = blocks.length === 0 ? [] : ((yield* change.hunks(path)) ?? [])
  return blocks.map((block) => ({ block, line: IfChange.firstEditIn(block, hunks) }))
})

/** Reading a file's earlier text costs a run of git, so the working file and the diff are looked at first. */
const mayHaveBlocks = Effect.fnUntraced(function* (change: Change, path: string) {
  const disk = yield* Disk
  const bytes = yield* Log.orElse("a file's comments", undefined)(orAbsent(disk.readBytes(path, MOST_BYTES)))
  if (bytes && Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).includes(IfChange.MARK)) return true
  const hunks = isWhole(change) ? ((yield* change.hunks(path)) ?? []) : []
  return hunks.some(({ lines }) => lines.some((line) => line.includes(IfChange.MARK)))
})

/** Whether the change edits a file, but not the block in it that has this label. */
const missesBlock = Effect.fnUntraced(function* (change: Change, path: string, label: string | undefined) {
  if (label === undefined || !isWhole(change) || (yield* change.hunks(path)) === undefined) return false
  const named = (yield* editedBlocks(change, path)).filter(({ block }) => block.label === label)
  return named.length > 0 && named.every(({ line }) => line === undefined)
})

export const gapsFor = Effect.fnUntraced(function* (change: Change, { path, key, rules }: Touched) {
  const gaps: Array<Gap> = []
  if (!(yield* mayHaveBlocks(change, path))) return gaps
  const top = Key.relativeTo(rules.root, rules.checkout ?? rules.root)
  for (const { block, line } of yield* editedBlocks(change, path)) {
    for (const typed of line === undefined ? [] : block.targets) {
      const readings = IfChange.readings(key, typed, top)
      const exist = yield* change.exist(readings.map((target) => Key.toHost(rules.root, target.key)))
      const target = readings.find((_, index) => exist[index])
      if (target === undefined) continue
      const isMissed = yield* missesBlock(change, Key.toHost(rules.root, target.key), target.label)
      const inComment = { opens: block.opens, label: target.label, isMissed }
      gaps.push({ origin: "recorded", partners: [target.key], line, inComment })
    }
  }
  return gaps
})
