/** Checks in words. */
import { type Check, failures, type HostCheck } from "../../domain/install/Check.ts"
import * as MultiMap from "../../domain/MultiMap.ts"
import * as Text from "../../domain/Text.ts"
import * as Hosts from "../../hosts/Hosts.ts"
import { type Line, type Lines, section, type Tone } from "./Output.ts"

const TONES: Readonly<Record<Check["status"], Tone>> = { ok: "good", note: "caution", unknown: "caution", fail: "bad" }

const remedyOf = (check: Check | undefined): string =>
  check === undefined || check.status === "ok" ? "" : check.remedy

/** A remedy that the next check shares is given once, after the last of them. */
const linesOf = (check: Check, index: number, all: ReadonlyArray<Check>): ReadonlyArray<Line> => [
  {
    label: (check.status === "fail" ? "FAIL" : check.status).padEnd(7),
    tone: TONES[check.status],
    text: `${check.name}: ${check.detail}`,
  },
  ...(["", remedyOf(all[index + 1])].includes(remedyOf(check)) ? [] : [{ indent: 8, text: remedyOf(check) }]),
]

const headingOf = ({ host, scope }: HostCheck): string =>
  host === undefined ? "" : `${Hosts.nameOf(host)}, ${scope === "user" ? "for you" : "in this repository"}`

/** Under a heading for each install, if there are several. */
export const toLines = (checks: ReadonlyArray<HostCheck>): Lines => {
  const installs = MultiMap.groupBy(
    checks.filter(({ host }) => host !== undefined),
    headingOf,
  )
  if (installs.size < 2) return checks.flatMap(linesOf)
  return [
    ...checks.filter(({ host }) => host === undefined).flatMap(linesOf),
    ...[...installs].flatMap(([heading, own]) => section(heading, own.flatMap(linesOf))),
  ]
}

export const failureLine = (checks: ReadonlyArray<Check>): Line => ({
  text: `${Text.count(failures(checks).length, "check")} failed.`,
  tone: "strong",
})
