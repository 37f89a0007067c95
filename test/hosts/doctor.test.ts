import { expect, it } from "vitest"
import { succeeds, wired } from "./fixtures.ts"

const doctorOf =
  ({ repo, agent }) =>
  (files = {}) =>
    repo.write(files).wjson(["doctor"], { env: agent.env })

const failsWith = (words) => ({ code: 1, stdout: expect.stringContaining(words) })

it("asks Claude Code about its hooks and the server's approval", () => {
  const install = wired("claude")
  const doctor = doctorOf(install)
  const local = (settings) => ({ ".claude/settings.local.json": settings })
  expect(succeeds(doctor())).toMatch(/loads all 6 wjson hooks[\s\S]*Pending approval/)
  expect(doctor(local({ disableAllHooks: true }))).toMatchObject(failsWith("has switched off the wjson hooks"))

  succeeds(install.repo.wjson(["install", "--with-hook", "--resident", "--host", "claude"]))
  expect(doctor(local({}))).toMatchObject(failsWith("so no edit is checked"))
  expect(succeeds(doctor(local({ enabledMcpjsonServers: ["workspacejson"] })))).toContain("connects to the server")
})

it("asks Gemini CLI about trust, reads its switches, and says that it cannot ask about hooks", () => {
  const doctor = doctorOf(wired("gemini"))
  expect(succeeds(doctor())).toMatch(/connects to the server[\s\S]*unknown .*cannot be asked which hooks/)
  const both = doctor({
    "../home/.gemini/trustedFolders.json": {},
    "../home/.gemini/settings.json": { hooksConfig: { disabled: ["wjson"] } },
  })
  for (const words of ["the folder is not trusted", "switches off the wjson hooks"])
    expect(both).toMatchObject(failsWith(words))
})

it("asks Copilot CLI, which skips an untrusted folder's config without a word", () => {
  const doctor = doctorOf(wired("copilot"))
  expect(succeeds(doctor())).toMatch(/loads all 4 wjson hooks[\s\S]*loads the server/)
  expect(doctor({ ".github/copilot/settings.json": { disableAllHooks: true } })).toMatchObject(
    failsWith("switched off"),
  )
  expect(doctor({ "../home/.copilot/config.json": {} })).toMatchObject(failsWith("trust the folder"))
})
