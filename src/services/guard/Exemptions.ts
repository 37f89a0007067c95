/** The denies that must not stand before an edit, because the edit makes no change of its own or could never be completed. */
import * as Effect from "effect/Effect"
import { linesOf } from "../../domain/change/Diff.ts"
import * as Key from "../../domain/Key.ts"
import * as Decision from "../../domain/verdict/Decision.ts"
import { type Finding, missingPartners } from "../../domain/verdict/Verdict.ts"
import type { Change } from "../change/Change.ts"
import type { Watch } from "../conversation/Conversation.ts"
import * as Untouched from "../conversation/Untouched.ts"
import { Repository } from "../git/Repository.ts"
import { Assessor } from "../rules/Assessor.ts"
import { Rulebook } from "../rules/Rulebook.ts"
import * as Log from "../system/Log.ts"

/** Each costs a read or a look at git, so a large patch gets no benefit of the doubt. */
const MOST_EXAMINED = 20

/** Git is asked only about a file that holds conflict markers. A committed file may hold them too. */
const resolvesConflict = Effect.fnUntraced(function* (checkout: string, name: string, text: string) {
  const repository = yield* Repository
  if (!/^(<{7}|={7}|>{7})/m.test(text)) return false
  return (yield* repository.status(checkout, [name])).entries.some((entry) => entry.name === name && entry.isConflicted)
})

/** Whether the edit puts a file back as HEAD has it, or as the conversation found it. */
const restores = Effect.fnUntraced(function* ({ checkout, start }: Watch, name: string, before: string, after: string) {
  const repository = yield* Repository
  const [was, willBe] = [linesOf(before).join("\n"), linesOf(after).join("\n")]
  for (const commit of was === willBe ? [] : new Set([start ?? "HEAD", "HEAD"])) {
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
    if (watch?.survey && (yield* Untouched.holdsFor(watch.survey, checkout, name))) return false
    const before = yield* change.read(path, "before")
    if (before === undefined) return false
    if (yield* resolvesConflict(checkout, name, before)) return true
    const after = watch && (yield* change.read(path, "after"))
    return watch !== undefined && after !== undefined && (yield* restores(watch, name, before, after))
  },
  Log.orElse("whether an edit takes an earlier one back", false),
)

/** The denied files whose edit only resolves a conflict or takes an earlier edit back. That needs no partner. */
export const takeBacks = (change: Change, denied: ReadonlyArray<Finding>, watches: ReadonlyArray<Watch>) =>
  Effect.filter(denied.length > MOST_EXAMINED ? [] : denied, (finding) => isTakeBack(change, finding, watches))

/**
 * The denied files with a missing partner whose own edit would be denied in turn. A tool that edits one file at a time
 * could never satisfy both, so one of them has to go first. Outside git it could satisfy none, since no earlier edit
 * can be seen there.
 */
export const deadlocked = Effect.fnUntraced(function* (change: Change, denied: ReadonlyArray<Finding>) {
  const assessor = yield* Assessor
  const wouldBeDenied = (path: string) =>
    Effect.map(
      assessor.assess({ ...change, files: [{ path, status: "modified" }], covered: () => Effect.succeed(new Set()) }),
      ({ action }) => action === "deny",
    )
  return yield* Effect.filter(denied, (finding) => {
    if (finding.handEdit || Decision.isMutual(finding) || finding.rules.checkout === undefined)
      return Effect.succeed(!finding.handEdit)
    const partners = missingPartners(finding).slice(0, MOST_EXAMINED)
    return Effect.map(
      Effect.filter(partners, (partner) => wouldBeDenied(Key.toHost(finding.rules.root, partner))),
      (blocked) => blocked.length > 0,
    )
  })
})
