import { structuredPatch } from "diff"
import { expect, it } from "vitest"
import { caution } from "../../src/domain/mining/Repair.ts"

const BROKEN = `export function total(items) {
  let sum = 0
  for (const item of items) {
    sum += item.price
  }
  return Math.floor(sum)
}

export function count(items) {
  let sum = 0
  for (const item of items) {
    sum += 1
  }
  if (sum > LIMIT) {
    return null
  }
  return sum
}
`
const GUARD = "  if (items === undefined) {\n    return null\n  }\n"
const CACHE = "  if (cache.has(items)) return cache.get(items)\n"
const opening = (text, lines) => text.replace("total(items) {\n", `total(items) {\n${lines}`)
const ROUNDED = BROKEN.replace("floor", "round")
const GUARDED = opening(BROKEN, GUARD)

const hunksOf = (before, after) =>
  structuredPatch("", "", before, after, "", "", { context: 3 }).hunks.map(({ oldStart, lines }) => ({
    beforeStart: oldStart,
    lines,
  }))

/** What is said of an edit to today's file, given one past repair. */
const said = ([subject, broken, repaired], edit, today = repaired) =>
  caution("pay.ts", { before: today, hunks: hunksOf(today, edit(today)) }, [
    { commit: "abcdef0123", subject, hunks: hunksOf(broken, repaired).map(({ lines }) => lines) },
  ])

const ROUNDING = ["fix: round", BROKEN, ROUNDED]
const GUARDING = ["fix: no items", BROKEN, GUARDED]
const UNCACHING = ['Revert "Cache totals"', opening(BROKEN, CACHE), BROKEN]

it.each([
  ["a comment at the top", ROUNDING, (text) => `// Totals.\n${text}`],
  ["a comment above the fixed line", ROUNDING, (text) => text.replace("  return Math", "  // Why.\n  return Math")],
  ["the line before the fixed one", ROUNDING, (text) => text.replace("item.price", "item.net")],
  [
    "a copy of a fixed line elsewhere",
    GUARDING,
    (text) => text.replace("LIMIT) {\n    return null", "LIMIT) {\n    return 0"),
  ],
  ["a comment where a revert took lines out", UNCACHING, (text) => opening(text, "  // Sums.\n")],
  ["the line after those", UNCACHING, (text) => text.replace("let sum = 0", "let sum = 0n")],
])("says nothing of %s", (_, repair, edit) => expect(said(repair, edit)).toBeUndefined())

it.each([
  [
    ROUNDING,
    (text) => text.replace("round", "ceil"),
    'at line 6, touches lines that were fixed in abcdef0 ("fix: round")',
  ],
  [ROUNDING, () => BROKEN, 'at line 6, takes the fix abcdef0 ("fix: round") back out'],
  [GUARDING, () => BROKEN, "takes the fix abcdef0"],
  [GUARDING, (text) => text.replace(GUARD, "  if (!items) return 0\n"), "touches lines that were fixed"],
  [GUARDING, (text) => text.replace("undefined) {\n", "undefined) {\n    warn()\n"), "touches lines that were fixed"],
  [UNCACHING, (text) => opening(text, CACHE), "makes a change again that was reverted in abcdef0"],
  [UNCACHING, (text) => text.replace("  return Math", `${CACHE}  return Math`), "makes a change again"],
  [UNCACHING, (text) => opening(text, "  if (memo) return memo\n"), "touches lines that were reverted"],
  [["fix: both", BROKEN, opening(ROUNDED, GUARD)], () => GUARDED, "takes part of the fix"],
])("speaks of edit %#", (repair, edit, words) => expect(said(repair, edit)).toContain(words))

it("finds the fixed line after the file has grown, been indented anew and got CRLF", () => {
  const today = `import a from "a"\n\n${ROUNDED}`.replaceAll("  ", "\t").replaceAll("\n", "\r\n")
  expect(said(ROUNDING, (text) => text.replace("round", "floor"), today)).toContain("at line 8, takes the fix")
})
