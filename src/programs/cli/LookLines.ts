/** What `setup` says of the second look: whether it is on, what it costs, and how to switch it. */
import * as Effect from "effect/Effect"
import * as Setting from "../../domain/look/Setting.ts"
import * as MachineChecks from "../../services/doctor/MachineChecks.ts"
import type { Git } from "../../services/git/Git.ts"
import { Settings } from "../../services/system/Settings.ts"
import { data, type Lines } from "./Output.ts"

const COST = "the agent is asked to search for what its change left out, which costs one more round of the model"

const STATES: Readonly<Record<Setting.Mode, string>> = {
  auto: `The second look is on: once about ${Setting.LINES_PER_LOOK} changed lines of the agent's own work have piled up, ${COST}.`,
  always: `The second look is on for every turn, as your git config asks: whenever a turn changes a file, ${COST}.`,
  never: "The second look is off, as your git config asks.",
}

export const afterSetup: Effect.Effect<Lines, never, Git | Settings> = Effect.gen(function* () {
  const { home, cwd } = yield* Settings
  const configured = (yield* MachineChecks.ownConfig(home())).secondLook
  const mode = Setting.modeFor({ configured, isSetUp: true, teamWantsIt: false })
  const problem = Setting.problemWith(configured)
  const modeHere = Setting.parse((yield* MachineChecks.ownConfig(cwd)).secondLook) ?? mode
  return [
    "",
    ...(problem === undefined ? [] : [problem]),
    `${STATES[mode]} To switch it ${mode === "never" ? "on" : "off"}:`,
    { indent: 2, ...data(`git config --global ${Setting.CONFIG_KEY} ${mode === "never" ? "auto" : "never"}`) },
    ...(modeHere === mode ? [] : [`This repository's own git config sets it to ${modeHere}, which wins here.`]),
  ]
})
