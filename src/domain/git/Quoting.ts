/** Reads file names as git prints them. */

const ESCAPES: Readonly<Record<string, string>> = { a: "\x07", b: "\b", f: "\f", n: "\n", r: "\r", t: "\t", v: "\v" }

/** Undoes the C-style quoting that git gives unusual names. Any other name is returned as it is. */
export const unquote = (name: string): string => {
  if (name.length < 2 || !name.startsWith('"') || !name.endsWith('"')) return name
  return name.slice(1, -1).replace(/(?:\\[0-3][0-7]{2})+|\\(.)/gs, (run, letter: string | undefined) => {
    if (letter !== undefined) return ESCAPES[letter] ?? letter
    const bytes = run.split("\\").slice(1)
    return new TextDecoder("utf-8", { ignoreBOM: true }).decode(
      Uint8Array.from(bytes, (octal) => Number.parseInt(octal, 8)),
    )
  })
}
