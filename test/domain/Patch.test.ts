import { describe, expect, it } from "vitest"
import * as PathList from "../../src/domain/change/PathList.ts"
import * as UnifiedDiff from "../../src/domain/change/UnifiedDiff.ts"
import * as ApplyPatch from "../../src/hosts/ApplyPatch.ts"
import { changedBy } from "../support/patches.ts"

const envelope = (...lines) => ["*** Begin Patch", ...lines, "*** End Patch"].join("\n")

describe("Codex's patch format", () => {
  it.each([
    [
      "each kind of section",
      envelope("*** Add File: a", "+x", "*** Delete File: b", "*** Update File: c", "-x", "+y"),
      ["a", "b", "c"],
    ],
    ["both ends of a move", envelope("*** Update File: a", "*** Move to: b", " same"), ["b", "a"]],
    ["no file whose hunks change nothing", envelope("*** Update File: a", "@@", " same", "@@", "-x", "+x"), []],
    ["a line moved between hunks", envelope("*** Update File: a", "@@", "-x", "@@ later", "+x"), ["a"]],
    ["an indented header after an add", envelope("*** Add File: a", "+x", "  *** Delete File: b"), ["a", "b"]],
    [
      "no indented header inside an update",
      envelope("*** Update File: a", "+x", " *** Update File: b", " *** Move to: c", "+y"),
      ["a"],
    ],
    [
      "no header in content",
      envelope("*** Add File: a", "+++ b/b", "+*** Add File: c", "+x\u2028*** Add File: d"),
      ["a"],
    ],
    ["a second leading space, but no trailing one", envelope("*** Add File:  a b  ", "+x"), [" a b"]],
    [
      "CRLF and blank space around it",
      `\n ${envelope("*** Environment ID: local", "*** Delete File: a").replaceAll("\n", "\r\n")} \n`,
      ["a"],
    ],
    ["a path without its tabs", envelope("*** Delete File: a\tb"), ["ab"]],
    ["a heredoc wrapper", `<<'EOF'\n${envelope("*** Delete File: a")}\nEOF`, ["a"]],
  ])("names %s", (_, patch, paths) => expect(changedBy(patch)).toEqual(paths))

  it("does not take other text for a patch", () => expect(ApplyPatch.parse("*** Delete File: a")).toBeUndefined())
})

it.each([
  ["--- a/x\n+++ b/x\n@@ -1,2 +1,2 @@\n--- a/y\n+++ b/y\n same", ["x"]],
  ["--- x\t2026-01-01\n+++ x\t2026-01-02\n@@ -1 +1 @@\n-a\n+b", ["x"]],
  ['--- "a/caf\\303\\251"\n+++ /dev/null\n@@ -1 +0,0 @@\n-a', ["café"]],
  ["diff --git a/x b/y\nsimilarity index 100%\nrename from x\nrename to y", ["x", "y"]],
])("a unified diff: %#", (diff, paths) => expect(UnifiedDiff.changedPaths(diff)).toEqual(paths))

it.each([
  ["a\r\nb c \r\n\r\n", ["a", "b c"]],
  ["a\nb\0c\0", ["a\nb", "c"]],
  ['"docs/caf\\303\\251 \\"x\\".md"\n', ['docs/café "x".md']],
  ["M\ta\nR100\tb\tc\nC75\td\te\n", ["a", "b", "c", "e"]],
  ["M\0a\0R090\0b\0c\0", ["a", "b", "c"]],
  ['"\\357\\273\\277a"\n', ["\uFEFFa"]],
  ["src\\a.ts\n", ["src/a.ts"]],
])("a path list: %j", (text, paths) => expect(PathList.parse(text)).toEqual(paths))
