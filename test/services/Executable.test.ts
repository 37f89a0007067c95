import { describe, expect, it } from "vitest"
import { invocation } from "../../src/services/system/Executable.ts"

const on =
  (isWindows, env, ...files) =>
  (program, ...args) =>
    invocation(program, args, { isWindows, env, canRun: (file) => files.includes(file) })

describe("on Windows", () => {
  const env = { Path: '.;;tools;"C:\\Program Files\\Git\\cmd";C:\\npm', SystemRoot: "D:\\Win" }
  const planted = ["git.exe", ".\\git.exe", "tools\\git.exe", "claude.exe"]
  const start = on(
    true,
    env,
    ...planted,
    "C:\\Program Files\\Git\\cmd\\git.exe",
    "C:\\npm\\codex",
    "C:\\npm\\codex.cmd",
  )

  it("a program comes from PATH, never from the current folder", () => {
    expect(start("git", "status")).toEqual({
      file: "C:\\Program Files\\Git\\cmd\\git.exe",
      args: ["status"],
      isVerbatim: false,
    })
    expect(() => start("claude")).toThrow(expect.objectContaining({ code: "ENOENT" }))
  })

  it.each(["codex", "codex.cmd", "C:\\npm\\codex"])("the batch file %s runs in cmd, with quoted arguments", (name) => {
    expect(start(name, "add", "C:\\R & D\\", "")).toEqual({
      file: "D:\\Win\\System32\\cmd.exe",
      args: ["/d", "/v:off", "/s", "/c", '""C:\\npm\\codex.cmd" "add" "C:\\R & D\\\\" """'],
      isVerbatim: true,
    })
  })

  it.each(["%PATH%", 'a" & b', "a\nb"])("%j is refused, since cmd would act on it", (word) => {
    expect(() => start("codex", word)).toThrow("cmd cannot pass")
    expect(start("git", word).args).toEqual([word])
  })
})

it("elsewhere too, an empty or relative entry of PATH is passed over", () => {
  const start = on(false, { PATH: ":.:bin:/usr/bin" }, "/git", "./git", "bin/git", "/usr/bin/git", "bin/codex")
  expect(start("git").file).toBe("/usr/bin/git")
  expect(start("/opt/git").file).toBe("/opt/git")
  expect(() => start("codex")).toThrow("codex is not on PATH")
})
