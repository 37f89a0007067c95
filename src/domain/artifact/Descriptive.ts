/** The descriptive parts of `generated`: the file index and the frameworks. They never affect a decision. */
import * as Predicate from "effect/Predicate"
import * as Fields from "../json/Fields.ts"
import type { Problem } from "../json/Problem.ts"
import type { Workspace } from "./Workspace.ts"

export const readIndex = (raw: unknown, problems: Array<Problem>): ReadonlySet<string> => {
  const at = ["generated", "fileIndex"]
  const keys = Array.isArray(raw)
    ? raw.map((entry, index) =>
        Fields.storedKey(Predicate.isObject(entry) ? entry.path : entry, [...at, index], problems),
      )
    : Object.keys(Fields.object(raw, at, problems) ?? {}).map((name) => Fields.storedKey(name, [...at, name], problems))
  return new Set(keys.filter(Predicate.isNotUndefined))
}

const isScalar = (value: unknown): value is string | number | boolean =>
  Predicate.isString(value) || Predicate.isNumber(value) || Predicate.isBoolean(value)

export const readFrameworks = (raw: unknown): ReturnType<Workspace["frameworks"]> => {
  const named: ReadonlyArray<readonly [unknown, unknown]> = Array.isArray(raw)
    ? raw.filter(Predicate.isObject).map((entry) => [entry.name ?? entry.framework, entry.version ?? true])
    : Object.entries(Predicate.isObject(raw) ? raw : {})
  const usable = named.flatMap(([name, version]) =>
    Predicate.isString(name) && isScalar(version) ? [[name, version] as const] : [],
  )
  return usable.length === 0 ? null : Object.fromEntries(usable)
}
