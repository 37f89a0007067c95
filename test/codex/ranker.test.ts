import { expect, it } from "vitest"
import { replay } from "../../scripts/support/Histories.ts"
import { emptyRepo } from "../support/fixtures.ts"
import { patch, wired } from "./harness.ts"

const codes = Array.from({ length: 41 }, (_, index) => `ERR_KIND${index}`)
const adding = (line) => patch(`*** Begin Patch\n*** Update File: src/errors.js\n@@\n+${line}\n*** End Patch`)

it("a comment is told nothing, and a new error code is told of its docs and why", async () => {
  const repo = emptyRepo()
  replay(repo, { base: ["a.c"], steps: Array.from({ length: 60 }, () => ({ changes: [["M", "a.c"]] })) })
  repo.commit("errors", {
    "src/errors.js": codes.map((code) => `export const ${code} = "${code}"\n`).join(""),
    "docs/errors.md": codes.map((code) => `- ${code}\n`).join(""),
  })
  repo.wjson(["mine"])
  const { codex } = await wired({ repo })

  const comment = await codex.exec([adding("// Keep these sorted.")])
  expect(repo.read("src/errors.js")).toContain("sorted")
  expect([comment.continuations, /docs\/errors|LEAD|ADVISORY/.test(comment.heard[0])]).toEqual([[], false])

  const why = "docs/errors.md lists 41 of the 42 ERR_ names here, but not ERR_WALNUT (line 43)"
  const { heard, continuations } = await codex.exec([adding('export const ERR_WALNUT = "ERR_WALNUT"')])
  expect([heard[0], ...continuations]).toEqual([expect.stringContaining(why), expect.stringContaining(why)])
})
