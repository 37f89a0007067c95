/** Finds the one-way rules that a change sets off. */
import * as Effect from "effect/Effect"
import * as Hunk from "../../domain/change/Hunk.ts"
import * as Key from "../../domain/Key.ts"
import * as Needs from "../../domain/rules/kinds/Needs.ts"
import * as Pattern from "../../domain/rules/Pattern.ts"
import { lineId } from "../../domain/turn/Attribution.ts"
import type { Gap, Since, Touched } from "../../domain/verdict/Verdict.ts"
import type { Change, ReadError } from "../change/Change.ts"
import { hunksOfAnyFile } from "../change/Comparison.ts"

/**
 * Returns the lines of all deleted files. Git reports a move as a deletion and an addition, and moved lines are not
 * new.
 */
const linesOfDeleted = (change: Change): Effect.Effect<ReadonlyArray<string>, ReadError> =>
  Effect.forEach(
    change.files.filter(({ status }) => status === "deleted"),
    ({ path }) => hunksOfAnyFile(change, path),
  ).pipe(Effect.map((all) => all.flat().flatMap(Hunk.removed)))

/**
 * Says how recent a partner's edit must be for a rule with a condition. Such a rule needs a new edit each time that it
 * is set off. An uncommitted edit from before this turn counts only if that earlier work touched none of the files that
 * the rule watches: then the partner was simply written first.
 */
const sinceFor = ({ earlierWork }: Change, root: string, rule: Needs.Needs): Since => {
  const isSubject = Pattern.matcher(rule.path)
  const wasTouchedEarlier = [...(earlierWork?.paths ?? [])].some((path) => isSubject(Key.fromHost(root, path) ?? ""))
  return wasTouchedEarlier ? "this change" : "last commit"
}

/** Returns a function that takes a touched file, and gives the partners that its one-way rules ask for. */
export const finder = Effect.fnUntraced(function* (change: Change) {
  // The new end of a move is a new file, as it is in git's account of the same change.
  const added = new Set(
    change.files.flatMap(({ path, status }) => (status === "added" || status === "renamed" ? path : [])),
  )
  const deletedLines = yield* Effect.cached(Effect.suspend(() => linesOfDeleted(change)))

  const gapFor = Effect.fnUntraced(function* ({ path, rules }: Touched, rule: Needs.Needs) {
    const gap: Gap = { origin: "recorded", partners: rule.partners, rule }
    if (rule.ifAdded === undefined) {
      const isAddedNow = rule.ifNew && !change.earlierWork?.paths.has(path)
      return isAddedNow ? { ...gap, since: sinceFor(change, rules.root, rule) } : gap
    }
    const hunks = yield* hunksOfAnyFile(change, path)
    const lines = Needs.addedLinesWith(rule.ifAdded, hunks, added.has(path) ? yield* deletedLines : [])
    const own = lines.find(({ text }) => !change.earlierWork?.linesIn(path)(lineId("+", text)))
    if (own !== undefined) return { ...gap, line: own.line, since: sinceFor(change, rules.root, rule) }
    return lines[0] && { ...gap, line: lines[0].line }
  })

  return Effect.fnUntraced(function* (file: Touched): Effect.fn.Return<ReadonlyArray<Gap>, ReadError> {
    const applying = file.rules.workspace.recorded.needs(file.key).filter(({ ifNew }) => !ifNew || added.has(file.path))
    return (yield* Effect.forEach(applying, (rule) => gapFor(file, rule))).filter((gap) => gap !== undefined)
  })
})
