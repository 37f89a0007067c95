/** Finds the IfChange comments whose target file or label does not exist. Such a comment never fires. */
import * as Effect from "effect/Effect"
import * as Key from "../../domain/Key.ts"
import * as IfChange from "../../domain/rules/IfChange.ts"
import * as Text from "../../domain/Text.ts"
import * as Existence from "../change/Existence.ts"
import * as WorkingFiles from "../change/WorkingFiles.ts"
import { Repository } from "../git/Repository.ts"
import { Disk } from "../system/Disk.ts"

export interface DeadComment {
  readonly path: string
  /** The line of its ThenChange directive. */
  readonly line: number
  /** A clause that says what is wrong. */
  readonly flaw: string
}

export const inCheckout = Effect.fn("DeadComments.inCheckout")(function* (checkout: string) {
  const disk = yield* Disk
  const repository = yield* Repository
  const exist = yield* Existence.inWorkingTree
  const blocks = new Map<Key.Key, ReadonlyArray<IfChange.Block>>()
  for (const key of (yield* repository.filesWith(checkout, IfChange.MARK)).filter(Key.isKey))
    blocks.set(key, IfChange.blocksIn(key, (yield* WorkingFiles.textAt(Key.toHost(checkout, key))) ?? ""))

  const flawOf = Effect.fnUntraced(function* (key: Key.Key, typed: string) {
    const readings = IfChange.readings(key, typed, ".")
    const paths = readings.map((target) => Key.toHost(checkout, target.key))
    const index = (yield* exist(paths)).indexOf(true)
    const target = readings[index]
    if (target === undefined) return "no such file exists"
    // The labels of a file that a sparse checkout leaves out cannot be seen.
    if (target.label === undefined || (yield* disk.stat(Key.toHost(checkout, target.key))) === undefined)
      return undefined
    const hasLabel = blocks.get(target.key)?.some(({ label }) => label === target.label)
    return hasLabel ? undefined : `${Text.fileName(target.key)} has no LINT.IfChange block with that label`
  })

  const dead: Array<DeadComment> = []
  for (const [key, own] of blocks)
    for (const { closes, targets } of own)
      for (const typed of targets) {
        const flaw = yield* flawOf(key, typed)
        if (flaw !== undefined)
          dead.push({ path: Key.toHost(checkout, key), line: closes, flaw: `${Text.quote(typed)} is dead: ${flaw}` })
      }
  return dead
})
