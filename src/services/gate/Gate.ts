/** Judges a whole change for `wjson check`. Unlike the hook, it fails when it cannot judge. */

import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Location from "../../domain/artifact/Location.ts"
import * as Key from "../../domain/Key.ts"
import { type Action, severity, type Unchecked, type Verdict } from "../../domain/verdict/Verdict.ts"
import type * as Wording from "../../domain/verdict/Wording.ts"
import { type AssessError, Assessor } from "../assess/Assessor.ts"
import type { BranchUnjudgeable } from "../change/Branch.ts"
import { type Change, pathsOf } from "../change/Change.ts"
import type { RuleChanges } from "../change/Pinning.ts"
import * as WorkingTree from "../change/WorkingTree.ts"
import type { Git } from "../git/Git.ts"
import { Repository } from "../git/Repository.ts"
import type { Disk } from "../system/Disk.ts"
import { Settings } from "../system/Settings.ts"
import type { LocalRules } from "../workspace/LocalRules.ts"
import * as Notes from "../workspace/Notes.ts"
import * as Renames from "../workspace/Renames.ts"
import type { RootLocator } from "../workspace/RootLocator.ts"
import { Rulebook } from "../workspace/Rulebook.ts"
import * as Viewpoint from "../workspace/Viewpoint.ts"
import type { LoadError, WorkspaceLoader } from "../workspace/WorkspaceLoader.ts"
import type { AmendedUnknown } from "./Amending.ts"
import * as BranchSubmission from "./BranchSubmission.ts"
import * as HiddenArtifact from "./HiddenArtifact.ts"
import * as ListedSubmission from "./ListedSubmission.ts"
import { deletedPaths, sentenceNaming } from "./PathNotes.ts"
import * as StagedSubmission from "./StagedSubmission.ts"
import type { StoredArtifactBroken } from "./StoredArtifact.ts"
import { noNotes, type Submission } from "./Submission.ts"

export type GateScope =
  | { readonly _tag: "Paths" }
  | { readonly _tag: "WorkingTree" | "Staged"; readonly checkout: string }
  | { readonly _tag: "Branch"; readonly checkout: string; readonly ref: string }

export interface GateRequest {
  readonly scope: GateScope
  /** Absolute paths. They never narrow the index or a branch, since hook managers append names to any command. */
  readonly paths: ReadonlyArray<string>
  /** The mildest action that fails the change. */
  readonly failsAt: Action
  /** Whether to re-run the git commands in the evidence. */
  readonly verifies: boolean
  /** The result is for a page that others read, such as a pull request. */
  readonly isPublished: boolean
}

export interface Judgement {
  readonly change: Change
  readonly verdict: Verdict
  readonly isRefused: boolean
  /** It is not refused, but something that could not be checked might have refused it. */
  readonly isUndecided: boolean
  readonly view: Wording.Viewpoint
  readonly workspaceVersion: string | null
  /** What a branch did to the rules, for whoever reviews it. */
  readonly ruleChanges: ReadonlyArray<RuleChanges>
  readonly notes: ReadonlyArray<string>
  /** For a published result: the new paths of files with a finding that the change renamed. */
  readonly movedTo: ReadonlyMap<string, string>
}

const submissionFor = Effect.fnUntraced(function* ({ scope, paths }: GateRequest) {
  if (scope._tag === "Paths") return yield* ListedSubmission.fromPaths(paths)
  if (scope._tag === "Branch") return yield* BranchSubmission.against(scope.checkout, scope.ref)
  if (scope._tag === "Staged") return yield* StagedSubmission.inCheckout(scope.checkout)
  return { change: yield* WorkingTree.change(scope.checkout), notesOn: noNotes }
})

/**
 * Fails if the repository has no rules at all, since that must not count as a pass. In a monorepo, it is enough that
 * some package has rules, even one that the change does not touch.
 */
const requireSomeRules = Effect.fnUntraced(function* ({ source }: Change, { uncovered }: Verdict) {
  const rulebook = yield* Rulebook
  const repository = yield* Repository
  const { checkout } = rulebook.start
  if (source === "paths") yield* rulebook.requireRules((yield* rulebook.resolve(uncovered[0] ?? "")).place)
  const nested = checkout === undefined ? [] : yield* repository.artifacts(checkout)
  if (nested.every((name) => Location.STANDARD_NAMES.includes(name))) yield* rulebook.requireRules(rulebook.start)
})

/** How many deleted files are looked up as renames. Each costs a search of the history. */
const MOST_RENAMES_SOUGHT = 10

/** Maps each deleted file that has a finding to the path that it was renamed to, if it was. */
const newPaths = Effect.fnUntraced(function* (checkout: string, change: Change, { findings }: Verdict) {
  const deleted = deletedPaths(change)
  const names = findings
    .filter(({ path, action }) => action !== "none" && deleted.has(path))
    .map(({ path }) => Key.relativeTo(checkout, path))
  const moves = yield* Renames.currentNames(checkout, names.slice(0, MOST_RENAMES_SOUGHT))
  return new Map(Array.from(moves, ([from, to]) => [Key.toHost(checkout, from), Key.toHost(checkout, to)]))
})

const judgeSubmission = Effect.fnUntraced(function* (request: GateRequest, { change, review, notesOn }: Submission) {
  const assessor = yield* Assessor
  const rulebook = yield* Rulebook
  const { cwd, env } = yield* Settings
  const assessed = yield* assessor.assess(change)
  const checked = request.verifies ? yield* assessor.verified(assessed) : assessed
  const { checkout, folder } = rulebook.start
  // A branch's rules are read from git, so a sparse checkout cannot hide them.
  const hidden = review ? undefined : yield* HiddenArtifact.find(checkout, [folder, ...pathsOf(change)])
  const hiddenRules: ReadonlyArray<Unchecked> = hidden ? [{ message: hidden.message, atWorst: "deny" }] : []
  const verdict: Verdict = { ...checked, unchecked: [...hiddenRules, ...checked.unchecked] }
  const { findings, uncovered } = verdict
  if (findings.length === 0) yield* Effect.mapError(requireSomeRules(change, verdict), (error) => hidden ?? error)

  const rules = findings[0]?.rules ?? (yield* rulebook.rulesAt(rulebook.start))
  const isInCi = /^(true|1)$/i.test(env.CI ?? env.TF_BUILD ?? "")
  const view = yield* request.isPublished || isInCi ? Viewpoint.remote : Viewpoint.from(cwd)
  const fails = (action: Action): boolean => severity(action) >= severity(request.failsAt)
  const refused = findings.filter(({ action }) => fails(action))
  const judged = new Set(pathsOf(change))
  const outside = change.source === "paths" ? [] : request.paths.filter((path) => !judged.has(path))
  const notes = [
    ...(yield* notesOn(verdict, refused, view.base)),
    ...sentenceNaming(`Named, but not changed in the ${change.source}, so not counted`, outside, view.base),
    ...sentenceNaming("Not judged, since no artifact covers them", uncovered, view.base),
    ...(rules && findings.length === 0
      ? yield* Notes.onRules(rules, yield* assessor.freshnessOf(rules), view)
      : yield* Notes.onVerdict(verdict, view)),
  ]
  return {
    change,
    verdict,
    isRefused: refused.length > 0,
    isUndecided: refused.length === 0 && verdict.unchecked.some(({ atWorst }) => fails(atWorst)),
    view,
    workspaceVersion: rules?.workspace.version ?? null,
    ruleChanges: (review?.changes ?? []).filter(
      ({ weakened, waivers, dismissals }) => weakened.length + waivers.length + dismissals.length > 0,
    ),
    notes,
    movedTo: request.isPublished ? yield* newPaths(view.base, change, verdict) : new Map(),
  } satisfies Judgement
})

const judge = Effect.fn("Gate.judge")(function* (request: GateRequest) {
  const { cwd } = yield* Settings
  const submission: Submission = yield* submissionFor(request)
  return yield* Rulebook.from(cwd, submission.review?.pinned)(judgeSubmission(request, submission))
})

export type GateError =
  AmendedUnknown | HiddenArtifact.ArtifactHidden | AssessError | BranchUnjudgeable | LoadError | StoredArtifactBroken

type GateServices =
  LocalRules | Assessor | Disk | Git | Repository | RootLocator | Rulebook | Settings | WorkspaceLoader

export class Gate extends Context.Service<
  Gate,
  {
    readonly judge: (request: GateRequest) => Effect.Effect<Judgement, GateError>
  }
>()("workspacejson-codex/services/Gate") {
  static readonly layerNoDeps: Layer.Layer<Gate, never, GateServices> = Layer.effect(
    Gate,
    Effect.map(Effect.context<GateServices>(), (services) =>
      Gate.of({ judge: (request) => Effect.provideContext(judge(request), services) }),
    ),
  )
}
