/** Wires the services that every program judges with. The caller supplies Settings, Disk, Git and a verifier. */
import * as Layer from "effect/Layer"
import { Git } from "./git/Git.ts"
import { Repository } from "./git/Repository.ts"
import { Assessor } from "./rules/Assessor.ts"
import type { EvidenceVerifier } from "./rules/EvidenceVerifier.ts"
import { RootLocator } from "./rules/RootLocator.ts"
import { Rulebook } from "./rules/Rulebook.ts"
import { WorkspaceLoader } from "./rules/WorkspaceLoader.ts"
import { Disk } from "./system/Disk.ts"
import { Settings } from "./system/Settings.ts"
import type { Runner } from "./system/Subprocess.ts"

export type System = Settings | Disk | Git
export type Judging = Assessor | Rulebook | RootLocator | WorkspaceLoader | Repository

export const layerNoDeps: Layer.Layer<Judging, never, System | EvidenceVerifier> = Assessor.layerNoDeps.pipe(
  Layer.provideMerge(Rulebook.layerNoDeps),
  Layer.provideMerge(RootLocator.layerNoDeps),
  Layer.provideMerge(WorkspaceLoader.layerNoDeps),
  Layer.provideMerge(Repository.layerNoDeps),
)

export const system = (runner: Runner, settings?: Partial<Settings["Service"]>): Layer.Layer<System> =>
  Git.layerNoDeps(runner).pipe(Layer.provideMerge(Settings.layer(settings)), Layer.provideMerge(Disk.layer))
