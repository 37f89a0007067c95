import * as Result from "effect/Result"
import { expect, it } from "vitest"
import * as Abridged from "../../src/domain/artifact/Abridged.ts"
import * as JsonText from "../../src/domain/artifact/JsonText.ts"
import * as Normalize from "../../src/domain/artifact/Normalize.ts"
import { ARTIFACT, RULES } from "../support/fixtures.ts"
import { forSeeds } from "../support/random.ts"

const EVIDENCE = { fragility: 0.5, evidence: [{ claim: 'Revert "a {b} // c"', command: "git log" }] }
const indexOf = (files) =>
  Object.fromEntries(
    Array.from({ length: files }, (_, index) => [
      `src/${index}/é "${index}".ts`,
      index % 7 === 3 ? EVIDENCE : index % 2 ? {} : { fragility: 0.25, humanModificationCount: index },
    ]),
  )
const textOf = (fileIndex, { indent = 2, before = {} } = {}) =>
  JSON.stringify({ padding: "-".repeat(50_000), ...before, manual: RULES, generated: { fileIndex } }, null, indent)
const withEvidence = (index) => Object.entries(index).filter(([, entry]) => entry?.evidence)

it.each([0, 2, "\t"])(
  "cuts the entries that hold only numbers, and gives them back when asked (indent %j)",
  (indent) => {
    const index = indexOf(3_000)
    const text = textOf(index, { indent }).replaceAll("\n", "\r\n")
    const { root } = Abridged.read(text)
    expect(withEvidence(root.generated.fileIndex)).toEqual(withEvidence(index))
    expect(Object.keys(root.generated.fileIndex).length).toBeLessThan(500)
    const workspace = Result.getOrThrow(Normalize.parse(ARTIFACT, text))
    expect([...workspace.index()]).toEqual(Object.keys(index))
    expect(workspace.problems()).toEqual([])
  },
)

it("leaves alone a fileIndex that is not the artifact's own", () => {
  expect(Abridged.read(textOf(indexOf(9), { before: { notes: { fileIndex: indexOf(9) } } }))).toBeUndefined()
  expect(Abridged.read(`/* "fileIndex": {"a": {}, */${textOf(indexOf(9))}`)).toBeUndefined()
})

it("fuzz: a damaged index is accepted only if the whole text is, and means the same", () => {
  const clean = textOf(indexOf(20))
  const start = clean.indexOf('"fileIndex"')
  const seen = new Set()
  forSeeds(2_000, ({ pick, below }) => {
    const at = start + below(clean.length - start)
    const junk = pick(["", '"', "/*", "//", "\\", "\n", "\0", "{", "}", "[", "]", ",", "0", ".", "\n=======\n"])
    const text = clean.slice(0, at) + junk + clean.slice(at + below(3))
    const abridged = Abridged.read(text)
    seen.add(abridged === undefined)
    if (abridged === undefined) return
    const whole = Result.getOrThrow(JsonText.toValue(text))
    expect(abridged.root.manual).toEqual(whole.manual)
    expect(withEvidence(abridged.root.generated.fileIndex)).toEqual(withEvidence(whole.generated.fileIndex))
  })
  expect(seen.size).toBe(2)
})
