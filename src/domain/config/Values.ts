/** A config as plain data, whatever its format: reading it, and saying what a change should leave behind. */
import * as Predicate from "effect/Predicate"

export type DataPath = ReadonlyArray<string | number>
export type Table = Readonly<Record<string, unknown>>

export type DataEdit =
  | { readonly op: "set" | "append"; readonly path: DataPath; readonly value: unknown }
  | { readonly op: "remove"; readonly path: DataPath }

export const isTable = (value: unknown): value is Table => Predicate.isObject(value) && !(value instanceof Date)

export const get = (root: unknown, path: DataPath): unknown =>
  path.reduce<unknown>(
    (value, step) => (Array.isArray(value) ? value[Number(step)] : isTable(value) ? value[step] : undefined),
    root,
  )

export const listAt = (root: unknown, path: DataPath): ReadonlyArray<unknown> => {
  const value = get(root, path)
  return Array.isArray(value) ? value : []
}

export const tableAt = (root: unknown, path: DataPath): Table => {
  const value = get(root, path)
  return isTable(value) ? value : {}
}

/** The path as a dotted key, without its list indices. */
export const printKey = (path: DataPath): string =>
  path
    .filter(Predicate.isString)
    .map((name) => (/^[\w-]+$/.test(name) ? name : JSON.stringify(name)))
    .join(".")

/** The data that an edit is meant to produce. */
export const after = (root: unknown, edit: DataEdit, path: DataPath = edit.path): unknown => {
  const [step, ...rest] = path
  if (step === undefined) {
    if (edit.op === "remove") return undefined
    return edit.op === "set" ? edit.value : [...listAt(root, []), edit.value]
  }
  const member = after(get(root, [step]), edit, rest)
  if (Array.isArray(root))
    return member === undefined ? root.toSpliced(Number(step), 1) : root.with(Number(step), member)
  return { ...tableAt(root, []), [step]: member }
}

/** One string for each plain value inside `value`, with its path and its type. */
const leaves = (value: unknown, at: string): ReadonlyArray<string> => {
  if (value === undefined) return []
  if (!Array.isArray(value) && !isTable(value)) return [`${at}=${typeof value}:${String(value)}`]
  return Object.entries(value).flatMap(([name, member]) => leaves(member, `${at}/${JSON.stringify(name)}`))
}

/** Whether two values hold the same data. Empty tables and lists do not count, since TOML creates and drops them implicitly. */
export const isSame = (left: unknown, right: unknown): boolean =>
  leaves(left, "").toSorted().join("\n") === leaves(right, "").toSorted().join("\n")

/** The edits that give these keys of a table their wanted values. A key that is not wanted is removed. */
export const align = (
  root: Table,
  table: DataPath,
  wanted: Table,
  keys = Object.keys(wanted),
): ReadonlyArray<DataEdit> =>
  keys.flatMap((key): ReadonlyArray<DataEdit> => {
    const path = [...table, key]
    const value = wanted[key]
    const current = get(root, path)
    if (value === undefined) return current === undefined ? [] : [{ op: "remove", path }]
    if (current !== undefined && isSame(current, value)) return []
    // A host may have rewritten an inline table under a header of its own.
    return isTable(current) && isTable(value) ? align(root, path, value) : [{ op: "set", path, value }]
  })
