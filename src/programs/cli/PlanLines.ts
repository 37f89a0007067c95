/** An installer's plan in words. */
import * as Entries from "../../domain/install/Entries.ts"
import * as Runtime from "../../domain/install/Runtime.ts"
import type { Wanted } from "../../domain/install/Wiring.ts"
import * as MultiMap from "../../domain/MultiMap.ts"
import * as Product from "../../domain/Product.ts"
import * as Text from "../../domain/Text.ts"
import type { InstallPlan, Plan, Step, UninstallPlan } from "../../services/install/Installer.ts"
import { data, type Line, type Lines } from "./Output.ts"

type Tense = "planned" | "done"

const verb = (steps: ReadonlyArray<Step>, tense: Tense): string => {
  const stem = steps.every(({ after }) => after === undefined)
    ? "remove"
    : steps.every(({ before }) => before === undefined)
      ? "create"
      : "update"
  return tense === "done" ? `${stem}d` : `would ${stem}`
}

const stepLines = ({ steps }: Plan, tense: Tense, about: Partial<Record<Step["part"], string>>): Lines => [
  ...[...MultiMap.groupBy(steps, ({ part }) => part)].map(([part, own]): Line => {
    const name = part === "runtime" ? `${Runtime.FOLDER}/` : own[0]?.name
    return {
      label: verb(own, tense),
      tone: "strong",
      text: about[part] === undefined ? `${name}` : `${name}: ${about[part]}`,
    }
  }),
  ...(tense === "planned" ? ["Dry run: nothing was written."] : []),
]

export const ofInstall = (plan: InstallPlan, { worktreeRoot }: Wanted, tense: Tense): Lines => {
  if (plan.steps.length === 0) return ["Already installed and up to date; nothing changed."]
  const { hook, tookOver } = plan.wired
  const entries = [
    `the ${Runtime.SERVER_NAME} MCP server`,
    ...(hook === undefined
      ? []
      : [`hooks for ${Entries.EVENTS.join(", ")}${hook === "resident" ? " (edits checked in the server)" : ""}`]),
    ...(worktreeRoot === undefined ? [] : [`the writable root ${Text.fileName(worktreeRoot)}`]),
    ...(tookOver === undefined ? [] : [`takes over ${tookOver}`]),
  ]
  return stepLines(plan, tense, {
    runtime: `the wjson ${Product.version} runtime`,
    config: entries.join("; "),
    rules: "lets git add and git commit run outside the sandbox, in any directory",
    legacy: "the original tool's runtime",
  })
}

export const ofUninstall = (plan: UninstallPlan, tense: Tense): Lines => {
  if (plan.steps.length === 0) return ["wjson is not installed here; nothing changed."]
  const keepsHooks = plan.steps.some(({ part, after }) => part === "config" && after?.includes("hooks"))
  return [
    ...stepLines(plan, tense, {}),
    ...(plan.dropped.length > 0
      ? ["Your own settings go with the server, which Codex would reject without its command:"]
      : []),
    ...plan.dropped.map((setting) => ({ indent: 2, ...data(Text.visible(setting)) })),
    ...(keepsHooks
      ? ["Codex ties trust to a hook's position: if any of yours came after ours, approve them again in /hooks."]
      : []),
    "The artifact stays.",
  ]
}
