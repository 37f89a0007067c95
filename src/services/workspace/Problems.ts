/** Everything that is wrong with an artifact. `validate`, `doctor`, `check`, the tools and the hook all count these. */
import * as Effect from "effect/Effect"
import { countErrors, type Problem } from "../../domain/json/Problem.ts"
import * as Key from "../../domain/Key.ts"
import type { NamedPath } from "../../domain/rules/Recorded.ts"
import type { RuleSet } from "../../domain/verdict/Verdict.ts"
import type { Repository } from "../git/Repository.ts"
import { Disk } from "../system/Disk.ts"
import * as DeadPaths from "./DeadPaths.ts"
import * as Renames from "./Renames.ts"

type Artifact = Pick<RuleSet, "root" | "workspace">
export type ProblemsServices = Disk | Repository

/** Returns the dead paths, and the number of errors: parts of the artifact that have no effect. It words nothing. */
export const find = ({
  root,
  workspace,
}: Artifact): Effect.Effect<
  { readonly dead: ReadonlyArray<NamedPath>; readonly errors: number },
  never,
  ProblemsServices
> =>
  Effect.map(DeadPaths.recorded(root, workspace), (dead) => ({
    dead,
    errors: countErrors(workspace.problems()) + dead.filter(DeadPaths.isError).length,
  }))

export const errorsIn = (artifact: Artifact): Effect.Effect<number, never, ProblemsServices> =>
  Effect.map(find(artifact), ({ errors }) => errors)

/** Maps each dead path whose file or folder was renamed to what it should be now. */
export const newNames = Effect.fnUntraced(function* (root: string, dead: ReadonlyArray<NamedPath>) {
  const disk = yield* Disk
  // Each name costs a search of the history, so skip a glob whose folder still exists: that was not renamed.
  const isGone = (part: string): Effect.Effect<boolean> =>
    Effect.map(disk.lstat(Key.toHost(root, part)), (entry) => !part.endsWith("/") || entry === undefined)
  const parts = yield* Effect.filter(new Set(dead.map(DeadPaths.movablePart).filter(Boolean)), isGone)
  const moved = yield* Renames.currentNames(root, parts)
  return new Map<string, string>(
    dead.flatMap((named) => {
      const part = DeadPaths.movablePart(named)
      const now = moved.get(part)
      return now === undefined ? [] : [[named.pattern, now + named.pattern.slice(part.length)] as const]
    }),
  )
})

/** Words the errors that `find` counts, and the warnings. */
export const list = Effect.fnUntraced(function* ({
  root,
  workspace,
}: Artifact): Effect.fn.Return<ReadonlyArray<Problem>, never, ProblemsServices> {
  const dead = yield* DeadPaths.recorded(root, workspace)
  const names = yield* newNames(root, dead)
  const explained = yield* Effect.forEach(dead, (named) => DeadPaths.explain(root, named, names.get(named.pattern)))
  return [...workspace.problems(), ...explained.flat(), ...(yield* DeadPaths.mined(root, workspace))]
})
