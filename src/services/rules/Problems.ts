/** Everything that is wrong with an artifact. `validate`, `doctor`, `check`, the tools and the hook all count these. */
import * as Effect from "effect/Effect"
import { countErrors, type Problem } from "../../domain/artifact/Problem.ts"
import type { Rules } from "../../domain/verdict/Verdict.ts"
import type { Repository } from "../git/Repository.ts"
import type { Disk } from "../system/Disk.ts"
import * as DeadPaths from "./DeadPaths.ts"

type Artifact = Pick<Rules, "root" | "workspace">

export const of = ({ root, workspace }: Artifact): Effect.Effect<ReadonlyArray<Problem>, never, Disk | Repository> =>
  Effect.map(DeadPaths.recorded(root, workspace), (dead) => [...workspace.problems(), ...dead])

/** How many parts of the artifact have no effect. */
export const errorsIn = (artifact: Artifact): Effect.Effect<number, never, Disk | Repository> =>
  Effect.map(of(artifact), countErrors)
