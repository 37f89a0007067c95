import { execFileSync } from "node:child_process"
import { describe, expect, it } from "vitest"
import { windowsWord } from "../../src/domain/Shell.ts"

describe("a word for Windows", () => {
  const EVERY_SHELL = [
    "src/a.ts",
    "my file.ts",
    "it's.md",
    "a&b;(c),[d].ts",
    "@scope/x",
    "C:\\Program Files\\w.cjs",
    "<why>",
  ]
  const POWERSHELL = ["routes/$id.tsx", "it's $5 ’now’", "a`b", "“x”", "a\u202eb$c", "\\\\server\\share"]
  const PRINT = "console.log(JSON.stringify(process.argv.slice(1)))"
  const received = (shell, flags, words) =>
    JSON.parse(
      execFileSync(shell, [...flags, `node -e '${PRINT}' ${words.map(windowsWord).join(" ")}`], { encoding: "utf8" }),
    )

  it("has double quotes, which cmd reads too, unless they would change it", () => {
    expect(["src/a.ts", "it's.md", "routes/$id.tsx"].map(windowsWord)).toEqual([
      "src/a.ts",
      `"it's.md"`,
      "'routes/$id.tsx'",
    ])
  })

  it("reaches a program unchanged through Bash", () =>
    expect(received("bash", ["-c"], EVERY_SHELL)).toEqual(EVERY_SHELL))

  it.runIf(process.env.WJSON_PWSH)("reaches a program unchanged through PowerShell", () => {
    const words = [...EVERY_SHELL, ...POWERSHELL]
    expect(received(process.env.WJSON_PWSH, ["-NoProfile", "-Command"], words)).toEqual(words)
  })
})
