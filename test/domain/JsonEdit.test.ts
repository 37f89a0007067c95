import * as Result from "effect/Result"
import { parseTree } from "jsonc-parser"
import { expect, it } from "vitest"
import * as JsonEdit from "../../src/domain/json/JsonEdit.ts"
import * as JsonText from "../../src/domain/json/JsonText.ts"
import * as JsonTree from "../../src/domain/json/JsonTree.ts"
import { forSeeds } from "../support/random.ts"

it.each([
  ['{\n\t"list": [\n\t\t1 // one\n\t]\n}', '{\n\t"list": [\n\t\t1, // one\n\t\t2\n\t]\n}'],
  ['{\r\n  "list": [\r\n    1,\r\n  ],\r\n}', '{\r\n  "list": [\r\n    1,\r\n    2,\r\n  ],\r\n}'],
  ['\uFEFF{ "list": [1 /* a, b */] }', '\uFEFF{ "list": [1, /* a, b */ 2] }'],
  ['{\n  "list": []\n}', '{\n  "list": [2]\n}'],
  ['{"list":[0],"list":[1]}', '{"list":[0],"list":[1, 2]}'],
])("appends in the file's own style: %#", (before, after) =>
  expect(Result.getOrThrow(JsonEdit.appendTo(["list"], 2)(before))).toBe(after),
)

it("fuzz: an append adds the value and deletes no character", () => {
  forSeeds(1000, ({ pick, some, chance }) => {
    const gap = () => pick(["", " ", "\n  ", "\r\n", " /* ], */ ", " // },\n"])
    const join = (members) =>
      members.map((member) => gap() + member + gap()).join(",") + (members.length > 0 && chance(30) ? "," : "") + gap()
    const items = some(3, (index) => index)
    const hasList = chance(70)
    const text = `{${join(['"other": 1', ...(hasList ? [`"manual": {${join([`"list": [${join(items)}]`])}}`] : [])])}}`
    const edited = Result.getOrThrow(JsonEdit.appendTo(["manual", "list"], { a: [1] })(text))
    expect(JSON.stringify(Result.getOrThrow(JsonText.toValue(edited)))).toBe(
      JSON.stringify({ other: 1, manual: { list: [...(hasList ? items : []), { a: [1] }] } }),
    )
    const kept = [...text.replace(/\s/g, "")].reduce(
      (at, character) => (at < 0 ? at : edited.indexOf(character, at) + 1 || -1),
      0,
    )
    expect(kept).toBeGreaterThan(0)
  })
})

it("fuzz: a section's tree has that section whole, and the places of the other sections' members", () => {
  const outline = ({ type, offset, length, value, children }) => [type, offset, length, value, children?.map(outline)]
  forSeeds(300, ({ pick, some, chance }) => {
    const gap = () => pick(["", " ", "\r\n\t", " /* ], */ ", ' // "},\n'])
    const join = (members) =>
      members.map((member) => gap() + member + gap()).join(",") + (members.length > 0 && chance(30) ? "," : "") + gap()
    const value = (depth) => {
      if (depth === 0 || chance(25)) return pick(["-1.5e3", "true", "null", '""', '"a\\"]/*"'])
      return chance(50)
        ? `[${join(some(3, () => value(depth - 1)))}]`
        : `{${join(some(3, () => `${pick(['"a"', '"}:"'])}${gap()}:${gap()}${value(depth - 1)}`))}}`
    }
    const text = `${gap()}{${join([`"other": ${value(5)}`, `"kept": ${value(5)}`])}}${gap()}`
    const [other, kept] = JsonTree.membersOf(JsonTree.parseSection(text, "kept")).map(([, node]) => node)
    const whole = new Map(JsonTree.membersOf(parseTree(text, [], { allowTrailingComma: true })))
    const places = (node) => [node, ...(node.children ?? [])].map(({ offset, length }) => [offset, length])
    expect(outline(kept)).toEqual(outline(whole.get("kept")))
    expect(places(other)).toEqual(places(whole.get("other")))
  })
})
