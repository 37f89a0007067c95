import { describe, expect, it } from "vitest"
import { fileOf, idOf, Topic } from "../../../src/domain/ranker/Corpus.ts"
import { collector, textOf, toRead } from "../../../src/domain/ranker/index/Holdings.ts"
import * as Snapshot from "../../../src/domain/ranker/index/Snapshot.ts"
import * as Table from "../../../src/domain/ranker/index/Table.ts"
import * as Names from "../../../src/domain/ranker/Names.ts"
import { forSeeds } from "../../support/random.ts"
import { project } from "./project.ts"

const scanned = (text, wanted = (flags) => (flags & (Names.LINE | Names.PHRASE | Names.PAIR)) === 0) => {
  const found = []
  Names.scan(text, (name, flags, start, end) => wanted(flags) && found.push({ name, text: text.slice(start, end) }))
  return found
}

describe("names", () => {
  it("are identifiers and versions of four characters or more", () => {
    const found = scanned("if (max-lines > a_b) größe->count = v1.20.3 - 12")
    expect(found.map(({ text }) => text)).toEqual(["max-lines", "größe", "count", "1.20", "1.20.3"])
  })

  it("are the same in every naming style", () => {
    const names = scanned("retryDelay RETRY_DELAY --retry-delay RetryDelay").map(({ name }) => name)
    expect(names).toEqual(Array(4).fill(Names.fromWord("retry_delay")))
  })

  it("are the same with a byte order mark, CRLF and no last newline", () => {
    const namesIn = (text) => scanned(text, () => true).map(({ name }) => name)
    expect(namesIn("\ufefffirst_name = other.value\r\nsecond_name = the last words")).toEqual(
      namesIn("first_name = other.value\nsecond_name = the last words\n"),
    )
  })

  it.each([
    ["def parse_args(self):", ["parse_args"]],
    ["func (s *Server) Listen(addr string) error {", ["Listen"]],
    ["  public void closeAll() {", ["closeAll"]],
    ["  const local = other.compute(value)", []],
    ["// class Example", []],
  ])("that %s defines are %j", (line, expected) => {
    expect(scanned(line, (flags) => flags & Names.DEFINED).map(({ text }) => text)).toEqual(expected)
  })

  it("are not read from minified lines, binary files or the largest files of a huge tree", () => {
    expect(scanned(`${"word ".repeat(300)}\nkept`).map(({ text }) => text)).toEqual(["kept"])
    expect(textOf(Buffer.from("word\0"))).toBeUndefined()
    expect(toRead([2 ** 20 + 1, 2 ** 20, undefined, 0])).toEqual([false, true, false, true])
    expect(toRead([...Array(300).fill(2 ** 20), 1])).toEqual([
      ...Array(159).fill(true),
      ...Array(141).fill(false),
      true,
    ])
  })
})

it("a table gives back what was put in, also when it is merged with an earlier one", () => {
  forSeeds(50, ({ below, some, chance }) => {
    const names = [0, 2 ** 30 - 1, ...some(200, () => below(2 ** 30))]
    const [earlier, later, expected] = [
      new Table.Builder(),
      new Table.Builder(),
      new Map(names.map((name) => [name, []])),
    ]
    for (let value = 0; value < 30; value++)
      for (const [name, values] of expected) {
        if (chance(80)) continue
        if (value % 3 === 0) later.add(name, value)
        else earlier.add(name, value + 100)
        if (value % 3 !== 2) values.push(value)
      }
    const translate = (value) => ((value - 100) % 3 === 2 ? -1 : value - 100)
    const lookUp = Table.lookUp(Table.wordsOf(Table.build(later, { table: Table.build(earlier), translate })))
    expect(new Map(names.map((name) => [name, [...lookUp(name)]]))).toEqual(expected)
  })
})

const snapshotOf = (texts, commits) => {
  const [paths, entries, collect] = [[...texts.keys()].sort(), new Table.Builder(), collector()]
  for (const [file, path] of paths.entries())
    collect(file, path, texts.get(path), (name, held) => entries.add(name, held))
  const sources = { files: paths.map((path) => ({ path, blob: "", isRead: true })), renames: "edited", commits }
  return Snapshot.open(Snapshot.readerOf(Snapshot.encode(Table.build(entries), sources, false)))
}

it("a replay holds what a fresh index of the same commit holds", () => {
  const words = ["alpha", "def beta_one", "// gamma", "some.thing", "1.2.3", "x".repeat(300)]
  forSeeds(20, ({ below, pick, some, chance }) => {
    const repo = project()
    for (let step = 0; step < 30; step++) {
      const path = `src/é${below(4)}.js`
      const lines = (repo.texts.get(path) ?? "").split("\n")
      lines.splice(below(lines.length), below(3), ...some(5, () => pick(words)))
      repo.commit(`ReplayStep ${step}`, { [path]: repo.texts.has(path) && chance(10) ? null : lines.join("\n") })
    }
    const view = (corpus) => ({
      holders: scanned(words.join("\n"), () => true).map(({ name }) =>
        Array.from(corpus.holders(name), (held) => `${corpus.pathOf(fileOf(held))} ${held & 255}`).sort(),
      ),
      history: [...repo.texts.keys()].map((path) =>
        Array.from(corpus.changesOf(Topic.file(idOf(corpus, path))), (at) => corpus.precedentAt(at).subject),
      ),
    })
    expect(view(snapshotOf(repo.texts, repo.commits).corpus)).toEqual(view(repo.corpus()))
  })
})

it("history follows a rename, and a new file of the old name starts afresh", () => {
  const commits = [
    [{ status: "added", path: "old.c" }],
    [{ status: "renamed", path: "new.c", from: "old.c" }],
    [{ status: "added", path: "old.c" }],
  ].map((changes, index) => ({ id: `${index}`, seconds: 0, subject: "", changes }))
  const snapshot = snapshotOf(
    new Map([
      ["new.c", ""],
      ["old.c", ""],
    ]),
    commits,
  )
  const historyOf = (path) => [...snapshot.corpus.changesOf(Topic.file(idOf(snapshot.corpus, path)))]
  expect([historyOf("new.c"), historyOf("old.c"), snapshot.input().commits]).toEqual([[0, 1], [2], commits])
})
