/** Submits a branch. It is judged by the rules at the tip of its base, so that it cannot switch off its own gate. */
import * as Effect from "effect/Effect"
import * as Location from "../../domain/artifact/Location.ts"
import * as Weakening from "../../domain/artifact/Weakening.ts"
import * as Key from "../../domain/Key.ts"
import type { Waiver } from "../../domain/rules/kinds/Waiver.ts"
import * as Trailers from "../../domain/rules/Trailers.ts"
import * as Text from "../../domain/Text.ts"
import type { Verdict } from "../../domain/verdict/Verdict.ts"
import * as Branch from "../change/Branch.ts"
import { pathsOf } from "../change/Change.ts"
import * as Pinning from "../change/Pinning.ts"
import * as Removals from "../change/Removals.ts"
import * as WorkingTree from "../change/WorkingTree.ts"
import * as PastCommits from "../git/PastCommits.ts"
import { Repository } from "../git/Repository.ts"
import { Rulebook } from "../workspace/Rulebook.ts"
import { sentenceNaming, worthMentioning } from "./PathNotes.ts"
import * as StoredArtifact from "./StoredArtifact.ts"
import type { Submission } from "./Submission.ts"

/** Returns every file that could be an artifact on the branch, on its base or on the disk. */
const artifactsOf = Effect.fnUntraced(function* ({ checkout, head, base, change }: Branch.Branch) {
  const repository = yield* Repository
  const { start } = yield* Rulebook
  const listed = yield* Effect.forEach([head, base], (commit) => repository.tree(checkout, commit))
  return new Set([
    ...start.candidates.flatMap(({ file }) => (Key.isWithin(checkout, file) ? file : [])),
    ...[...listed.flat().map((name) => Key.toHost(checkout, name)), ...pathsOf(change)].filter(Location.isPossibleName),
  ])
})

/**
 * Finds which version of an artifact judges the branch, and what the branch did to it. Fails if a merge would break it.
 */
const review = Effect.fnUntraced(function* ({ checkout, ref, head, base, fork, change }: Branch.Branch, file: string) {
  const name = Key.relativeTo(checkout, file)
  const baseBytes = yield* StoredArtifact.bytesAt(checkout, base, file)
  const forkBytes = yield* StoredArtifact.bytesAt(checkout, fork, file)
  const headBytes = yield* StoredArtifact.bytesAt(checkout, head, file)
  // The list of changed files cannot tell: if the artifact is a link, its edits are listed under the link's target.
  const isEdited = !StoredArtifact.areSame(forkBytes, headBytes)
  const onBase = StoredArtifact.decode(file, baseBytes)
  const atFork = StoredArtifact.areSame(baseBytes, forkBytes) ? onBase : StoredArtifact.decode(file, forkBytes)
  const atHead = isEdited ? StoredArtifact.decode(file, headBytes, atFork.workspace !== undefined) : atFork
  if (isEdited && atHead.flaw !== undefined) {
    const remedy = "Merging it would switch the rules off for everyone."
    return yield* new StoredArtifact.StoredArtifactBroken({ name, where: "on this branch", flaw: atHead.flaw, remedy })
  }
  if (!isEdited && onBase.flaw !== undefined) {
    const remedy = "Only a branch that repairs it can be judged."
    return yield* new StoredArtifact.StoredArtifactBroken({
      name,
      where: `on ${Text.quote(ref)}`,
      flaw: onBase.flaw,
      remedy,
    })
  }

  const earlier = atFork.workspace
  const later = atHead.workspace
  const isRepaired = onBase.flaw !== undefined
  const judging = isRepaired ? (earlier ?? later) : onBase.workspace
  const isRemoved = yield* Removals.under(Location.rootOf(file), change)
  const changes = Pinning.changesTo(isRemoved, isEdited ? { file, earlier, later } : { file })
  const stranded = later ? Weakening.stranded(later, isRemoved) : []
  const isNew = !isRepaired && isEdited && later !== undefined && judging === undefined
  const shown = Text.fileName(name)
  return {
    file,
    pinned: Pinning.pin(judging, isEdited ? later : undefined),
    changes: { ...changes, weakened: [...changes.weakened, ...stranded] },
    notes: [
      ...(isRepaired
        ? [`${shown} is broken on ${Text.quote(ref)}, so this branch is judged by its own copy. Review the repair.`]
        : []),
      ...(isNew ? [`${shown} is new on this branch, so it counts only where the base has no rules.`] : []),
    ],
  }
})

const TRAILER_OFFER = `To excuse a partner for this branch alone, end one of its commit messages with ${Trailers.FORM}`

/** Names the trailers that waive nothing. After a typo, the author would otherwise wonder why the change is refused. */
const unusedTrailers = (waivers: ReadonlyArray<Waiver>, { findings }: Verdict): ReadonlyArray<string> => {
  const used = findings.flatMap((finding) => finding.waivers)
  return waivers
    .filter(({ commit, reason }) => !used.some((each) => each.commit === commit && each.reason === reason))
    .map(
      ({ commit, partner }) =>
        `Nothing asks for ${Text.fileName(partner)}, which a trailer of commit ${commit} waives. A partner is named from the top of the checkout.`,
    )
}

export const against = Effect.fn("BranchSubmission.against")(function* (checkout: string, ref: string) {
  const branch = yield* Branch.against(checkout, ref)
  const reviews = yield* Effect.forEach(yield* artifactsOf(branch), (file) => review(branch, file))
  const { waivers, problems } = Trailers.inMessages(yield* PastCommits.messages(checkout, branch.base, branch.head))
  const byTrailers = { file: Key.toHost(checkout, Location.CANONICAL), weakened: [], waivers, dismissals: [] }
  return {
    change: { ...branch.change, trailers: { checkout, waivers } },
    review: {
      pinned: new Map(reviews.map(({ file, pinned }) => [file, pinned])),
      changes: [...reviews.map(({ changes }) => changes), byTrailers],
    },
    notesOn: (verdict, refused, base) =>
      Effect.map(worthMentioning(Effect.map(WorkingTree.compare(checkout), pathsOf), verdict), (uncommitted) => [
        ...reviews.flatMap(({ notes }) => notes),
        ...problems,
        ...unusedTrailers(waivers, verdict),
        ...(refused.some(({ gaps, leftovers }) => gaps.length + leftovers.length > 0) ? [TRAILER_OFFER] : []),
        ...sentenceNaming("Not committed, so not counted", uncommitted, base),
      ]),
  } satisfies Submission
})
