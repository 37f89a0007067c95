import { describe, expect, it } from "vitest"
import * as Reflog from "../../src/domain/git/Reflog.ts"
import { changedLines, isAgents } from "../../src/domain/turn/Attribution.ts"
import * as Work from "../../src/domain/turn/Work.ts"

const patch = (lines, more = {}) => ({ lines: changedLines([{ lines }]), ...more })

describe("a difference is the agent's", () => {
  it.each([
    ["when nobody else edited the file", {}, []],
    ["when it adds a line beside the user's", patch(["+user", "+agent"]), [patch(["+user"])]],
    ["when it removes a line that nobody else did", patch(["+user", "-old"]), [patch(["+user"])]],
    ["when it removes a line that someone else added", patch(["-x"]), [patch(["+x"])]],
    [
      "after a clean merge",
      patch(["+theirs", "+agent"], { before: "1" }),
      [patch(["+theirs"], { before: "0", wasTakenIn: true })],
    ],
    [
      "when it rewrites a commit that was replayed in place",
      patch(["-old", "+agent"], { before: "0" }),
      [patch(["-old", "+user"], { before: "0", wasTakenIn: true })],
    ],
  ])("%s", (_, difference, foreign) => expect(isAgents(difference, foreign)).toBe(true))
})

describe("a difference is not the agent's", () => {
  it.each([
    ["when it joins two edits of the user's", patch(["-a", "+b", " c", "+d"]), [patch(["-a", "+b"]), patch(["+d"])]],
    ["when a diff aligns the user's edit another way", patch(["-}", "+new", "+}"]), [patch([" }", "+new"])]],
    ["when the file is as someone else left it", patch(["+x"], { after: "7" }), [patch(["+y"], { after: "7" })]],
    ["when it is binary, and someone else edited it", {}, [patch(["+x"])]],
    ["when what the user did is unknown", patch(["+x"]), [{}]],
    [
      "when it resolves a conflict",
      patch(["-ours", "+both"], { before: "1" }),
      [patch(["-old", "+theirs"], { before: "0", wasTakenIn: true })],
    ],
  ])("%s", (_, difference, foreign) => expect(isAgents(difference, foreign)).toBe(false))
})

it.each([
  ["no commit", "h", {}, [{ base: "h" }]],
  ["a run of commits", "2", { 2: ["1"], 1: ["h"] }, [{ base: "h" }]],
  ["the first commit", "1", { 1: [] }, [{}]],
  ["a merge of its own branch", "m", { m: ["h", "1"], 1: ["h"] }, [{ base: "h" }]],
  ["a branch that it left", "h", { 2: ["1"], 1: ["g"] }, [{ base: "h" }, { base: "g", tip: "2" }]],
])("finds the lines of work after %s", (_, head, graph, lines) =>
  expect(
    Work.linesOf(
      head,
      Object.entries(graph).map(([id, parents]) => ({ id, parents })),
    ),
  ).toEqual(lines),
)

it.each([
  ["commit (amend): x", true],
  ["am: x", true],
  ["pull --rebase origin main (pick): x", true],
  ["merge side: Merge made by the 'ort' strategy.", true],
  ["pull: Fast-forward", false],
  ["cherry-pick: fast-forward", false],
  ["rebase (start): checkout main", false],
  ["checkout: moving from commit to main", false],
  ["reset: moving to HEAD", false],
])("reads from %j whether a commit was made here", (action, isMade) =>
  expect(Reflog.madeItsCommit({ action })).toBe(isMade),
)
