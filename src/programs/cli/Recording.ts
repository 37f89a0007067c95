/** `record`, for each kind of rule: reads what was typed, writes the entry, and says what it will do. */
import * as Effect from "effect/Effect"
import * as Amend from "../../domain/artifact/Amend.ts"
import * as Key from "../../domain/Key.ts"
import { type Grounds, isEvidenced } from "../../domain/rules/Evidence.ts"
import * as Generated from "../../domain/rules/kinds/Generated.ts"
import * as Needs from "../../domain/rules/kinds/Needs.ts"
import * as Pattern from "../../domain/rules/Pattern.ts"
import type { Recorded } from "../../domain/rules/Recorded.ts"
import * as Text from "../../domain/Text.ts"
import * as Citation from "../../services/evidence/Citation.ts"
import { Settings } from "../../services/system/Settings.ts"
import * as DeadPaths from "../../services/workspace/DeadPaths.ts"
import { WorkspaceLoader } from "../../services/workspace/WorkspaceLoader.ts"
import * as WriteTarget from "../../services/workspace/WriteTarget.ts"
import { Refusal } from "./Failure.ts"
import { print, printNotes } from "./Output.ts"
import * as TypedPath from "./TypedPath.ts"
import * as Writing from "./Writing.ts"

interface TypedGrounds {
  readonly reason: string | undefined
  readonly commits: ReadonlyArray<string>
  readonly notes: ReadonlyArray<string>
}

const ADD_EVIDENCE = "To deny it, add evidence with --commit or --note."

const groundsFrom = Effect.fnUntraced(function* (root: string, about: Citation.RuleFiles, typed: TypedGrounds) {
  const cited = yield* Effect.forEach(new Set(typed.commits), (revision) => Citation.cite(root, about, revision))
  return {
    reason: typed.reason,
    evidence: [...cited, ...[...new Set(typed.notes)].map((claim) => ({ claim }))],
  } satisfies Grounds
})

/** Writes the amendments. Returns what the artifact then records, and its printable name. */
const save = Effect.fnUntraced(function* (target: WriteTarget.WriteTarget, amendments: ReadonlyArray<Amend.Amendment>) {
  const loader = yield* WorkspaceLoader
  const { cwd } = yield* Settings
  yield* Writing.write(target, amendments)
  const { recorded } = yield* loader.load(target.file)
  return { recorded, artifact: Text.fileName(Key.relativeTo(cwd, target.file)) }
})

const tier = (hasEvidence: boolean): string => `[tier ${hasEvidence ? "OBSERVED" : "ASSERTED"}]`

/** Points out each of these folders and globs that matches no file, since it may be mistyped. */
const noteUnmatched = Effect.fnUntraced(function* (root: string, recorded: Recorded, patterns: ReadonlyArray<string>) {
  const unmatched = yield* DeadPaths.matchingNothing(root, recorded)
  yield* printNotes(
    unmatched
      .filter((pattern) => patterns.includes(pattern))
      .map(
        (pattern) =>
          `${Text.fileName(pattern)} matches no file yet. Check its spelling; paths are relative to the current folder.`,
      ),
  )
})

export const fragile = Effect.fn("Recording.fragile")(function* (
  file: string,
  typed: ReadonlyArray<string>,
  given: TypedGrounds,
) {
  const target = yield* WriteTarget.at(yield* TypedPath.placeOf(file))
  const keyOf = Effect.fnUntraced(function* (name: string) {
    const pattern = yield* TypedPath.existingPatternIn(target.root, name)
    return Pattern.isFile(pattern) || (yield* TypedPath.isFile(name))
      ? yield* TypedPath.keyIn(target.root, name)
      : yield* new Refusal({
          problem: `${Text.fileName(name)} is a folder or a glob.`,
          remedy: "Name one file, or make a one-way rule with --needs.",
        })
  })
  const key = yield* keyOf(file)
  const partners = [...new Set(yield* Effect.forEach(typed, keyOf))]
  if (partners.includes(key)) return yield* Writing.refuseOwnPartner
  const grounds = yield* groundsFrom(target.root, [key], given)
  const { recorded, artifact } = yield* save(target, [Amend.fragile(key, grounds), Amend.pairs(key, partners)])

  const all = [...new Set(recorded.groups(key).flatMap(({ files }) => files))].filter((partner) => partner !== key)
  const hasEvidence = (file: Key.Key): boolean => (recorded.fragility(file)?.evidence.length ?? 0) > 0
  const fragilePartners = partners.filter(hasEvidence)
  const outcome = hasEvidence(key) ? "is denied." : `draws a warning. ${ADD_EVIDENCE}`
  yield* print([
    `Recorded ${Text.fileName(key)} as fragile ${tier(hasEvidence(key))} in ${artifact}.`,
    all.length === 0
      ? "It has no recorded partner, so a change to it draws only a notice. Add one with --partner."
      : `A change to it without ${Text.listSome(all, 5, Text.fileName)} ${outcome}`,
    ...(fragilePartners.length === 0
      ? []
      : [
          `Partners go both ways, so a change to ${Text.listSome(fragilePartners, 5, Text.fileName)} without ${Text.fileName(key)} is denied.`,
        ]),
  ])
})

export const needs = Effect.fn("Recording.needs")(function* (
  what: string,
  typed: ReadonlyArray<string>,
  condition: Needs.Condition,
  given: TypedGrounds,
) {
  const target = yield* WriteTarget.at(yield* TypedPath.placeOf(what))
  const path = yield* (condition.ifNew ? TypedPath.patternIn : TypedPath.existingPatternIn)(target.root, what)
  const partners = yield* TypedPath.existingPatternsIn(target.root, typed)
  const wider = partners.find((partner) => Pattern.covers(partner, path))
  if (wider !== undefined)
    return yield* new Refusal({
      problem: `Every change to ${Text.fileName(path)} is a change to ${Text.fileName(wider)}, so the rule could never fire.`,
    })
  const rule = { path, partners, ...condition, ...(yield* groundsFrom(target.root, [path, ...partners], given)) }
  const { recorded, artifact } = yield* save(target, [Amend.needs(rule)])

  const denies = recorded.sections.needs.all().some((known) => Needs.isSame(known, rule) && isEvidenced(known))
  const when = condition.ifNew ? " once it is whole. Before the edit, an agent is only advised" : ""
  yield* noteUnmatched(target.root, recorded, [path, ...partners])
  yield* print([
    `Recorded ${tier(denies)} in ${artifact}: ${Needs.trigger(rule)} needs ${partners.map(Text.fileName).join(" and ")}.`,
    `A change that breaks this rule ${denies ? `is denied${when}.` : `draws a warning. ${ADD_EVIDENCE}`}`,
  ])
})

export const generated = Effect.fn("Recording.generated")(function* (
  what: string,
  command: string,
  given: TypedGrounds,
) {
  const target = yield* WriteTarget.at(yield* TypedPath.placeOf(what))
  const path = yield* TypedPath.existingPatternIn(target.root, what)
  const rule = { path, command, ...(yield* groundsFrom(target.root, [path], given)) }
  const { recorded, artifact } = yield* save(target, [Amend.generated(rule)])

  const denies = isEvidenced(recorded.generated(path) ?? rule)
  yield* noteUnmatched(target.root, recorded, [path])
  yield* print([
    `Recorded ${tier(denies)} in ${artifact}: ${Text.fileName(path)} is generated by ${Generated.commandOf(rule)}.`,
    `An edit by an agent's edit tool ${denies ? "is denied, and given the command." : `draws a warning, with the command. ${ADD_EVIDENCE}`}`,
  ])
})
