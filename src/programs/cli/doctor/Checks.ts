/** One thing that `doctor` or `install` looked at. */
import type { Line, Lines, Tone } from "../Output.ts"

export type Check =
  | { readonly name: string; readonly status: "ok"; readonly detail: string }
  | {
      readonly name: string
      readonly status: "note" | "unknown" | "fail"
      readonly detail: string
      readonly remedy: string
    }

export const ok = (name: string, detail: string): Check => ({ name, status: "ok", detail })
export const note = (name: string, detail: string, remedy: string): Check => ({ name, status: "note", detail, remedy })
export const fail = (name: string, detail: string, remedy: string): Check => ({ name, status: "fail", detail, remedy })

const TONES: Readonly<Record<Check["status"], Tone>> = { ok: "good", note: "caution", unknown: "caution", fail: "bad" }

export const toLines = (checks: ReadonlyArray<Check>): Lines =>
  checks.flatMap(
    (check): ReadonlyArray<Line> => [
      {
        label: (check.status === "fail" ? "FAIL" : check.status).padEnd(7),
        tone: TONES[check.status],
        text: `${check.name}: ${check.detail}`,
      },
      ...(check.status === "ok" || check.remedy === "" ? [] : [{ indent: 8, text: check.remedy }]),
    ],
  )
