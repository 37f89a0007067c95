import { expect, it } from "vitest"
import * as Exclusions from "../../src/domain/artifact/Exclusions.ts"
import * as LogParser from "../../src/domain/git/LogParser.ts"
import { intentOf, listedIn } from "../../src/domain/mining/Intent.ts"

const commit = (subject, ...paths) => ({ subject, changes: paths.map((path) => ({ status: "modified", path })) })

const SUBJECTS = {
  fix: [
    "fix: wrong rounding",
    "🐛 Round half up",
    ":ambulance: Stop the crash",
    "Bug 1234 - Round half up. r=someone",
    "BUG: round half up",
    "修复金额计算错误",
    "金額計算の不具合を修正",
    "fix: update the timeout to 1.5 s",
    "Release the lock before waiting, fixes #12",
    "fix(release-notes-parser-x) handle blanks",
    "fix: bump the retry counter",
  ],
  revert: ['Revert "Round half up"', "⏪️ Round half up", "Backed out changeset 1a2b3c (bug 1234)", "回滚金额计算"],
  routine: [
    "fix(deps): update dependency lib to v2",
    "fix: bump lib from 1.2.0 to 1.2.1",
    "fix: update dependencies",
    'Revert "Bump lib from 1.2.0 to 1.2.1"',
    "⬆️ Fix the audit",
    "chore(release): 1.2.3, with the hotfix",
    "Release 1.2.3: bugfix release",
    "v2.0.1 hotfix",
  ],
  other: [
    "docs: fix a link",
    "fix(docs): a link",
    "Fix typo",
    "修正错别字",
    "feat: add --fix",
    "Add a debug flag",
    "Prefix ids",
  ],
}

it.each(Object.entries(SUBJECTS).flatMap(([intent, subjects]) => subjects.map((subject) => [subject, intent])))(
  "reads %s as %s",
  (subject, intent) => expect(intentOf(commit(subject, "src/pay.ts"))).toBe(intent),
)

it("knows a bump by its files", () => {
  expect(intentOf(commit("fix the audit", "build.gradle", "gradle.lockfile"))).toBe("routine")
  expect(intentOf(commit("fix: upgrade lib to 2.1", "go.mod", "main.go"))).toBe("routine")
  expect(intentOf(commit("fix: wrong rounding", "go.mod", "main.go"))).toBe("fix")
})

it.each([
  ["renovate[bot] <a@example.test>", "routine"],
  ["Release Bot <a@example.test>", "routine"],
  ["Jenkins <a@example.test>", "routine"],
  ["Someone <1+autofix-ci[bot]@example.test>", "routine"],
  ["A Jenkins <a@example.test>", "fix"],
  ["Talbot <a@example.test>", "fix"],
])("takes a fix by %s for %s", (author, intent) => {
  const found = []
  const parser = LogParser.parser((parsed) => found.push(intentOf(parsed)))
  parser.feed(Buffer.from(`${"a".repeat(40)} 1 ${author}\n\nfix it\0\nM\0a.ts\0`))
  parser.end()
  expect(found).toEqual([intent])
})

it("reads .git-blame-ignore-revs as people write it", () => {
  const [first, second, third] = ["a", "b", "c"].map((digit) => digit.repeat(40))
  const isListed = listedIn(`\uFEFF${first.toUpperCase()} # format\r\n  ${second.slice(0, 10)}\r\n# ${third}\r\n`)
  expect([first, second, third].map(isListed)).toEqual([true, true, false])
})

it.each([
  [["*.md", "!CHANGELOG.md"], ["docs/a.md"], ["CHANGELOG.md", "a.MD"]],
  [
    ["docs/*", "!docs/api/"],
    ["docs/a.md", "docs/b/c.md"],
    ["docs/api/a.md", "src/docs/a.md"],
  ],
  [["!a.md", "*.md"], ["a.md"], []],
  [["*.{md,txt}", "vendor/"], ["a/b.txt", "a/vendor/c.ts"], ["a.ts"]],
  [["app/[id]/page.ts"], ["app/[id]/page.ts"], ["app/x/page.ts"]],
  [
    ["!.claude/"],
    [".claude/settings.json", ".gemini/a", ".cursor/hooks.json", ".github/hooks/a.json", ".mcp.json", ".codex/a"],
    [".github/workflows/ci.yml", ".claude-plugin/plugin.json"],
  ],
])("leaves out by %j", (patterns, excluded, kept) => {
  expect([...excluded, ...kept].filter(Exclusions.matcher(patterns))).toEqual(excluded)
})
