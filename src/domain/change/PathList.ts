/** Parses a list of paths as git prints it or a person saves it. */
import { unquote } from "../git/Quoting.ts"

const STATUS = /^([ADMTUXB]|[RCM]\d{1,3})$/

/**
 * Returns the paths in the fields of `--name-status` output, or undefined if the fields are not of that form. The
 * source of a copy is left out, since it did not change.
 */
const withoutStatuses = (fields: ReadonlyArray<string>): ReadonlyArray<string> | undefined => {
  const names: Array<string> = []
  for (let at = 0; at < fields.length; ) {
    const status = fields[at] ?? ""
    const end = at + (/^[RC]/.test(status) ? 3 : 2)
    if (!STATUS.test(status) || end > fields.length) return undefined
    names.push(...fields.slice(status.startsWith("C") ? at + 2 : at + 1, end))
    at = end
  }
  return names
}

export const parse = (text: string): ReadonlyArray<string> => {
  if (text.includes("\0")) {
    const fields = text
      .replace(/\0\r?\n$/, "")
      .split("\0")
      .filter(Boolean)
    return withoutStatuses(fields) ?? fields
  }
  // Git quotes a name that has a backslash, so a bare one is a Windows separator.
  const read = (name: string): string => (name.startsWith('"') ? unquote(name) : name.replaceAll("\\", "/"))
  const lines = text.split(/[\r\n]+/).map((line) => line.trim())
  return lines.filter(Boolean).flatMap((line) => (withoutStatuses(line.split("\t")) ?? [line]).map(read))
}
