import { expect, it } from "vitest"
import * as WordFinder from "../../../src/domain/leftovers/text/WordFinder.ts"
import { forSeeds } from "../../support/random.ts"

const PIECES = ["a", "b", "n", "_", "1", "20", "name", "oldName", "a_very_long_name_of_more_than_32_letters"]
const GAPS = [".", ".", " ", "\\", "\n", "-", "é"]

/** Every word of a text with its line, by the definition, written as patterns. */
const wordsIn = (text) =>
  text
    .split("\n")
    .flatMap((line, index) =>
      [/\w+/g, /\d+(?:\.\d+)+/g, /(?<=\\\w)\w+/g].flatMap((pattern) =>
        (line.match(pattern) ?? []).map((word) => ({ word, index })),
      ),
    )

const distinct = (hits) => new Set(hits.map(({ word, index }) => `${word} on line ${index}`))

it("finds each wanted word on its line, and nothing else", () => {
  forSeeds(1_000, ({ some, pick, chance }) => {
    const textOf = () => some(40, () => pick(chance(55) ? PIECES : GAPS)).join("")
    const text = textOf()
    const wanted = wordsIn(`${text}\n${textOf()}`).flatMap(({ word }) => (chance(20) ? word : []))
    const bytes = Buffer.from(text)
    const lineAt = (offset) => bytes.toString("latin1", 0, offset).split("\n").length - 1
    const found = WordFinder.make(wanted)(bytes).map(({ word, offset }) => ({ word, index: lineAt(offset) }))
    expect(distinct(found)).toEqual(distinct(wordsIn(text).filter(({ word }) => wanted.includes(word))))
  })
})
