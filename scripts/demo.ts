/** Builds a small repository with a real history, and shows the hook at work in it: a mined finding, then a recorded deny. */
import * as Fs from "node:fs"
import * as Shell from "../src/domain/Shell.ts"
import { editEvent, HOOK_SCRIPT, HOST_NODE, newRepository, patchOf, temporaryFolder } from "./support/Scratch.ts"

const parent = temporaryFolder()
const shop = newRepository(parent, "shop")
const [ERRORS, ERROR_DOCS] = ["src/errors.ts", "docs/errors.md"]
const [CHECKOUT, SESSION, FORMAT] = ["src/checkout.ts", "src/session.ts", "src/format.ts"]
const CODES = ["CARD", "CART", "COUPON", "STOCK"].flatMap((thing) =>
  ["MISSING", "INVALID", "LOCKED"].map((fault) => `ERR_${thing}_${fault}`),
)

const say = (heading: string, body: string): void =>
  console.log(`\n${heading}\n\n${body.trimEnd().replace(/^(?=.)/gm, "    ")}`)

const wjson = (args: ReadonlyArray<string>, expected = 0): string => {
  const { code, stdout, stderr } = shop.wjson(args)
  if (code !== expected) throw new Error(`wjson ${args[0]} exited with ${code}: ${stderr}`)
  return `$ wjson ${args.map((arg) => Shell.word(arg)).join(" ")}\n${stdout}`
}

/** What the hook tells the model about one event. It must match `expected`. */
const hook = (event: object, expected: RegExp): string => {
  const input = JSON.stringify({ session_id: "demo", cwd: shop.root, ...event })
  const { stdout } = shop.run(HOST_NODE, [HOOK_SCRIPT], { input })
  const { reason, hookSpecificOutput } = JSON.parse(stdout || "{}")
  const text: string = reason ?? hookSpecificOutput?.additionalContext ?? ""
  if (!expected.test(text)) throw new Error(`the hook answered: ${stdout}`)
  return text || "(nothing)"
}

const append = (name: string, line: string): void =>
  void shop.write({ [name]: `${shop.has(name) ? shop.read(name) : ""}${line}\n` })

/** One turn of an agent that adds a line to a file through the shell. The line is then taken out again. */
const turnAdding = (line: string, expected: RegExp): string => {
  hook({ hook_event_name: "UserPromptSubmit", turn_id: line }, /^$/)
  append(ERRORS, line)
  const text = hook({ hook_event_name: "Stop", turn_id: line }, expected)
  shop.git("checkout", ERRORS)
  return text
}

const buildHistory = (): void => {
  shop.commit("Add checkout", {
    [CHECKOUT]: "export const total = (cents: number) => cents\n",
    [SESSION]: "export const savedTotal = (cents: number) => cents\n",
    [FORMAT]: "export const price = (cents: number) => (cents / 100).toFixed(2)\n",
  })
  for (const [index, code] of CODES.entries()) {
    append(ERRORS, `export const ${code} = ${index + 1}`)
    append(ERROR_DOCS, `- ${code}`)
    shop.commit(`Add ${code}`)
    for (const page of ["home", "search", "basket", "account"]) {
      append(`src/pages/${page}.ts`, `export const ${page}Step${index} = ${index}`)
      shop.commit(`Extend the ${page} page`)
    }
  }
  shop.commit("Keep totals in dollars", { [CHECKOUT]: "export const total = (cents: number) => cents / 100\n" })
  shop.git("revert", "--no-edit", "HEAD")
}

try {
  buildHistory()
  say("1. wjson reads a shop's history, and writes nothing into its repository.", wjson(["mine", "--local"]))
  say(
    "2. An agent adds an error code and ends its turn. It is told:",
    turnAdding("export const ERR_CARD_EXPIRED = 13", /docs\/errors\.md/),
  )
  say("3. For a comment in the same file, it is told:", turnAdding("// Sorted by subject.", /^$/))

  const partners = ["--partner", SESSION, "--partner", FORMAT]
  const rule = [
    "record",
    CHECKOUT,
    "--reason",
    "All three must agree on the unit of money",
    ...partners,
    "--commit",
    "HEAD",
  ]
  say(
    "4. A change to checkout.ts alone once had to be reverted. The team records that, citing the revert.",
    wjson(rule),
  )
  shop.commit("Guard checkout")
  say(
    "5. An agent proposes a patch to checkout.ts alone. The hook denies it:",
    hook(editEvent(shop.root, patchOf(CHECKOUT)), /^BLOCK/),
  )
  say(
    "6. The complete patch goes through, with a caution:",
    hook(editEvent(shop.root, patchOf(CHECKOUT, SESSION, FORMAT)), /^CAUTION/),
  )
} finally {
  Fs.rmSync(parent, { recursive: true, force: true })
}
