/** Everything that wjson knows about one coding agent. Each host's record is in its own folder. */
import type { InstallableHost } from "../services/install/HostRegistry.ts"
import type { Protocol } from "./Protocol.ts"

export interface Host extends InstallableHost {
  readonly protocol: Protocol
}
