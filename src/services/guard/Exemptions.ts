/** The denies that must not stand before an edit, because the edit makes no change of its own or could never be completed. */

import * as Effect from "effect/Effect"
import { linesOf } from "../../domain/change/Diff.ts"
import type { BeforeEdit } from "../../domain/hook/HookEvent.ts"
import * as Key from "../../domain/Key.ts"
import * as Cycles from "../../domain/rules/Cycles.ts"
import * as Pattern from "../../domain/rules/Pattern.ts"
import { type Finding, missingPartners, type RuleSet } from "../../domain/verdict/Verdict.ts"
import { type Change, READ_FAILURES } from "../change/Change.ts"
import * as CleanFiles from "../conversation/CleanFiles.ts"
import type { Watch } from "../conversation/Watch.ts"
import * as Pathspecs from "../git/Pathspecs.ts"
import { Repository } from "../git/Repository.ts"
import * as Log from "../system/Log.ts"
import { Rulebook } from "../workspace/Rulebook.ts"

/** Examining a denied file costs a read or a run of git, so with more denied files than this none is examined. */
const MOST_EXAMINED = 20

/** Whether the file is in a merge conflict. Markers alone do not prove that, but without them git need not be asked. */
const resolvesConflict = Effect.fnUntraced(function* (checkout: string, name: string, text: string) {
  const repository = yield* Repository
  if (!/^(<{7}|={7}|>{7})/m.test(text)) return false
  return (yield* repository.status(checkout, [name])).entries.some((entry) => entry.name === name && entry.isConflicted)
})

/** Whether the edit puts a file back as HEAD has it, or as the conversation found it. */
const restores = Effect.fnUntraced(function* ({ checkout, start }: Watch, name: string, before: string, after: string) {
  const repository = yield* Repository
  const willBe = linesOf(after).join("\n")
  if (linesOf(before).join("\n") === willBe) return false
  for (const commit of new Set([start ?? "HEAD", "HEAD"])) {
    const original = yield* repository.fileAt(checkout, commit, name)
    if (original !== undefined && linesOf(original).join("\n") === willBe) return true
  }
  return false
})

const isTakeBack = Effect.fnUntraced(
  function* (change: Change, { path }: Finding, watches: ReadonlyArray<Watch>) {
    const rulebook = yield* Rulebook
    const { checkout } = (yield* rulebook.resolve(path)).place
    if (checkout === undefined) return false
    const name = Key.relativeTo(checkout, path)
    const watch = watches.find((each) => each.checkout === checkout)
    if (yield* CleanFiles.isUntouched(watch?.cleanFiles, checkout, name)) return false
    const before = yield* change.read(path, "before")
    if (before === undefined) return false
    if (yield* resolvesConflict(checkout, name, before)) return true
    const after = watch && (yield* change.read(path, "after"))
    return watch !== undefined && after !== undefined && (yield* restores(watch, name, before, after))
  },
  Effect.catchTag(READ_FAILURES, Log.noting("whether an edit takes an earlier one back", false)),
)

/** Picks the denied files whose edit only resolves a conflict or takes an earlier edit back. That needs no partner. */
export const takeBacks = (change: Change, denied: ReadonlyArray<Finding>, watches: ReadonlyArray<Watch>) =>
  Effect.filter(denied.length > MOST_EXAMINED ? [] : denied, (finding) => isTakeBack(change, finding, watches))

/** Whether a folder or a glob could be met only by running a generator, which may first need the very edit that is denied. */
const mayBeGenerated = Effect.fnUntraced(function* ({ root, checkout, workspace }: RuleSet, partner: Pattern.Pattern) {
  const rules = workspace.recorded.sections.generated.all().filter(({ path }) => Pattern.mayOverlap(path, partner))
  if (rules.length === 0) return false
  if (checkout === undefined || rules.some(({ path }) => Pattern.covers(partner, path))) return true
  const repository = yield* Repository
  const base = Pattern.baseOf(partner)
  const listed = yield* repository.files(root, ...(base === "" ? [] : [Pathspecs.literal(base)]))
  const files = listed.filter(Pattern.matcher(partner))
  return files.length === 0 || rules.some(({ path }) => files.some(Pattern.matcher(path)))
})

/**
 * Picks the denied files whose missing partners could never be edited first. A tool that edits one file at a time cannot meet
 * rules that wait for each other and, outside git, where no earlier edit can be seen, it can meet none.
 */
export const deadlocked = (denied: ReadonlyArray<Finding>, tool: BeforeEdit["tool"]) => {
  const answers = new Map<Pattern.Pattern, boolean>()
  return Effect.filter(
    denied.filter(({ handEdit }) => handEdit === undefined),
    Effect.fnUntraced(function* (finding) {
      const { rules, key, gaps } = finding
      const isStuck = (): boolean =>
        rules.checkout === undefined || Cycles.leadBackTo(rules.workspace.recorded, missingPartners(finding), key)
      if (tool === "one file" && isStuck()) return true
      for (const partner of gaps.flatMap(({ rule, partners }) => (rule ? partners : []))) {
        if (!answers.has(partner)) answers.set(partner, yield* mayBeGenerated(rules, partner))
        if (answers.get(partner)) return true
      }
      return false
    }),
  )
}
