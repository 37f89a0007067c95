import * as Result from "effect/Result"
import { expect, it } from "vitest"
import * as Amend from "../../src/domain/artifact/Amend.ts"
import * as JsonText from "../../src/domain/json/JsonText.ts"
import { PRETTIER } from "../../src/domain/json/Layout.ts"
import { FIRST_SECTIONS, NAMES_IN_MANUAL } from "../../src/domain/rules/Recorded.ts"

const amended = (text, amendment) => Result.getOrThrow(amendment(PRETTIER)(text))
const within = (...lines) => `{\n  "manual": {\n${lines.map((line) => `    ${line}\n`).join("")}  }\n}\n`

it("writes a list on one line if it fits, and spreads one that has outgrown its line", () => {
  const long = `src/${"x".repeat(50)}.ts`
  expect(amended(within('"coChangePatterns": [{ "files": ["a", "b"] }]'), Amend.pairs("a", [long]))).toBe(
    within(
      '"coChangePatterns": [',
      '  { "files": ["a", "b"] },',
      "  {",
      '    "files": [',
      '      "a",',
      `      "${long}"`,
      "    ]",
      "  }",
      "]",
    ),
  )
})

it("keeps a comment in a one-line list that it adds to", () =>
  expect(amended(within('"coChangePatterns": [/* none yet */]'), Amend.pairs("a", ["b"]))).toContain("/* none yet */"))

it("no new name under manual reads to the first release as a misspelt section", () =>
  expect(NAMES_IN_MANUAL.filter((name) => /^(fragil|co[-_ ]?change|waive|exclude)/i.test(name))).toEqual(
    FIRST_SECTIONS,
  ))

it("long white space changes neither a lenient text's value nor the place of its error", () => {
  const space = " ".repeat(100)
  const text = `{${space}"a": "${space}", /*${space}*/ //${space}\n${"\n".repeat(100)}"b": 1,${space}`
  expect(JsonText.toValue(`${text}}`)).toEqual(Result.succeed({ a: space, b: 1 }))
  expect(JsonText.toValue(`${text}?`)).toEqual(Result.fail('line 102, column 108: found unexpected "?"'))
})
