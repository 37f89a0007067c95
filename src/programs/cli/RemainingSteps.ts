/** What a person must still do before an install is live. */
import type { Install } from "./doctor/Install.ts"
import { data, type Lines } from "./Output.ts"

/** By host, the events whose hooks this run added or changed. */
export type ChangedHooks = Readonly<Record<string, ReadonlyArray<string> | undefined>>

export const toLines = (installs: ReadonlyArray<Install>, changedHooks: ChangedHooks, doctor: string): Lines => {
  const steps = installs.flatMap(({ id, host, site, hook }) => {
    const step = host.remainingStep(site, hook, changedHooks[id] ?? [])
    const label = installs.length === 1 ? "One step remains:" : `For ${host.name}:`
    return step === undefined ? [] : [{ label, tone: "strong", text: step } as const]
  })
  return ["", ...steps, steps.length > 0 ? "Then confirm:" : "To confirm at any time:", { indent: 2, ...data(doctor) }]
}
