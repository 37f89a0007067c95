import { expect, it } from "vitest"
import * as Hash from "../../src/domain/Hash.ts"
import { pathFromHead } from "../../src/domain/mining/Anchor.ts"

const IDS = Array.from({ length: 2_200 }, (_, index) => Hash.toName(`${index}`))

/** What `git rev-list --parents` prints for a straight line of commits, cut at 1,000. */
const revList = (head) =>
  Array.from({ length: Math.min(head, 1_000) }, (_, back) => `${IDS[head - back]} ${IDS[head - back - 1]}\n`).join("")

it("mines a short history at HEAD, and an empty one nowhere", () => {
  expect([pathFromHead(revList(999)), pathFromHead("")]).toEqual([[IDS[999]], []])
})

it("stays near HEAD in a long history, and seldom moves", () => {
  const paths = Array.from({ length: 160 }, (_, index) => pathFromHead(revList(2_000 + index)))
  expect(Math.max(...paths.map(({ length }) => length))).toBeLessThanOrEqual(32)
  expect(new Set(paths.map((path) => path.at(-1))).size).toSatisfy((anchors) => anchors >= 5 && anchors <= 20)
})
