/** TOML text to data, and one value to text. */
import * as Predicate from "effect/Predicate"
import * as Result from "effect/Result"
import { parse as parseToml, TomlError } from "smol-toml"
import { isTable, printKey, type Table } from "./Values.ts"

export const parse = (text: string): Result.Result<Table, string> =>
  Result.try({
    try: () => parseToml(text, { integersAsBigInt: "asNeeded" }),
    catch: (cause) =>
      cause instanceof TomlError
        ? `it is not valid TOML at line ${cause.line}, column ${cause.column} (${cause.message.split("\n")[0]?.replace(/^Invalid TOML document: /, "")})`
        : "it is not valid TOML",
  })

const printString = (text: string): string =>
  text.includes('"') && !/'''|'$|[^ -~]/.test(text)
    ? `'''${text}'''`
    : JSON.stringify(text).replaceAll("\x7f", "\\u007f")

export const printValue = (value: unknown): string => {
  if (Predicate.isString(value)) return printString(value)
  if (Array.isArray(value)) return `[${value.map(printValue).join(", ")}]`
  if (!isTable(value)) return String(value)
  return `{ ${Object.entries(value)
    .map(([name, member]) => `${printKey([name])} = ${printValue(member)}`)
    .join(", ")} }`
}
