/** One thing that `doctor` or `install` looked at. */
import type { Site } from "./Site.ts"

export type Check =
  | { readonly name: string; readonly status: "ok"; readonly detail: string }
  | {
      readonly name: string
      readonly status: "note" | "unknown" | "fail"
      readonly detail: string
      readonly remedy: string
    }

const withRemedy =
  (status: "note" | "unknown" | "fail") =>
  (name: string, detail: string, remedy: string): Check => ({ name, status, detail, remedy })

export const ok = (name: string, detail: string): Check => ({ name, status: "ok", detail })
/** Something that the user should know. It fails no command. */
export const note = withRemedy("note")
/** What could not be found out. It fails no command. */
export const unknown = withRemedy("unknown")
export const fail = withRemedy("fail")

/** A check, with the host and the scope of the install that it is about, if it is about one. */
export type HostCheck = Check & { readonly host?: string; readonly scope?: Site["scope"] }

export const failures = (checks: ReadonlyArray<Check>): ReadonlyArray<Check> =>
  checks.filter(({ status }) => status === "fail")
