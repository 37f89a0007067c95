/** What a person must still do before an install is live. */
import type { ChangedHooks } from "../../services/install/ProjectPlans.ts"
import type { SiteState } from "../../services/install/SiteState.ts"
import { data, type Lines } from "./Output.ts"

/** `doctor` is the command line that confirms the result. */
export const toLines = ({ site, hosts }: SiteState, changedHooks: ChangedHooks, doctor: string): Lines => {
  const installed = hosts.filter(({ isInstalled }) => isInstalled)
  const steps = installed.flatMap(({ id, host, hook }) => {
    const step = host.remainingStep(site, hook, changedHooks[id] ?? [])
    const label = installed.length === 1 ? "One step remains:" : `For ${host.name}:`
    return step === undefined ? [] : [{ label, tone: "strong", text: step } as const]
  })
  return ["", ...steps, steps.length > 0 ? "Then confirm:" : "To confirm at any time:", { indent: 2, ...data(doctor) }]
}
