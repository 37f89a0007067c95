/** The line for the person that comes with a continuation. */
import { expect, it } from "vitest"
import { HOSTS } from "../../src/hosts/Hosts.ts"
import { continuingOnce, NOTICE, REASON } from "../support/continuing.ts"
import { emptyRepo } from "../support/fixtures.ts"
import { agentFor } from "./rig/Agent.ts"

const CONFIGS = {
  claude: (handler) => ({ ".claude/settings.json": { hooks: { Stop: [{ hooks: [handler] }] } } }),
  gemini: (handler) => ({ ".gemini/settings.json": { hooks: { AfterAgent: [{ hooks: [handler] }] } } }),
  copilot: (handler) => ({ ".github/hooks/test.json": { version: 1, hooks: { Stop: [handler] } } }),
}

const continued = (host) => {
  const repo = emptyRepo()
  repo.commit("start", CONFIGS[host]({ type: "command", command: continuingOnce(HOSTS[host].protocol) }))
  return agentFor(repo, host)
}

it.each(Object.keys(CONFIGS))("%s continues the turn, and keeps the line from the model", async (host) => {
  const { heard } = await continued(host).turn([])
  expect(heard).toEqual([expect.stringContaining(REASON)])
  expect(heard[0]).not.toContain(NOTICE)
})

it.each([
  ["claude", `Stop says: ${NOTICE}`],
  ["gemini", `Agent execution blocked: ${NOTICE}`],
])("%s shows the line", async (host, shown) => {
  expect((await continued(host).turn([])).stdout).toContain(shown)
})

it("copilot shows the line in its terminal, though not when it is headless", async () => {
  await expect(continued("copilot").watch([], [NOTICE, REASON])).resolves.toBeUndefined()
})
