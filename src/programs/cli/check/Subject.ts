/** The four things that `check` can be asked to judge. */
import * as Effect from "effect/Effect"
import * as Location from "../../../domain/artifact/Location.ts"
import * as Branch from "../../../services/change/Branch.ts"
import { type Change, pathsOf } from "../../../services/change/Change.ts"
import * as Listed from "../../../services/change/Listed.ts"
import * as Staged from "../../../services/change/Staged.ts"
import * as WorkingTree from "../../../services/change/WorkingTree.ts"
import * as Pinning from "../../../services/rules/Pinning.ts"
import { Rulebook } from "../../../services/rules/Rulebook.ts"
import * as Arguments from "../Arguments.ts"

export interface Subject {
  readonly change: Change
  /** Changed files that this subject leaves out. */
  readonly unseen?: { readonly paths: ReadonlyArray<string>; readonly why: string }
  readonly review?: Pinning.Review
}

const checkoutInView = Rulebook.use(({ start }) => Arguments.checkoutOf(start))

export const paths = Effect.fn("Subject.paths")(function* (typed: ReadonlyArray<string>) {
  const files = yield* Effect.forEach(typed, (each) => Arguments.file(each))
  return { change: yield* Listed.change(files.map(({ path }) => path)) } satisfies Subject
})

export const workingTree = Effect.gen(function* () {
  return { change: yield* WorkingTree.change(yield* checkoutInView) } satisfies Subject
})

export const staged = Effect.gen(function* () {
  const checkout = yield* checkoutInView
  const change = yield* Staged.change(checkout)
  const inIndex = new Set(yield* change.earlier)
  // The rules are read from the working tree, so a waiver counts before it is staged.
  const unstaged = pathsOf(yield* WorkingTree.compare(checkout)).filter(
    (path) => !inIndex.has(path) && !Location.isPossibleName(path),
  )
  return { change, unseen: { paths: unstaged, why: "Not staged, so not counted" } } satisfies Subject
})

export const branch = Effect.fn("Subject.branch")(function* (ref: string) {
  const checkout = yield* checkoutInView
  const { change, baseRules } = yield* Branch.against(checkout, ref)
  return {
    change,
    unseen: { paths: pathsOf(yield* WorkingTree.compare(checkout)), why: "Not committed, so not counted" },
    review: yield* Pinning.review(change, baseRules),
  } satisfies Subject
})
