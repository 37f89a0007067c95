import { expect, it } from "vitest"
import * as Retention from "../../src/domain/Retention.ts"

const NOW = 100
const FILES = [
  { path: "a.old", size: 1, modified: 10 },
  { path: "a.new", size: 5, modified: 90 },
  { path: "b.old", size: 1, modified: 20 },
  { path: "a.mid", size: 5, modified: 50 },
]
const kindOf = (path) => path[0]

it.each([
  ["no limit", {}, []],
  ["a count", { mostFiles: 2 }, ["b.old", "a.old"]],
  ["a count of each kind", { mostFiles: 1, kindOf }, ["a.mid", "a.old"]],
  ["an age", { mostIdleMillis: 80 }, ["a.old"]],
  ["a size, which spares no older file that would fit", { mostBytes: 7 }, ["a.mid", "b.old", "a.old"]],
  [
    "a size, towards which a file that goes anyway adds nothing",
    { mostFiles: 1, kindOf, mostBytes: 6 },
    ["a.mid", "a.old"],
  ],
])("deletes the oldest files under %s", (_, limits, doomed) =>
  expect(Retention.surplus(FILES, limits, NOW).map(({ path }) => path)).toEqual(doomed),
)
