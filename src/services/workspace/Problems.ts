/** Everything that is wrong with an artifact. `validate`, `doctor`, `check`, the tools and the hook all count these. */
import * as Effect from "effect/Effect"
import { countErrors, type Problem } from "../../domain/json/Problem.ts"
import * as Key from "../../domain/Key.ts"
import type { Mention } from "../../domain/rules/Recorded.ts"
import type { Rules } from "../../domain/verdict/Verdict.ts"
import type { Repository } from "../git/Repository.ts"
import { Disk } from "../system/Disk.ts"
import * as DeadPaths from "./DeadPaths.ts"
import * as Renames from "./Renames.ts"

type Artifact = Pick<Rules, "root" | "workspace">
export type Services = Disk | Repository

/** `dead` holds the places that name no file. `errors` is how many parts of the artifact have no effect. */
export const survey = ({
  root,
  workspace,
}: Artifact): Effect.Effect<{ readonly dead: ReadonlyArray<Mention>; readonly errors: number }, never, Services> =>
  Effect.map(DeadPaths.recorded(root, workspace), (dead) => ({
    dead,
    errors: countErrors(workspace.problems()) + dead.filter(DeadPaths.isError).length,
  }))

export const errorsIn = (artifact: Artifact): Effect.Effect<number, never, Services> =>
  Effect.map(survey(artifact), ({ errors }) => errors)

/** What each of these dead paths should be now, where it was renamed. */
export const newNames = Effect.fnUntraced(function* (root: string, dead: ReadonlyArray<Mention>) {
  const disk = yield* Disk
  // Each costs a search of the history. A glob whose folder is still there has not lost it to a rename.
  const isGone = (part: string): Effect.Effect<boolean> =>
    Effect.map(disk.lstat(Key.toHost(root, part)), (entry) => !part.endsWith("/") || entry === undefined)
  const parts = yield* Effect.filter(new Set(dead.map(DeadPaths.movablePart).filter(Boolean)), isGone)
  const moved = yield* Renames.currentNames(root, parts)
  return new Map<string, string>(
    dead.flatMap((mention) => {
      const part = DeadPaths.movablePart(mention)
      const now = moved.get(part)
      return now === undefined ? [] : [[mention.pattern, now + mention.pattern.slice(part.length)] as const]
    }),
  )
})

/** The same errors that `survey` counts, and the warnings, each in words. */
export const of = Effect.fnUntraced(function* ({
  root,
  workspace,
}: Artifact): Effect.fn.Return<ReadonlyArray<Problem>, never, Services> {
  const dead = yield* DeadPaths.recorded(root, workspace)
  const names = yield* newNames(root, dead)
  const explained = yield* Effect.forEach(dead, (mention) =>
    DeadPaths.explain(root, mention, names.get(mention.pattern)),
  )
  return [...workspace.problems(), ...explained.flat(), ...(yield* DeadPaths.mined(root, workspace))]
})
