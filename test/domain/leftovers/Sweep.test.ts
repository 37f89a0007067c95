import { expect, it } from "vitest"
import * as Sweep from "../../../src/domain/leftovers/Sweep.ts"

/** The indexes of the lines that a search for this phrase is shown, by file. */
const shown = (phrase, files) => {
  const seen = {}
  const see = (file, hits) => Object.assign(seen, { [file.name]: hits })
  const sweep = Sweep.make([{ phrases: [phrase], see, sightings: () => [] }])
  for (const [name, bytes] of Object.entries(files)) sweep.read(name, bytes)
  return seen
}

it("shows a search only the files that have its whole phrase", () => {
  const files = {
    whole: Buffer.from("first\nconst timeoutMillis = 30\n"),
    part: Buffer.from("const timeoutMillis = 45\n"),
    binary: Buffer.from("\0const timeoutMillis = 30\n"),
  }
  expect(shown("const timeoutMillis = 30", files)).toEqual({ whole: [1] })
})

it.each(["utf8", "latin1"])("finds a phrase with an accent that was read from a file in %s", (encoding) => {
  const bytes = Buffer.from('const greetingText = "café"', encoding)
  expect(shown(bytes.toString(), { same: bytes })).toEqual({ same: [0] })
})
