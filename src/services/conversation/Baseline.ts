/** How a checkout stood before the agent touched it: all that is needed to recognise other people's work later. */
import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import * as Location from "../../domain/artifact/Location.ts"
import * as Porcelain from "../../domain/git/Porcelain.ts"
import * as Key from "../../domain/Key.ts"
import type { ReadError } from "../change/Change.ts"
import * as WorkingFiles from "../change/WorkingFiles.ts"
import type { Repository } from "../git/Repository.ts"
import type { Disk } from "../system/Disk.ts"
import * as DirtyFiles from "./DirtyFiles.ts"
import type { Observation } from "./Observation.ts"

const CommitIds = Schema.Array(Schema.String)

export const Baseline = Schema.Struct({
  head: Schema.optional(Schema.String),
  /** In milliseconds. A commit that is older was not made by the turn. */
  takenAt: Schema.optional(Schema.Number),
  /** Every commit that a ref or the reflog named. Whatever these reach is not the turn's work. */
  tips: CommitIds,
  stashes: CommitIds,
  beingApplied: CommitIds,
  dirty: Schema.Array(DirtyFiles.DirtyFile),
  /** The text of each artifact that git could not give back later, because it is changed, untracked or ignored. */
  artifacts: Schema.Array(Schema.Struct({ name: Schema.String, text: Schema.String })),
})
export type Baseline = typeof Baseline.Type

const tipsOf = ({ status: { head }, refs, reflog, stashes, beingApplied }: Observation): ReadonlyArray<string> => [
  ...new Set([
    ...(head ? [head] : []),
    ...refs.map(({ id }) => id),
    ...reflog.map(({ commit }) => commit),
    ...stashes,
    ...beingApplied,
  ]),
]

const uncommittedArtifacts = ({ checkout, status }: Observation, sessionArtifacts: ReadonlyArray<string>) => {
  const ignored = new Set(status.ignored)
  const names = new Set([
    ...status.entries.map(({ name }) => name).filter(Location.isPossibleName),
    ...sessionArtifacts.filter((name) => Porcelain.covers(ignored, name)),
  ])
  return Effect.forEach(names, (name) =>
    Effect.map(WorkingFiles.textAt(Key.toHost(checkout, name)), (text = "") => ({ name, text })),
  )
}

/** `sessionArtifacts` names the artifacts that could judge the session. Git does not list those that it ignores. */
export const take = Effect.fnUntraced(function* (
  observation: Observation,
  sessionArtifacts: ReadonlyArray<string>,
): Effect.fn.Return<Baseline, ReadError, Disk | Repository> {
  const { checkout, status, stashes, beingApplied } = observation
  return {
    head: status.head,
    takenAt: yield* Clock.currentTimeMillis,
    tips: tipsOf(observation),
    stashes,
    beingApplied,
    dirty: yield* DirtyFiles.record(checkout, status),
    artifacts: yield* uncommittedArtifacts(observation, sessionArtifacts),
  }
})
