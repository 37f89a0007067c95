import { expect, it } from "vitest"
import { fragilityOf } from "../../src/domain/artifact/Workspace.ts"
import { reasonOf } from "../../src/domain/report/Lists.ts"

const mined = { origin: "mined", reason: "3 fixes in its last 9 commits", evidence: [{ claim: "1a2b3c4" }] }
const recordedAs = (reason) => reason && { origin: "recorded", reason, evidence: [] }

const shown = (byPerson, byHistory) =>
  reasonOf(
    fragilityOf(
      { recorded: { fragility: () => byPerson }, mined: { fragile: () => new Map([["a", byHistory]]) } },
      "a",
    ),
  )

it("says that routine commits are left out of mined counts, and of nothing that a person wrote", () => {
  expect(shown(undefined, mined)).toBe("3 fixes in its last 9 commits, routine ones aside")
  expect(shown(recordedAs("rounds; badly"), undefined)).toBe("rounds; badly")
  expect(shown(recordedAs("rounds; badly"), mined)).toBe(
    "3 fixes in its last 9 commits, routine ones aside; also recorded: rounds; badly",
  )
})
