/** Reads a date as a person may type it. One with no zone is in UTC, so that it means the same on every machine. */
import * as Result from "effect/Result"

const MONTHS = "january february march april may june july august september october november december".split(" ")

const TIME = String.raw`(?:(?:T|,? +)(?<time>\d\d?:\d\d(?::\d\d(?:\.\d+)?)?) *(?<zone>Z|UTC|GMT|[+-]\d\d(?::?\d\d)?)?)?`

const FORMS = [
  String.raw`(?<year>\d{4})[-/.](?<month>\d\d?)[-/.](?<day>\d\d?)`,
  String.raw`(?<day>\d\d?)(?:st|nd|rd|th)?\.?[ -](?<month>[a-z]{3,9})\.?,?[ -](?<year>\d{4})`,
  String.raw`(?<month>[a-z]{3,9})\.? (?<day>\d\d?)(?:st|nd|rd|th)?,? (?<year>\d{4})`,
  String.raw`(?<first>\d\d?)[-/.](?<second>\d\d?)[-/.](?<year>\d{4})`,
]

const monthOf = (typed: string): number =>
  /^\d/.test(typed) ? Number(typed) : MONTHS.findIndex((name) => name.startsWith(typed.toLowerCase())) + 1

const twoDigits = (value: number): string => String(value).padStart(2, "0")

const zoneOf = (typed = "Z"): string =>
  /^[+-]/.test(typed) ? `${typed.slice(0, 3)}:${typed.slice(3).slice(-2) || "00"}` : "Z"

/** The date in ISO 8601, or what is wrong with it. */
export const read = (typed: string): Result.Result<string, string> => {
  const parts = FORMS.map((form) => new RegExp(`^${form}${TIME}$`, "i").exec(typed.trim())?.groups).find(Boolean)
  if (parts === undefined) return Result.fail("it is not a date with a four-digit year")
  const first = Number(parts.first)
  const second = Number(parts.second)
  if (first !== second && first <= 12 && second <= 12)
    return Result.fail("it is ambiguous, since either the day or the month may come first")
  const month = parts.month === undefined ? Math.min(first, second) : monthOf(parts.month)
  const day = parts.day === undefined ? Math.max(first, second) : Number(parts.day)
  const date = `${parts.year}-${twoDigits(month)}-${twoDigits(day)}`
  const iso = parts.time === undefined ? date : `${date}T${parts.time.replace(/^\d:/, "0$&")}${zoneOf(parts.zone)}`
  const exists = new Date(date).getUTCDate() === day && !Number.isNaN(Date.parse(iso))
  return exists ? Result.succeed(iso) : Result.fail("there is no such day or time")
}
