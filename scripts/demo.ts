/** Builds a small repository with a real revert in its history, and shows the hook at work in it. */
import * as Fs from "node:fs"
import * as Path from "node:path"
import { shellWord } from "../src/domain/Text.ts"
import { editEvent, HOST_NODE, newRepository, patchOf, temporaryFolder } from "./support/Scratch.ts"

const parent = temporaryFolder()
const shop = newRepository(parent, "shop")
const [CHECKOUT, SESSION, FORMAT] = ["src/checkout.ts", "src/session.ts", "src/format.ts"]

const say = (heading: string, body: string): void =>
  console.log(`\n${heading}\n\n${body.trimEnd().replace(/^(?=.)/gm, "    ")}`)

const wjson = (args: ReadonlyArray<string>, expected: number): string => {
  const { code, stdout, stderr } = shop.run(HOST_NODE, [".codex/wjson/wjson.cjs", ...args])
  if (code !== expected) throw new Error(`wjson ${args[0]} exited with ${code}: ${stderr}`)
  return `$ wjson ${args.map(shellWord).join(" ")}\n${stdout}`
}

const propose = (names: ReadonlyArray<string>, expected: "deny" | undefined): string => {
  const input = JSON.stringify(editEvent(shop.root, patchOf(...names)))
  const { stdout } = shop.run(HOST_NODE, ["-e", "require('./.codex/wjson/hook.cjs').main([])"], { input })
  const { permissionDecision, additionalContext } = JSON.parse(stdout).hookSpecificOutput
  if (permissionDecision !== expected) throw new Error(`the hook answered ${stdout}`)
  return additionalContext
}

try {
  shop.commit("Add checkout", {
    [CHECKOUT]: "export const total = (cents: number) => cents\n",
    [SESSION]: "export const savedTotal = (cents: number) => cents\n",
    [FORMAT]: "export const price = (cents: number) => (cents / 100).toFixed(2)\n",
  })
  shop.commit("Keep totals in dollars", { [CHECKOUT]: "export const total = (cents: number) => cents / 100\n" })
  shop.git("revert", "--no-edit", "HEAD")
  say(
    `1. A change to ${Path.basename(CHECKOUT)} alone once had to be reverted.`,
    `$ git log --oneline\n${shop.git("log", "--oneline")}`,
  )

  shop.wjson(["install", "--with-hook"])
  const rule = [
    "record",
    CHECKOUT,
    "--reason",
    "All three must agree on the unit of money",
    "--partner",
    SESSION,
    "--partner",
    FORMAT,
    "--commit",
    "HEAD",
  ]
  say("2. The team records that, citing the revert.", wjson(rule, 0))
  shop.commit("Guard checkout")

  say("3. Codex proposes a checkout-only patch. The hook denies it, and tells the model:", propose([CHECKOUT], "deny"))
  say("4. Anyone can have the evidence re-run against git.", wjson(["check", CHECKOUT, "--verify"], 2))
  say("5. The complete patch is accepted, with a caution:", propose([CHECKOUT, SESSION, FORMAT], undefined))
} finally {
  Fs.rmSync(parent, { recursive: true, force: true })
}
