/** A journal's totals in words, for `wjson log` and the report alike. */
import * as Text from "../Text.ts"
import type { OutcomeCounts, Totals } from "./Summary.ts"

const outcomes = ({ edited, waived, left, open }: OutcomeCounts, noun: string): string => {
  const told = edited + waived + left + open
  if (told === 0) return `No ${noun} reached a model.`
  const parts = Object.entries({ edited, waived, left, "still open": open })
    .filter(([name, amount]) => amount > 0 || name !== "still open")
    .map(([name, amount]) => `${Text.number(amount)} ${name}`)
  return `${Text.count(told, noun)} reached a model: ${parts.join(", ")}.`
}

const secondLooks = ({ asked, ledToEdit }: Totals["looks"]): ReadonlyArray<string> =>
  asked === 0 ? [] : [`${Text.count(asked, "second look")} asked for: ${Text.number(ledToEdit)} led to an edit.`]

export const totals = ({ since, turns, looks, findings, leads }: Totals): ReadonlyArray<string> => [
  `${Text.count(turns.judged, "turn")} judged${since === undefined ? "" : ` since ${Text.moment(since).slice(0, 10)}`}, ${Text.number(turns.interrupted)} interrupted.`,
  ...secondLooks(looks),
  outcomes(findings, "missing partner"),
  outcomes(leads, "lead"),
]

export const OUTCOMES_EXPLAINED =
  "Edited, waived and left say what became of the named file by the end of the turn. An edit may have come without the message."
