import { expect, it } from "vitest"
import { protocol } from "../../src/hosts/codex/Protocol.ts"
import { continuingOnce, NOTICE, REASON } from "../support/continuing.ts"
import { emptyRepo } from "../support/fixtures.ts"
import { codexFor } from "./harness.ts"

it("continues a turn, and shows the line that comes with it to the person alone", async () => {
  const repo = emptyRepo()
  const handler = { type: "command", command: continuingOnce(protocol) }
  repo.commit("start", { ".codex/hooks.json": { hooks: { Stop: [{ hooks: [handler] }] } } })
  const codex = codexFor(repo)
  codex.trustProject()
  await codex.trustHooks()
  const app = await codex.app([])
  const threadId = await app.thread()
  await app.prompt(threadId)

  expect(app.context(threadId)).toContain(REASON)
  expect(app.context(threadId)).not.toContain(NOTICE)
  const shown = app.messages
    .filter(({ method }) => method === "hook/completed")
    .flatMap(({ params }) => params.run.entries)
  expect(shown).toContainEqual({ kind: "warning", text: NOTICE })
})
