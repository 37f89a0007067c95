/** The plans of `install`, `uninstall` and `setup`, in words. */
import { displayName, type Site } from "../../domain/install/Site.ts"
import * as Key from "../../domain/Key.ts"
import * as Product from "../../domain/Product.ts"
import * as Shell from "../../domain/Shell.ts"
import * as Text from "../../domain/Text.ts"
import type { InstallOutcome } from "../../services/install/Installer.ts"
import type { Plan, RunMode } from "../../services/install/Plan.ts"
import type { UninstallPlan } from "../../services/install/ProjectPlans.ts"
import * as RuntimeSteps from "../../services/install/RuntimeSteps.ts"
import * as Step from "../../services/install/Step.ts"
import type { HostPlan } from "../../services/install/UserPlans.ts"
import { data, type Line, type Lines } from "./Output.ts"

type FileVerb = "create" | "update" | "remove"

const line = (verb: FileVerb, mode: RunMode, text: string): Line => ({
  label: mode === "apply" ? `${verb}d` : `would ${verb}`,
  tone: "strong",
  text,
})

const verbFor = (steps: ReadonlyArray<Step.FileStep>): FileVerb => {
  if (steps.every(({ after }) => after === undefined)) return "remove"
  return steps.every(({ before }) => before === undefined) ? "create" : "update"
}

/** One line for all these steps, or none if there are none. */
const together = (steps: ReadonlyArray<Step.FileStep>, mode: RunMode, text: string): Lines =>
  steps.length === 0 ? [] : [line(verbFor(steps), mode, text)]

/** A line for each of these steps. */
const oneByOne = (site: Site, steps: ReadonlyArray<Step.FileStep>, mode: RunMode): Lines =>
  steps.flatMap((step) => together([step], mode, displayName(site, step.file) + (step.about ? `: ${step.about}` : "")))

const stepsFor = (wanted: Step.FileStep["part"], { steps }: Plan): ReadonlyArray<Step.FileStep> =>
  Step.filesIn(steps).filter(({ part }) => part === wanted)

export const forRuntime = (plan: Plan, mode: RunMode): Lines => {
  const steps = stepsFor("runtime", plan)
  const folder = `${displayName(plan.site, RuntimeSteps.folderAt(plan.site))}/`
  const copies = steps.some(({ after }) => after !== undefined)
  return together(steps, mode, `${folder}: the ${copies ? `wjson ${Product.version} ` : ""}runtime`)
}

export const dryRun = (mode: RunMode): Lines => (mode === "dry run" ? ["Dry run: nothing was written."] : [])

/** The receipt is in the runtime's folder, so it gets a line only where that folder has none. */
const projectLines = (plan: Plan, mode: RunMode): Lines => {
  const { site } = plan
  const runtime = forRuntime(plan, mode)
  const receipts = stepsFor("receipt", plan).filter(({ file }) => Key.isWithin(site.root, file))
  return [...runtime, ...oneByOne(site, [...stepsFor("config", plan), ...(runtime.length > 0 ? [] : receipts)], mode)]
}

const settingsLines = ({ site, settings }: InstallOutcome, mode: RunMode): Lines => {
  if (settings === undefined || settings.missing.length === 0) return []
  const { target, missing } = settings
  const added = missing.map(({ name, gives }) => `"${name}": true, for ${gives}`).join("; ")
  const text = `${Text.fileName(Key.relativeTo(site.root, target.file))}: ${added}`
  return [line(target.rules === undefined ? "create" : "update", mode, text)]
}

export const forInstall = (plan: InstallOutcome, mode: RunMode): Lines => {
  const settings = settingsLines(plan, mode)
  return plan.steps.length + settings.length === 0
    ? ["Already installed and up to date; nothing changed."]
    : [...projectLines(plan, mode), ...settings, ...dryRun(mode)]
}

export const forUninstall = (plan: UninstallPlan, mode: RunMode): Lines => {
  const { site, steps, dropped, movedHooks } = plan
  if (steps.length === 0) return ["wjson is not installed here; nothing changed."]
  return [
    ...projectLines(plan, mode),
    ...dryRun(mode),
    ...(dropped.length > 0 ? ["Your own settings go with the server, which cannot stay without its command:"] : []),
    ...dropped.map((setting) => ({ indent: 2, ...data(Text.visible(setting)) })),
    ...movedHooks.map(
      (file) =>
        `Approve your own hooks in ${displayName(site, file)} again: trust is tied to their position, which changes.`,
    ),
    "The artifact stays.",
  ]
}

const runLine = ({ program, args }: Step.RunStep, mode: RunMode): Line => ({
  label: mode === "apply" ? "ran" : "would run",
  tone: "strong",
  ...data([program, ...args].map(Shell.word).join(" ")),
})

/** What `setup` does for one host. Any steps for a runtime are those of its plugin, in `pluginFolder`. */
export const forHost = (plan: HostPlan, pluginFolder: string, mode: RunMode): Lines => {
  const lines = [
    ...(plan.remarks ?? []),
    ...together(stepsFor("runtime", plan), mode, `${displayName(plan.site, pluginFolder)}/: a plugin`),
    ...plan.steps.flatMap((step) => (step._tag === "Run" ? runLine(step, mode) : [])),
    ...oneByOne(plan.site, stepsFor("config", plan), mode),
  ]
  return lines.length > 0 ? lines : ["Nothing to change."]
}
