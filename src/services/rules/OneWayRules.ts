/** Which one-way rules a change sets off. */
import * as Effect from "effect/Effect"
import * as Diff from "../../domain/change/Diff.ts"
import * as Hunk from "../../domain/change/Hunk.ts"
import type { Key } from "../../domain/Key.ts"
import * as MultiMap from "../../domain/MultiMap.ts"
import * as Needs from "../../domain/rules/kinds/Needs.ts"
import type { Gap, Touched } from "../../domain/verdict/Verdict.ts"
import type { Change } from "../change/Change.ts"

/** A change too large for one diff from git must not switch these rules off, so each file is then compared here. */
const hunksOf = Effect.fnUntraced(function* (change: Change, path: string) {
  const hunks = yield* change.hunks(path)
  if (hunks !== undefined) return hunks
  const after = yield* change.read(path, "after")
  return after === undefined ? [] : Diff.between((yield* change.read(path, "before")) ?? "", after)
})

/** Git gives a move as a deleted file and an added one, in which every line would count as added. */
const linesOfDeleted = (change: Change): Effect.Effect<ReadonlySet<string>> =>
  Effect.forEach(
    change.files.filter(({ status }) => status === "deleted"),
    ({ path }) => change.hunks(path),
  ).pipe(Effect.map((all) => new Set(all.flatMap((hunks) => hunks?.flatMap(Hunk.removed) ?? []))))

export const gapsIn = Effect.fnUntraced(function* (
  change: Change,
  touched: ReadonlyArray<Touched>,
): Effect.fn.Return<Map<Key, Array<Gap>>> {
  const gaps = new Map<Key, Array<Gap>>()
  // The new end of a move is a new file, as it is in git's account of the same change.
  const added = new Set(
    change.files.flatMap(({ path, status }) => (status === "added" || status === "renamed" ? path : [])),
  )
  const deletedLines = yield* Effect.cached(Effect.suspend(() => linesOfDeleted(change)))
  for (const { path, key, rules } of touched) {
    const applying = rules.workspace.recorded.needs(key).filter(({ ifNew }) => !ifNew || added.has(path))
    const hunks = applying.some(({ ifAdded }) => ifAdded !== undefined) ? yield* hunksOf(change, path) : []
    const moved = hunks.length > 0 && added.has(path) ? yield* deletedLines : undefined
    for (const rule of applying) {
      const line = rule.ifAdded === undefined ? undefined : Needs.firstAddedLine(rule.ifAdded, hunks, moved)
      if (rule.ifAdded === undefined || line !== undefined)
        MultiMap.add(gaps, key, { origin: "recorded", partners: rule.partners, rule, line })
    }
  }
  return gaps
})
