/** The server answers tools in a thread of their own. */
import { expect, it } from "vitest"
import { A, fakeGit, guardedRepo, mcpClient, patchOf } from "../support/fixtures.ts"

const CONTEXT = "workspace_get_file_context"
const PATIENTLY = { timeout: 60_000 }

/** A server that runs this code, with `fs` and `home` at hand, whenever it opens a file in the repository `other`. */
const serverThat = async (code) => {
  const repo = guardedRepo()
  repo.git("clone", "-q", ".", "../other")
  repo.write({
    "../preload.cjs": `const fs = require("node:fs"), home = process.env.HOME, { openSync } = fs
      fs.openSync = (path, ...rest) => { if (String(path).includes("/other/")) { ${code} } return openSync(path, ...rest) }`,
  })
  const { call } = await mcpClient(repo, { env: { NODE_OPTIONS: `--require ${repo.path("../preload.cjs")}` } })
  return { repo, call, askAboutOther: () => call(CONTEXT, { path: A, cwd: repo.path("../other") }) }
}

it("a resident hook is answered while a tool call holds its thread", async () => {
  const { repo, call, askAboutOther } = await serverThat(`fs.mkdirSync(home + "/held", { recursive: true })
    while (!fs.existsSync(home + "/released")) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 20)`)
  const answer = askAboutOther()
  await expect.poll(() => repo.has("../home/held"), PATIENTLY).toBe(true)
  const { text } = await call("pre_edit_check", { cwd: repo.root, tool_input: { command: patchOf(A) } })
  expect(text).toContain('"deny"')
  repo.write({ "../home/released": "" })
  expect((await answer).text).toContain("rounding broke twice")
})

it("a call whose thread stops gets an error, and the next call gets an answer", async () => {
  const { call, askAboutOther } = await serverThat("process.exit(1)")
  expect(await askAboutOther()).toMatchObject({ isError: true, text: expect.stringContaining("thread") })
  expect((await call(CONTEXT, { path: A })).text).toContain("rounding broke twice")
})

it("cancelling a call ends the git that it started", async () => {
  const repo = guardedRepo()
  const { client } = await mcpClient(repo, { env: fakeGit(repo, 'echo $$ > "$HOME/pid"; exec sleep 600') })
  const cancelling = new AbortController()
  const request = { name: "workspace_assess_change", arguments: { paths: [A] } }
  const answer = client.callTool(request, undefined, { signal: cancelling.signal })
  await expect.poll(() => repo.has("../home/pid") && repo.read("../home/pid"), PATIENTLY).toMatch(/\d\n/)
  cancelling.abort()
  await expect(answer).rejects.toThrow()
  await expect.poll(() => repo.has(`/proc/${Number(repo.read("../home/pid"))}/cwd`), PATIENTLY).toBe(false)
})
