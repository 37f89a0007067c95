import { describe, expect, it } from "vitest"
import { append, busywork, project } from "./project.ts"

const MODEL = "shop/models.py"
const field = (name) => append(`    ${name}_code = models.CharField(max_length=80, blank=True)`)
const migration = (name) => `operations = [AddField("${name}_code", models.CharField(max_length=80, blank=True))]\n`
const numbered = (index) => `shop/migrations/${1000 + index}_field.py`

/** Fourteen changes of the model, of which those that `pathOf` gives a path for came with a new file. */
const withHistory = (pathOf) => {
  const repo = project()
  for (let index = 0; index < 14; index++) {
    const path = pathOf(index)
    repo.commit(`Store ${index}`, { [MODEL]: field(`old${index}`), ...(path && { [path]: migration(`old${index}`) }) })
    busywork(repo, 4)
  }
  return repo
}

describe.each([
  ["in one folder", numbered, "shop/migrations/"],
  ["in a folder each", (index) => `db/steps/${2024000 + index}_field/up.sql`, "db/steps/"],
  ["with made-up names", (index) => `.changeset/${"abcdefghijklmnop"[index]}-owls-sing.md`, ".changeset/"],
])("where each change came with a new file %s", (_, pathOf, folder) => {
  it("asks for a new one, and points at no old one", () => {
    expect(withHistory(pathOf).judge({ [MODEL]: field("gift") })).toEqual({
      missing: {
        [folder]:
          'a new file was added there in 14 of its last 14 commits, such as 0000065 "Store 13"; this change adds none',
      },
      leads: {},
    })
  })

  it("is content with a new one", () => {
    const said = withHistory(pathOf).judge({ [MODEL]: field("gift"), [pathOf(14)]: migration("gift") })
    expect(said).toEqual({ missing: {}, leads: {} })
  })

  it("is not content with an edit of an old one", () => {
    const { missing } = withHistory(pathOf).judge({ [MODEL]: field("gift"), [pathOf(13)]: append("more()") })
    expect(Object.keys(missing)).toEqual([folder])
  })
})

it("gives only a lead where a new file came with two changes in three", () => {
  const { missing, leads } = withHistory((index) => index % 3 > 0 && numbered(index)).judge({ [MODEL]: field("gift") })
  expect(missing).toEqual({})
  expect(Object.keys(leads)).toEqual(["shop/migrations/"])
})

it("gives only a lead after a change of a test that has always come with one", () => {
  const repo = project()
  const TEST = "tests/test_models.py"
  for (let index = 0; index < 14; index++)
    repo.commit("Store", { [TEST]: field(`old${index}`), [numbered(index)]: "x" })
  expect(repo.advise({ [TEST]: field("gift") })).toMatchObject([{ partner: "shop/migrations/", level: "lead" }])
})

it("points at no old migration for a removed field, though they are rare", () => {
  const repo = withHistory((index) => index % 5 === 0 && numbered(index))
  expect(repo.advise({ [MODEL]: (text) => text.replace(/.*old5_code.*\n/, "") })).toEqual([])
})

it("asks for no new file after a comment, or from a file that lists its own folder", () => {
  expect(withHistory(numbered).advise({ [MODEL]: append("# More to come") })).toEqual([])
  const { missing } = withHistory((index) => `shop/part${index}.py`).judge({ [MODEL]: field("gift") })
  expect(missing).toEqual({})
})
