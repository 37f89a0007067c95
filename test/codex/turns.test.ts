/** Turns that are not one prompt and one stop, in the real Codex. */
import * as Fs from "node:fs"
import { expect, it } from "vitest"
import { A, B, C, patchOf } from "../support/fixtures.ts"
import { after, call, finish, MODELS, patch, shell, wired } from "./harness.ts"

const direct = (options) => wired({ model: MODELS["direct mode"], ...options })
const times = (text, pattern) => text.split(pattern).length - 1
const CONTINUED = "leaves partners behind"
const done = call("update_goal", { status: "complete" })
const spawn = call("spawn_agent", { message: "help" }, "multi_agent_v1")

/** Plays one list of steps to the first thread, and another to its subagent. */
const withSubagent = (parent, child) => {
  let first: string | undefined
  return async ({ client_metadata: { thread_id } }) => {
    first ??= thread_id
    const step = (thread_id === first ? parent : child).shift()
    await step?.waitsFor?.()
    return step
  }
}

it("judges each turn of a goal, though none has a prompt", async () => {
  const { codex } = await direct()
  const app = await codex.app([shell(`echo 1 >> ${A}`), finish, finish, shell(`echo 2 >> ${A}`), done, finish, finish])
  const threadId = await app.thread()
  await app.run("thread/goal/set", { threadId, objective: "work" }, 2)
  expect(times(app.context(threadId), CONTINUED)).toBe(2)
})

it("does not blame a goal for what the user edited before it was set", async () => {
  const { repo, codex } = await direct()
  const app = await codex.app([finish, shell(`echo 1 >> ${C}`), done, finish])
  const threadId = await app.thread()
  await app.prompt(threadId)
  repo.write({ [A]: "the user's\n" })
  await app.run("thread/goal/set", { threadId, objective: "work" })
  expect([repo.read(C), times(app.context(threadId), CONTINUED)]).toEqual(["c\n1\n", 0])
})

it("judges a subagent that outlives its parent's turn", async () => {
  const { codex } = await direct()
  const parentDone = Promise.withResolvers()
  const late = Object.assign(shell(`echo 1 >> ${A}`), { waitsFor: () => parentDone.promise })
  const app = await codex.app(withSubagent([spawn, finish], [late, finish, finish]))
  const threadId = await app.thread()
  await app.prompt(threadId)
  parentDone.resolve()
  const told = await app.until(() => app.requests.find((request) => JSON.stringify(request.input).includes(CONTINUED)))
  expect(told.client_metadata.thread_id).not.toBe(threadId)
})

it("gives advice again to a subagent, and after compaction, and otherwise once", async () => {
  const { codex } = await direct()
  const edit = patch(patchOf(B))
  const [parent, child] = [
    [edit, edit, spawn, finish],
    [edit, finish],
  ]
  const app = await codex.app(withSubagent(parent, child))
  const threadId = await app.thread()
  await app.prompt(threadId)
  await app.until(() => child.length === 0)
  const childId = app.requests.find(({ client_metadata }) => client_metadata.thread_id !== threadId).client_metadata
    .thread_id
  const advised = (id) => times(app.context(id).split("<hook_prompt")[0], "ADVISORY")
  expect([advised(threadId), advised(childId)]).toEqual([1, 1])

  await app.run("thread/compact/start", { threadId })
  parent.push(edit, finish)
  const compacted = app.requests.length
  await app.prompt(threadId)
  const [before, afterEdit] = app.requests.slice(compacted).map(({ input }) => times(JSON.stringify(input), "ADVISORY"))
  expect(afterEdit).toBe(before + 1)
})

it("lets a fork count a partner that was committed before it, whatever other conversation came since", async () => {
  const { repo, codex } = await direct()
  const app = await codex.app([
    shell(`echo 1 >> ${B} && git commit -qam partner`),
    finish,
    finish,
    finish,
    patch(patchOf(A)),
    finish,
  ])
  const threadId = await app.thread()
  await app.prompt(threadId)
  // The reflog tells time in seconds.
  const second = () => Math.floor(Date.now() / 1000)
  const committed = second()
  await app.until(() => second() > committed)
  await app.prompt(await app.thread())
  const fork = await app.thread("thread/fork", { threadId })
  await app.prompt(fork)
  expect(app.context(fork)).not.toContain("BLOCK")
  expect(repo.read(A)).toContain("// edited")
})

it("still speaks, once, after another Stop hook has continued the turn", async () => {
  const { repo, codex } = await direct()
  const once = `test -e ../asked || { touch ../asked; echo '{"decision":"block","reason":"run the tests"}'; }`
  Fs.appendFileSync(
    repo.path(".codex/config.toml"),
    `\n[[hooks.Stop]]\n[[hooks.Stop.hooks]]\ntype = "command"\ncommand = ${JSON.stringify(once)}\n`,
  )
  await codex.trustHooks()
  const { continuations } = await codex.exec([finish, shell(`echo 1 >> ${A}`), finish, shell(`echo 2 >> ${A}`), finish])
  expect(continuations).toEqual([expect.stringContaining("run the tests"), expect.stringContaining(CONTINUED)])
})

it("asks for the turn's answer again, since only the last message is kept", async () => {
  const { repo, codex } = await direct()
  const { continuations } = await codex.exec([after(() => repo.write({ [A]: "x" }), finish), finish], {
    args: ["-o", repo.path("../answer")],
  })
  expect([continuations, repo.read("../answer")]).toEqual([
    [expect.stringContaining("final answer for the whole task again")],
    "done",
  ])
})
