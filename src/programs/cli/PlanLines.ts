/** The plans of `install`, `uninstall` and `setup`, in words. */
import { displayName, type Site } from "../../domain/install/Site.ts"
import * as Key from "../../domain/Key.ts"
import * as Product from "../../domain/Product.ts"
import * as Shell from "../../domain/Shell.ts"
import * as Text from "../../domain/Text.ts"
import type { InstallOutcome } from "../../services/install/Installer.ts"
import type { Plan, Tense } from "../../services/install/Plan.ts"
import type { UninstallPlan } from "../../services/install/ProjectPlans.ts"
import * as RuntimeSteps from "../../services/install/RuntimeSteps.ts"
import * as Step from "../../services/install/Step.ts"
import type { HostPlan } from "../../services/install/UserPlans.ts"
import { data, type Line, type Lines } from "./Output.ts"

type FileVerb = "create" | "update" | "remove"

const line = (verb: FileVerb, tense: Tense, text: string): Line => ({
  label: tense === "done" ? `${verb}d` : `would ${verb}`,
  tone: "strong",
  text,
})

const verbFor = (steps: ReadonlyArray<Step.FileStep>): FileVerb => {
  if (steps.every(({ after }) => after === undefined)) return "remove"
  return steps.every(({ before }) => before === undefined) ? "create" : "update"
}

/** One line for all these steps, or none if there are none. */
const together = (steps: ReadonlyArray<Step.FileStep>, tense: Tense, text: string): Lines =>
  steps.length === 0 ? [] : [line(verbFor(steps), tense, text)]

/** A line for each of these steps. */
const oneByOne = (site: Site, steps: ReadonlyArray<Step.FileStep>, tense: Tense): Lines =>
  steps.flatMap((step) => together([step], tense, displayName(site, step.file) + (step.about ? `: ${step.about}` : "")))

const stepsFor = (wanted: Step.FileStep["part"], { steps }: Plan): ReadonlyArray<Step.FileStep> =>
  Step.filesIn(steps).filter(({ part }) => part === wanted)

export const ofRuntime = (plan: Plan, tense: Tense): Lines => {
  const steps = stepsFor("runtime", plan)
  const folder = `${displayName(plan.site, RuntimeSteps.folderAt(plan.site))}/`
  const copies = steps.some(({ after }) => after !== undefined)
  return together(steps, tense, `${folder}: the ${copies ? `wjson ${Product.version} ` : ""}runtime`)
}

export const dryRun = (tense: Tense): Lines => (tense === "planned" ? ["Dry run: nothing was written."] : [])

/** The receipt is in the runtime's folder, so it gets a line only where that folder has none. */
const ofProject = (plan: Plan, tense: Tense): Lines => {
  const { site } = plan
  const runtime = ofRuntime(plan, tense)
  const receipts = stepsFor("receipt", plan).filter(({ file }) => Key.isWithin(site.root, file))
  return [...runtime, ...oneByOne(site, [...stepsFor("config", plan), ...(runtime.length > 0 ? [] : receipts)], tense)]
}

const ofSettings = ({ site, settings }: InstallOutcome, tense: Tense): Lines => {
  if (settings === undefined || settings.missing.length === 0) return []
  const { target, missing } = settings
  const added = missing.map(({ name, gives }) => `"${name}": true, for ${gives}`).join("; ")
  const text = `${Text.fileName(Key.relativeTo(site.root, target.file))}: ${added}`
  return [line(target.rules === undefined ? "create" : "update", tense, text)]
}

export const ofInstall = (plan: InstallOutcome, tense: Tense): Lines => {
  const settings = ofSettings(plan, tense)
  return plan.steps.length + settings.length === 0
    ? ["Already installed and up to date; nothing changed."]
    : [...ofProject(plan, tense), ...settings, ...dryRun(tense)]
}

export const ofUninstall = (plan: UninstallPlan, tense: Tense): Lines => {
  const { site, steps, dropped, movedHooks } = plan
  if (steps.length === 0) return ["wjson is not installed here; nothing changed."]
  return [
    ...ofProject(plan, tense),
    ...dryRun(tense),
    ...(dropped.length > 0 ? ["Your own settings go with the server, which cannot stay without its command:"] : []),
    ...dropped.map((setting) => ({ indent: 2, ...data(Text.visible(setting)) })),
    ...movedHooks.map(
      (file) =>
        `Approve your own hooks in ${displayName(site, file)} again: trust is tied to their position, which changes.`,
    ),
    "The artifact stays.",
  ]
}

const ofRun = ({ program, args }: Step.RunStep, tense: Tense): Line => ({
  label: tense === "done" ? "ran" : "would run",
  tone: "strong",
  ...data([program, ...args].map(Shell.word).join(" ")),
})

/** What `setup` does for one host. Any steps for a runtime are those of its plugin, in `pluginFolder`. */
export const ofHost = (plan: HostPlan, pluginFolder: string, tense: Tense): Lines => {
  const lines = [
    ...(plan.remarks ?? []),
    ...together(stepsFor("runtime", plan), tense, `${displayName(plan.site, pluginFolder)}/: a plugin`),
    ...plan.steps.flatMap((step) => (step._tag === "Run" ? ofRun(step, tense) : [])),
    ...oneByOne(plan.site, stepsFor("config", plan), tense),
  ]
  return lines.length > 0 ? lines : ["Nothing to change."]
}
