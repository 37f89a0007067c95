/** The commits since the merge base with another ref, as a Change. */
import * as Data from "effect/Data"
import * as Effect from "effect/Effect"
import * as Text from "../../domain/Text.ts"
import * as Graph from "../git/Graph.ts"
import { Repository } from "../git/Repository.ts"
import type { Change } from "./Change.ts"
import * as Committed from "./Committed.ts"

export class BranchUnjudgeable extends Data.TaggedError("BranchUnjudgeable")<{
  readonly problem: string
  readonly remedy: string
}> {
  override get message(): string {
    return `${this.problem} ${this.remedy}`
  }
}

export interface Branch {
  readonly checkout: string
  /** The base, as it was typed. */
  readonly ref: string
  /** The commits at the tip of the branch, at the tip of the base, and where the two part. */
  readonly head: string
  readonly base: string
  readonly fork: string
  readonly change: Change
}

const FETCH_HISTORY =
  "This clone is shallow. Fetch the full history: git fetch --unshallow, fetch-depth: 0 in actions/checkout, or GIT_DEPTH: 0 in GitLab."

export const against = Effect.fn("Branch.against")(function* (checkout: string, ref: string) {
  const repository = yield* Repository
  const refuse = (problem: string, remedy: string) =>
    Effect.flatMap(repository.isShallow(checkout), (isShallow) =>
      Effect.fail(new BranchUnjudgeable({ problem, remedy: isShallow ? FETCH_HISTORY : remedy })),
    )
  if (/^0{40,}$/.test(ref))
    return yield* new BranchUnjudgeable({
      problem: "--base is all zeros, which CI gives for the first push of a branch.",
      remedy: "Name the branch that it grew from.",
    })
  const head = yield* repository.resolve(checkout, "HEAD")
  if (head === undefined) return yield* refuse("The repository has no commits yet.", "Use --staged.")
  const base = yield* repository.resolve(checkout, ref)
  if (base === undefined) {
    const remedy = "Check its spelling, or fetch it; in CI it is often origin/<branch>."
    return yield* refuse(`--base ${Text.quote(ref)} names no commit here.`, remedy)
  }
  const fork = yield* Graph.mergeBase(checkout, base, head)
  if (fork === undefined)
    return yield* refuse(`HEAD and ${Text.quote(ref)} have no merge base.`, "Name a ref that this branch grew from.")
  const change = yield* Committed.change(checkout, fork, head)
  return { checkout, ref, head, base, fork, change } satisfies Branch
})
