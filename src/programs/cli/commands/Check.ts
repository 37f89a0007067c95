import * as Argument from "effect/cli/Argument"
import * as Command from "effect/cli/Command"
import * as Flag from "effect/cli/Flag"
import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import * as Location from "../../../domain/artifact/Location.ts"
import * as Key from "../../../domain/Key.ts"
import * as Text from "../../../domain/Text.ts"
import * as Assessment from "../../../domain/verdict/Assessment.ts"
import { missingPartners, severity, type Verdict } from "../../../domain/verdict/Verdict.ts"
import { Repository } from "../../../services/git/Repository.ts"
import { Assessor } from "../../../services/rules/Assessor.ts"
import { Rulebook } from "../../../services/rules/Rulebook.ts"
import * as Viewpoint from "../../../services/rules/Viewpoint.ts"
import { Settings } from "../../../services/system/Settings.ts"
import * as NamedFiles from "../../NamedFiles.ts"
import * as Arguments from "../Arguments.ts"
import { FORMATS } from "../check/Formats.ts"
import type { Judgement } from "../check/Judgement.ts"
import * as Subject from "../check/Subject.ts"
import { Refusal, Unsuccessful } from "../Failure.ts"
import { print } from "../Output.ts"

/** A gate with no rules has not passed. In a monorepo they may all belong to packages that the change left alone. */
const requireSomeRules = Effect.fn("check.requireSomeRules")(function* ({ uncovered }: Verdict, isListed: boolean) {
  const rulebook = yield* Rulebook
  const repository = yield* Repository
  const { checkout } = rulebook.start
  if (isListed) yield* rulebook.requireRules((yield* rulebook.resolve(uncovered[0] ?? "")).place)
  const nested = checkout === undefined ? [] : yield* repository.artifacts(checkout)
  if (nested.every((name) => Location.STANDARD_NAMES.includes(name))) yield* rulebook.requireRules(rulebook.start)
})

const unjudged = ({ uncovered }: Verdict, base: string): ReadonlyArray<string> => {
  const names = Text.listSome(uncovered, 3, (path) => Text.fileName(Key.relativeTo(base, path)))
  return uncovered.length === 0 ? [] : [`Not judged, since no artifact covers them: ${names}.`]
}

/** Work that the subject leaves out is worth a word only where it could be why the verdict surprises. */
const overlooked = (
  { unseen }: Subject.Subject,
  { findings, uncovered }: Verdict,
  base: string,
): ReadonlyArray<string> => {
  if (unseen === undefined) return []
  const wanted = new Set(
    findings
      .filter(({ gaps }) => gaps.length > 0)
      .flatMap((finding) => missingPartners(finding).map((key) => Key.toHost(finding.rules.root, key))),
  )
  const isEmpty = findings.length + uncovered.length === 0
  const paths = unseen.paths.filter(
    (path) => isEmpty || wanted.has(path) || (wanted.size > 0 && Location.isPossibleName(path)),
  )
  const names = Text.listSome(paths, 3, (path) => Text.fileName(Key.relativeTo(base, path)))
  return paths.length === 0 ? [] : [`${unseen.why}: ${names}.`]
}

const judge = Effect.fn("check.judge")(function* (subject: Subject.Subject, verify: boolean) {
  const assessor = yield* Assessor
  const rulebook = yield* Rulebook
  const { cwd } = yield* Settings
  const isListed = subject.change.source === "paths"
  const assessed = yield* assessor.assess(subject.change)
  const verdict = verify ? yield* assessor.verified(assessed) : assessed
  if (verdict.findings.length === 0) yield* requireSomeRules(verdict, isListed)
  const rules = verdict.findings[0]?.rules ?? (yield* rulebook.rulesAt(rulebook.start))
  const view = yield* Viewpoint.from(cwd)
  const changes = (subject.review?.changes ?? []).map((each) => ({
    ...each,
    artifact: Key.relativeTo(view.base, each.file),
  }))
  const notes = [
    ...changes
      .filter(({ isNew }) => isNew)
      .map(
        ({ artifact }) =>
          `${Text.fileName(artifact)} is new on this branch, so it counts only where the base has no rules.`,
      ),
    ...overlooked(subject, verdict, view.base),
    ...unjudged(verdict, view.base),
    ...(isListed ? yield* NamedFiles.doubts(verdict, view.base) : []),
    ...(rules && verdict.findings.length === 0
      ? Assessment.notesOn(rules, yield* assessor.freshnessOf(rules))
      : Assessment.notes(verdict, view.base)),
  ]
  const ruleChanges = changes
    .map(({ artifact, weakened, stranded, waivers }) => ({ artifact, weakened: [...weakened, ...stranded], waivers }))
    .filter(({ weakened, waivers }) => weakened.length + waivers.length > 0)
  return { verdict, view, notes, workspaceVersion: rules?.workspace.version ?? null, ruleChanges } satisfies Judgement
})

export const check = Command.make(
  "check",
  {
    paths: Argument.String("path").pipe(
      Argument.withDescription("The files of the change (default: the working tree)"),
      Argument.variadic(),
    ),
    staged: Arguments.toggle("staged", "Judge the index"),
    base: Arguments.text("base", "ref", "Judge the commits since the merge base, by that ref's rules").pipe(
      Flag.optional,
    ),
    format: Flag.Literals("format", ["text", "json", "github", "sarif"]).pipe(
      Flag.withDescription("Output format"),
      Flag.withDefault("text"),
    ),
    failOn: Flag.Literals("fail-on", ["deny", "warn"]).pipe(
      Flag.withDescription("The mildest action that exits 2"),
      Flag.withDefault("deny"),
    ),
    verify: Arguments.toggle("verify", "Re-run the git commands in the evidence"),
  },
  Effect.fn("check")(function* ({ paths, staged, base, format, failOn, verify }) {
    const isListed = paths.length > 0
    if ([isListed, staged, Option.isSome(base)].filter(Boolean).length > 1) {
      return yield* new Refusal({ message: "Give only one of: paths, --staged, --base." })
    }
    const settings = yield* Settings
    const subject: Subject.Subject = Option.isSome(base)
      ? yield* Subject.branch(base.value)
      : isListed
        ? yield* Subject.paths(paths)
        : yield* staged ? Subject.staged : Subject.workingTree
    const judgement = yield* Rulebook.from(
      settings.cwd,
      subject.review?.pinned,
    )(judge(subject, verify || settings.verify))
    yield* print(FORMATS[format](judgement))
    if (severity(judgement.verdict.action) >= severity(failOn)) return yield* new Unsuccessful({ exitCode: 2 })
  }),
).pipe(Command.withDescription("Judge a change: the working tree, the index, a branch or some paths"))
