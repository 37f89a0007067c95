/** Wires the services that every program judges with. The caller supplies Settings, Disk, Git and a verifier. */

import * as Layer from "effect/Layer"
import { Assessor } from "./assess/Assessor.ts"
import { RepositoryCache } from "./cache/RepositoryCache.ts"
import type { EvidenceVerifier } from "./evidence/EvidenceVerifier.ts"
import { Git } from "./git/Git.ts"
import { Repository } from "./git/Repository.ts"
import { History } from "./history/History.ts"
import { Ranker } from "./history/Ranker.ts"
import { Leftovers } from "./leftovers/Leftovers.ts"
import { Disk } from "./system/Disk.ts"
import * as Log from "./system/Log.ts"
import { Settings } from "./system/Settings.ts"
import type { Runner } from "./system/Subprocess.ts"
import { RootLocator } from "./workspace/RootLocator.ts"
import { WorkspaceLoader } from "./workspace/WorkspaceLoader.ts"

export type System = Settings | Disk | Git
export type Judging = Assessor | History | RepositoryCache | RootLocator | WorkspaceLoader | Repository

export const layerNoDeps: Layer.Layer<Judging, never, System | EvidenceVerifier> = Assessor.layerNoDeps.pipe(
  Layer.provide(Leftovers.layerNoDeps),
  Layer.provide(Ranker.layerNoDeps),
  Layer.provideMerge(History.layerNoDeps),
  Layer.provideMerge(RepositoryCache.layerNoDeps),
  Layer.provideMerge(RootLocator.layerNoDeps),
  Layer.provideMerge(WorkspaceLoader.layerNoDeps),
  Layer.provideMerge(Repository.layerNoDeps),
)

export const system = (runner: Runner, settings?: Partial<Settings["Service"]>): Layer.Layer<System> =>
  Layer.merge(Git.layerNoDeps(runner), Log.layerNoDeps).pipe(
    Layer.provideMerge(Settings.layer(settings)),
    Layer.provideMerge(Disk.layer),
  )
