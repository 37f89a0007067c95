/** Readers for the plain values that every section of an artifact is made of. */
import * as Predicate from "effect/Predicate"
import * as Result from "effect/Result"
import * as Schema from "effect/Schema"
import * as Key from "../Key.ts"
import * as Text from "../Text.ts"
import * as Dates from "./Dates.ts"
import { error, type FieldReader, field, warning } from "./Problem.ts"

export type Members = Readonly<Record<string, unknown>>

export const text: FieldReader<string> = field(Schema.String, "a string")

/** A string, where a blank one counts as absent. */
export const words: FieldReader<string> = (raw, at, problems) => {
  const read = text(raw, at, problems)
  return read === undefined || Text.isBlank(read) ? undefined : read
}

/** A reader that also accepts the value in quotes, such as "0.9" or "true". */
const quotable = <A>(
  schema: Schema.Codec<A>,
  expected: string,
  unquote: (typed: string) => unknown,
): FieldReader<A> => {
  const read = field(schema, expected)
  return (raw, at, problems) => read(Predicate.isString(raw) ? (unquote(raw.trim()) ?? raw) : raw, at, problems)
}

export const number: FieldReader<number> = quotable(
  Schema.Finite,
  "a number, with a point before any decimals",
  (typed) => (/^[+-]?[\d.]+(e[+-]?\d+)?$/i.test(typed) ? Number(typed) : undefined),
)

export const flag: FieldReader<boolean> = quotable(Schema.Boolean, "true or false", (typed) =>
  /^(true|false)$/i.test(typed) ? typed.toLowerCase() === "true" : undefined,
)

/** A date, given back in ISO 8601. */
export const date: FieldReader<string> = (raw, at, problems) => {
  if (raw === undefined || raw === null) return undefined
  const typed = Predicate.isString(raw) ? raw : JSON.stringify(raw)
  const read = Dates.read(typed)
  if (Result.isSuccess(read)) return read.success
  problems.push(
    error(at, `${Text.quote(typed, 40)} is ignored: ${read.failure}`, 'Write the year first, such as "2030-01-31".'),
  )
  return undefined
}

// These two check only the container. Its members are decoded one by one, when they are needed.
export const list: FieldReader<ReadonlyArray<unknown>> = field(
  Schema.declare((raw): raw is ReadonlyArray<unknown> => Array.isArray(raw)),
  "a list",
)
export const object: FieldReader<Members> = field(
  Schema.declare((raw): raw is Members => Predicate.isObject(raw)),
  "an object",
)

/** A key that a program wrote. A malformed one is reported, and never repaired. */
export const storedKey: FieldReader<Key.Key> = (raw, at, problems) => {
  if (!Predicate.isString(raw)) {
    problems.push(error(at, "is ignored: it names no file", 'Give a path, such as "src/a.ts".'))
    return undefined
  }
  if (Key.isKey(raw)) return raw
  const message = `${Text.quote(raw)} matches nothing: it ${Key.flawOf(raw)}`
  problems.push(error(at, message, 'Name one file, relative to the folder that holds .agents, such as "src/a.ts".'))
  return undefined
}

/** A key that a person typed. A leading `./` and backslashes are read as meant, with a warning. */
export const typedKey: FieldReader<Key.Key> = (raw, at, problems) => {
  if (!Predicate.isString(raw)) return storedKey(raw, at, problems)
  const key = storedKey(Key.asMeant(raw), at, problems)
  if (key !== undefined && key !== raw) {
    const message = `${Text.quote(raw)} is read as ${Text.quote(key)}`
    problems.push(warning(at, message, "Write it that way: other readers will not match it."))
  }
  return key
}
