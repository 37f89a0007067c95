import { expect, it } from "vitest"
import * as LineSplitter from "../../src/programs/server/LineSplitter.ts"
import { guardedRepo } from "../support/fixtures.ts"

const request = (fields) => JSON.stringify({ jsonrpc: "2.0", ...fields })
const answersTo = (repo, lines) =>
  repo
    .wjson(["server"], { input: lines.join("\n") })
    .stdout.trim()
    .split("\n")
    .map((line) => JSON.parse(line))

it("answers every invalid request with the specification's error, and nothing else that is invalid", () => {
  const answers = answersTo(guardedRepo(), [
    "{ not json",
    "",
    request({ id: 1, method: "tools/list", params: null }),
    request({ id: "two" }),
    JSON.stringify({ id: 3, method: "ping" }),
    `[${request({ id: 4, method: "ping" })}]`,
    request({ method: "notifications/initialized", params: 7 }),
    request({ id: 5, result: 7 }),
    request({ id: 6, method: "tools/call", params: { name: "nope" } }),
    request({ id: 7, method: "tools/call", params: { arguments: [] } }),
    request({ id: 8, method: "nope" }),
    `\ufeff${request({ id: 9, method: "ping" })}\r`,
    request({ id: 10, method: "ping" }),
  ])
  expect(answers.map(({ id, error }) => `${id} ${error?.code}`).sort()).toEqual([
    "1 -32600",
    "10 undefined",
    "3 -32600",
    "6 -32602",
    "7 -32602",
    "8 -32601",
    "9 undefined",
    "null -32600",
    "null -32700",
    "two -32600",
  ])
})

it("judges an 11 MiB edit, refuses a request past the limit by its id, and goes on", () => {
  const repo = guardedRepo()
  const check = (mebibytes) => ({
    method: "tools/call",
    params: {
      name: "pre_edit_check",
      arguments: {
        id: "inner",
        cwd: repo.root,
        tool_input: {
          command: `*** Begin Patch\n*** Add File: src/a.ts\n+${"x".repeat(mebibytes << 20)}\n*** End Patch`,
        },
      },
    },
  })
  const lines = [
    { id: 1, ...check(11) },
    { id: 2, ...check(33) },
    { ...check(33), id: "3" },
    { id: 4, method: "ping" },
  ]
  const answers = Object.fromEntries(answersTo(repo, lines.map(request)).map((answer) => [answer.id, answer]))
  expect(answers[1].result.content[0].text).toContain("BLOCK")
  for (const id of [2, "3"]) expect(answers[id].error).toEqual({ code: -32600, message: "The request is over 32 MiB." })
  expect(answers[4].result).toEqual({})
})

it("splits lines wherever the chunks fall", () => {
  const bytes = Buffer.from(`é1\n${"a".repeat(2_000)}${"b".repeat(3_000)}\n\nlast`)
  for (const size of [1, 7, 4_096, bytes.length]) {
    const lines = []
    const { push, endLine } = LineSplitter.splitter(4_000, (line) => lines.push(line))
    for (let at = 0; at < bytes.length; at += size) push(bytes.subarray(at, at + size))
    endLine()
    expect(lines.map(({ text, head, tail }) => text ?? head + tail)).toEqual([
      "é1",
      "a".repeat(1_024) + "b".repeat(1_024),
      "",
      "last",
    ])
  }
})
