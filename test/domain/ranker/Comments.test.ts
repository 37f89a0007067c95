import { expect, it } from "vitest"
import * as Diff from "../../../src/domain/change/Diff.ts"
import { pathInfoOf } from "../../../src/domain/paths/Role.ts"
import { areAllThatChanges } from "../../../src/domain/ranker/Comments.ts"

const LONG = "text\n".repeat(9)

/** In each text, OLD becomes NEW. */
it.each([
  ["a.py", "x = 1 #OLD", true],
  ["a.py", `def f():\n    """Title.\n${LONG}OLD\n${LONG}"""\n`, true],
  ["a.py", `QUERY = """\n${LONG}OLD\n${LONG}"""\n`, false],
  ["a.py", `"""Title.\n${LONG}"""\nx = OLD\n`, false],
  ["a.py", `QUERY = """\nx\n"""\nx = OLD\n`, false],
  ["a.py", "x = total // OLD", false],
  ["a.py", 'x = "#OLD"', false],
  ["a.c", `/*\n${LONG}OLD\n${LONG}*/\n`, true],
  ["a.c", "/* first */ int x = OLD;", false],
  ["a.c", "#  define LIMIT OLD", false],
  ["a.c", "x = y\n  * OLD;", false],
  ["a.js", `const all = "src/*"\n${LONG}OLD\n`, false],
  ["a.js", 'fetch("https://example.invalid/OLD")', false],
  ["a.sql", "select 1 -- OLD", true],
  ["Makefile", "# OLD", true],
  ["a.md", "# OLD", false],
  ["a.md", "<!-- OLD -->", true],
])("%s with %j changes only a comment: %s", (path, before, expected) => {
  const after = before.replace("OLD", "NEW")
  expect(areAllThatChanges(pathInfoOf(path), Diff.between(before, after), after)).toBe(expected)
})

it("white space counts inside a string alone", () => {
  const changesNothing = (before, after) => areAllThatChanges(pathInfoOf("a.js"), Diff.between(before, after), after)
  expect([changesNothing("f(a,b)", "f(\n  a, b\n)"), changesNothing('f("a b")', 'f("ab")')]).toEqual([true, false])
})
