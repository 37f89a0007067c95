/** What a reader should know about the artifact behind an answer: its age, and any parts that have no effect. */
import * as Effect from "effect/Effect"
import * as Key from "../../domain/Key.ts"
import * as Text from "../../domain/Text.ts"
import * as Freshness from "../../domain/verdict/Freshness.ts"
import type { RuleSet, Verdict } from "../../domain/verdict/Verdict.ts"
import * as Wording from "../../domain/verdict/Wording.ts"
import * as Log from "../system/Log.ts"
import * as Problems from "./Problems.ts"
import { BROKEN, WorkspaceLoader } from "./WorkspaceLoader.ts"

export type NotesServices = Problems.ProblemsServices | WorkspaceLoader

/** Each costs a search of the history. */
const MOST_RENAMES_SOUGHT = 5

/** The problems are those of the file on disk, as `validate` lists them, even if a change is judged by earlier rules. */
export const onRules = Effect.fnUntraced(function* (
  rules: RuleSet,
  age: Freshness.Freshness | undefined,
  reader: Wording.Invocation = Wording.ON_PATH,
): Effect.fn.Return<ReadonlyArray<string>, never, NotesServices> {
  const loader = yield* WorkspaceLoader
  const workspace = yield* Effect.catchTag(
    loader.load(rules.file),
    [...BROKEN, "ArtifactAbsent", "ArtifactForeign"],
    Log.noting("the artifact on disk", rules.workspace),
  )
  const { dead, errors } = yield* Problems.find({ root: rules.root, workspace })
  const renamed = yield* Problems.newNames(
    rules.root,
    dead.filter(({ role }) => role === "rule").slice(0, MOST_RENAMES_SOUGHT),
  )
  const moves = Array.from(renamed, ([from, to]) => `${Text.fileName(from)} is now ${Text.fileName(to)}`)
  const fix = Wording.command(reader, "validate --fix")
  return [
    ...(rules.workspace.mined.localNotes ?? (age === undefined ? [] : [Freshness.describe(age, reader)])),
    ...(moves.length === 0
      ? []
      : [`Rules name files that were renamed, and so do not fire: ${moves.join(", ")}. Run ${fix}.`]),
    ...(errors === 0 ? [] : [Wording.unusableEntries(errors, reader)]),
  ]
})

export const onVerdict = Effect.fnUntraced(function* (
  { findings, freshness, deadPartners }: Verdict,
  view: Wording.Viewpoint,
): Effect.fn.Return<ReadonlyArray<string>, never, NotesServices> {
  const names = Text.listSome(deadPartners, 3, (path) => Text.fileName(Key.relativeTo(view.base, path)))
  const artifacts = new Set(findings.map(({ rules }) => rules))
  const notes = yield* Effect.forEach(artifacts, (rules) => onRules(rules, freshness.get(rules), view))
  return [
    ...(deadPartners.length === 0
      ? []
      : [`Recorded partners that do not exist were skipped: ${names}. See ${Wording.command(view, "validate")}.`]),
    ...new Set(notes.flat()),
  ]
})
