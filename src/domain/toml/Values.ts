/** TOML as plain data: reading it, writing one value, and saying what a change should leave behind. */
import * as Predicate from "effect/Predicate"
import * as Result from "effect/Result"
import { parse as parseToml, TomlError } from "smol-toml"

export type TomlPath = ReadonlyArray<string | number>
export type Table = Readonly<Record<string, unknown>>

export type Change =
  | { readonly op: "set" | "append"; readonly path: TomlPath; readonly value: unknown }
  | { readonly op: "remove"; readonly path: TomlPath }

export const isTable = (value: unknown): value is Table => Predicate.isObject(value) && !(value instanceof Date)

export const parse = (text: string): Result.Result<Table, string> =>
  Result.try({
    try: () => parseToml(text.replace(/^\uFEFF/, ""), { integersAsBigInt: "asNeeded" }),
    catch: (cause) =>
      cause instanceof TomlError
        ? `it is not valid TOML at line ${cause.line}, column ${cause.column} (${cause.message.split("\n")[0]?.replace(/^Invalid TOML document: /, "")})`
        : "it is not valid TOML",
  })

export const get = (root: unknown, path: TomlPath): unknown =>
  path.reduce<unknown>(
    (value, step) => (Array.isArray(value) ? value[Number(step)] : isTable(value) ? value[step] : undefined),
    root,
  )

export const listAt = (root: unknown, path: TomlPath): ReadonlyArray<unknown> => {
  const value = get(root, path)
  return Array.isArray(value) ? value : []
}

const printString = (text: string): string =>
  text.includes('"') && !/'''|'$|[^ -~]/.test(text)
    ? `'''${text}'''`
    : JSON.stringify(text).replaceAll("\x7f", "\\u007f")

export const printKey = (path: TomlPath): string =>
  path
    .filter(Predicate.isString)
    .map((name) => (/^[\w-]+$/.test(name) ? name : JSON.stringify(name)))
    .join(".")

export const printValue = (value: unknown): string => {
  if (Predicate.isString(value)) return printString(value)
  if (Array.isArray(value)) return `[${value.map(printValue).join(", ")}]`
  if (!isTable(value)) return String(value)
  return `{ ${Object.entries(value)
    .map(([name, member]) => `${printKey([name])} = ${printValue(member)}`)
    .join(", ")} }`
}

/** The data that a change is meant to produce. */
export const after = (root: unknown, change: Change, path: TomlPath = change.path): unknown => {
  const [step, ...rest] = path
  if (step === undefined) {
    if (change.op === "remove") return undefined
    return change.op === "set" ? change.value : [...listAt(root, []), change.value]
  }
  const member = after(get(root, [step]), change, rest)
  if (Array.isArray(root))
    return member === undefined ? root.toSpliced(Number(step), 1) : root.with(Number(step), member)
  return { ...(isTable(root) ? root : {}), [step]: member }
}

const leaves = (value: unknown, at: string): ReadonlyArray<string> => {
  if (value === undefined) return []
  if (!Array.isArray(value) && !isTable(value)) return [`${at}=${typeof value}:${String(value)}`]
  return Object.entries(value).flatMap(([name, member]) => leaves(member, `${at}/${JSON.stringify(name)}`))
}

/** Empty tables do not count, since TOML creates and drops them implicitly. */
export const isSame = (left: unknown, right: unknown): boolean =>
  leaves(left, "").toSorted().join("\n") === leaves(right, "").toSorted().join("\n")
