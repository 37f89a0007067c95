/** The settings under an artifact's `manual` that `install` switches on for everyone who uses the repository. */
import * as Effect from "effect/Effect"
import type { Amendment } from "../../domain/artifact/Amend.ts"
import { type Check, note } from "../../domain/install/Check.ts"
import * as JsonEdit from "../../domain/json/JsonEdit.ts"
import type { Recorded } from "../../domain/rules/Recorded.ts"
import * as Authoring from "../workspace/Authoring.ts"
import { Rulebook } from "../workspace/Rulebook.ts"
import * as WriteTarget from "../workspace/WriteTarget.ts"

export interface TeamSetting {
  /** Its name under `manual`. */
  readonly name: string
  readonly isOn: (recorded: Recorded) => boolean
  /** What the team gets from it. */
  readonly gives: string
  /** What is missing while no hook is installed. */
  readonly withoutHook: string
}

export const FINDINGS: TeamSetting = {
  name: "minedFindings",
  isOn: ({ wantsMined }) => wantsMined,
  gives: "findings from history, mined on each person's machine",
  withoutHook: "no hook is installed to give agents the mined findings.",
}

export const SECOND_LOOK: TeamSetting = {
  name: "secondLook",
  isOn: ({ wantsSecondLook }) => wantsSecondLook,
  gives: "a second look, which costs one more round of the model",
  withoutHook: "no hook is installed to ask for the second look.",
}

export interface SettingsPlan {
  readonly target: WriteTarget.WriteTarget
  /** The settings that were asked for and are not on yet. */
  readonly missing: ReadonlyArray<TeamSetting>
}

/** Undefined if nothing was asked for. It fails on an artifact that cannot be read, before anything is written. */
export const plan = Effect.fn("TeamSettings.plan")(function* (checkout: string, wanted: ReadonlyArray<TeamSetting>) {
  if (wanted.length === 0) return undefined
  const rulebook = yield* Rulebook
  const target = yield* WriteTarget.at(yield* rulebook.place(checkout))
  const recorded = target.rules?.workspace.recorded
  return {
    target,
    missing: wanted.filter(({ isOn }) => recorded === undefined || !isOn(recorded)),
  } satisfies SettingsPlan
})

const switchOn =
  ({ name }: TeamSetting): Amendment =>
  (usual) =>
    JsonEdit.setTo(["manual", name], true, usual)

export const write = ({ target, missing }: SettingsPlan): ReturnType<typeof Authoring.write> =>
  missing.length === 0 ? Effect.void : Authoring.write(target, missing.map(switchOn))

/** Notes that each of these settings has no effect while no hook is installed. */
export const withoutHook = (wanted: ReadonlyArray<TeamSetting>): ReadonlyArray<Check> =>
  wanted.map((setting) => note("settings", setting.withoutHook, "Run wjson install --with-hook."))
