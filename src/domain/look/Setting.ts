/** Decides when to ask for a second look, from the user's git config or else from how wjson was installed. */
import * as Text from "../Text.ts"

export const CONFIG_KEY = "wjson.secondLook"

/** In `auto`, a look is due once this many lines of the agent's own work have not had one. */
export const LINES_PER_LOOK = 30

const MODES = ["auto", "always", "never"] as const
export type Mode = (typeof MODES)[number]

/** The mode that a value of the config key names, in any letter case. Undefined for any other value. */
export const parse = (value: string | undefined): Mode | undefined =>
  MODES.find((mode) => mode === value?.trim().toLowerCase())

/** A sentence for the user if the config key has a value that names no mode. */
export const problemWith = (value: string | undefined): string | undefined =>
  value === undefined || parse(value) !== undefined
    ? undefined
    : `git config ${CONFIG_KEY} is ${Text.quote(value, 60)}, which is ignored. Set it to auto, always or never.`

export interface LookPreferences {
  /** The value of the config key, if it is set. */
  readonly configured: string | undefined
  /** The user has run `wjson setup`. */
  readonly isSetUp: boolean
  /** The artifact has `"secondLook": true` under `manual`. */
  readonly teamWantsIt: boolean
}

export const modeFor = ({ configured, isSetUp, teamWantsIt }: LookPreferences): Mode =>
  parse(configured) ?? (isSetUp || teamWantsIt ? "auto" : "never")
