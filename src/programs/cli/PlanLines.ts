/** An installer's plan in words. */
import type { Site } from "../../domain/install/Site.ts"
import * as Key from "../../domain/Key.ts"
import * as Product from "../../domain/Product.ts"
import * as Text from "../../domain/Text.ts"
import type { Tense } from "../../services/install/HostSetup.ts"
import type { InstallPlan, UninstallPlan } from "../../services/install/Installer.ts"
import type { Step } from "../../services/install/Plan.ts"
import * as RuntimeSteps from "../../services/install/RuntimeSteps.ts"
import { data, type Line, type Lines } from "./Output.ts"

/** From the top of the checkout, or from `~`. */
export const nameOf = ({ scope, root }: Site, file: string): string => {
  const key = Key.fromHost(root, file)
  return key === undefined ? Text.fileName(file) : `${scope === "user" ? "~/" : ""}${Text.fileName(key)}`
}

type Verb = "create" | "update" | "remove"

export const line = (verb: Verb, tense: Tense, text: string): Line => ({
  label: tense === "done" ? `${verb}d` : `would ${verb}`,
  tone: "strong",
  text,
})

const verbFor = (steps: ReadonlyArray<Step>): Verb => {
  if (steps.every(({ after }) => after === undefined)) return "remove"
  return steps.every(({ before }) => before === undefined) ? "create" : "update"
}

/** One line for all these steps, or none if there are none. */
export const together = (steps: ReadonlyArray<Step>, tense: Tense, text: string): ReadonlyArray<Line> =>
  steps.length === 0 ? [] : [line(verbFor(steps), tense, text)]

export const ofRuntime = (site: Site, steps: ReadonlyArray<Step>, tense: Tense): ReadonlyArray<Line> => {
  const folder = `${nameOf(site, RuntimeSteps.folderAt(site))}/`
  const copies = steps.some(({ after }) => after !== undefined)
  return together(steps, tense, `${folder}: the ${copies ? `wjson ${Product.version} ` : ""}runtime`)
}

export const ofConfigs = (site: Site, steps: ReadonlyArray<Step>, tense: Tense): ReadonlyArray<Line> =>
  steps
    .filter(({ part }) => part === "config")
    .flatMap((step) => together([step], tense, nameOf(site, step.file) + (step.about ? `: ${step.about}` : "")))

export const dryRun = (tense: Tense): Lines => (tense === "planned" ? ["Dry run: nothing was written."] : [])

const ofSteps = (site: Site, steps: ReadonlyArray<Step>, tense: Tense): Lines => {
  const runtime = steps.filter(({ part }) => part === "runtime")
  const receipts = steps.filter(({ part, file }) => part === "receipt" && Key.isWithin(site.root, file))
  return [
    ...ofRuntime(site, runtime, tense),
    ...ofConfigs(site, steps, tense),
    ...(runtime.length > 0 ? [] : receipts.flatMap((step) => together([step], tense, nameOf(site, step.file)))),
  ]
}

/** `settings` says what changes in the artifact. */
export const ofInstall = (site: Site, { steps }: InstallPlan, settings: Lines, tense: Tense): Lines =>
  steps.length + settings.length === 0
    ? ["Already installed and up to date; nothing changed."]
    : [...ofSteps(site, steps, tense), ...settings, ...dryRun(tense)]

export const ofUninstall = (site: Site, { steps, dropped, movedHooks }: UninstallPlan, tense: Tense): Lines =>
  steps.length === 0
    ? ["wjson is not installed here; nothing changed."]
    : [
        ...ofSteps(site, steps, tense),
        ...dryRun(tense),
        ...(dropped.length > 0 ? ["Your own settings go with the server, which cannot stay without its command:"] : []),
        ...dropped.map((setting) => ({ indent: 2, ...data(Text.visible(setting)) })),
        ...movedHooks.map(
          (file) =>
            `Approve your own hooks in ${nameOf(site, file)} again: trust is tied to their position, which changes.`,
        ),
        "The artifact stays.",
      ]
