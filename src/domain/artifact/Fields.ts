/** Readers for the plain values that every section of an artifact is made of. */
import * as Predicate from "effect/Predicate"
import * as Schema from "effect/Schema"
import * as Key from "../Key.ts"
import * as Text from "../Text.ts"
import { error, type FieldReader, field, warning } from "./Problem.ts"

export type Members = Readonly<Record<string, unknown>>

export const text: FieldReader<string> = field(Schema.String, "a string")
export const number: FieldReader<number> = field(Schema.Finite, "a number")
export const flag: FieldReader<boolean> = field(Schema.Boolean, "true or false")

// Neither looks inside: members are decoded one by one, and only when needed.
export const list: FieldReader<ReadonlyArray<unknown>> = field(
  Schema.declare((raw): raw is ReadonlyArray<unknown> => Array.isArray(raw)),
  "a list",
)
export const object: FieldReader<Members> = field(
  Schema.declare((raw): raw is Members => Predicate.isObject(raw)),
  "an object",
)

/** A key as a producer stored it: never repaired. */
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

/** A key as a person typed it. */
export const typedKey: FieldReader<Key.Key> = (raw, at, problems) => {
  if (!Predicate.isString(raw)) return storedKey(raw, at, problems)
  const key = storedKey(Key.asMeant(raw), at, problems)
  if (key !== undefined && key !== raw) {
    const message = `${Text.quote(raw)} is read as ${Text.quote(key)}`
    problems.push(warning(at, message, "Write it that way: other readers will not match it."))
  }
  return key
}
