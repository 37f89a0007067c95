/** Builds a small repository with a real history, and shows an audit, a second look, a mined finding and a recorded deny. */
import * as Fs from "node:fs"
import * as Shell from "../src/domain/Shell.ts"
import { editEvent, HOOK_SCRIPT, HOST_NODE, newRepository, patchOf, temporaryFolder } from "./support/Scratch.ts"

const parent = temporaryFolder()
const shop = newRepository(parent, "shop")
const ERRORS = "src/errors.ts"
const ERROR_DOCS = "docs/errors.md"
const CHECKOUT = "src/checkout.ts"
const SESSION = "src/session.ts"
const FORMAT = "src/format.ts"
const SHIPPING = "src/shipping.ts"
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

/** One turn of an agent that works through the shell. Its work is then taken out again. */
const turn = (name: string, work: () => void, expected: RegExp): string => {
  hook({ hook_event_name: "UserPromptSubmit", turn_id: name }, /^$/)
  work()
  const text = hook({ hook_event_name: "Stop", turn_id: name }, expected)
  shop.git("checkout", ".")
  return text
}

/** Renames a function, and writes enough new code for a second look to be due. */
const reworkShipping = (): void => {
  shop.write({ [SHIPPING]: "export const quoteShipping = (zone: number) => RATES[zone]\nconst RATES = [\n" })
  for (let zone = 1; zone <= 30; zone++) append(SHIPPING, `  ${zone * 150},`)
  append(SHIPPING, "]")
}

const buildHistory = (): void => {
  shop.commit("Add checkout", {
    [CHECKOUT]: "export const total = (cents: number) => cents\n",
    [SESSION]: "export const savedTotal = (cents: number) => cents\n",
    [FORMAT]: "export const price = (cents: number) => (cents / 100).toFixed(2)\n",
    [SHIPPING]: "export const flatRate = () => 500\n",
    "scripts/seed.sh": "node seed.js\n",
    "README.md": "# Shop\n\nRun `scripts/seed.sh` first.\nCall `flatRate` for the postage.\n",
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
  shop.git("mv", "scripts/seed.sh", "scripts/fill-db.sh")
  shop.commit("Give the seed script a clearer name")
  shop.commit("Keep totals in dollars", { [CHECKOUT]: "export const total = (cents: number) => cents / 100\n" })
  shop.git("revert", "--no-edit", "HEAD")
}

try {
  buildHistory()
  say("1. With no set-up, wjson lists what a shop's recent commits left behind.", wjson(["audit"]))
  say("2. It reads the shop's history, and writes nothing into the repository.", wjson(["mine", "--local"]))
  shop.git("config", "wjson.secondLook", "auto")
  say(
    "3. An agent reworks the shipping, and ends its turn. It is told:",
    turn("rework", reworkShipping, /README\.md:4/),
  )
  say(
    "4. It adds an error code, which is too little for a second look. It is told:",
    turn("code", () => append(ERRORS, "export const ERR_CARD_EXPIRED = 13"), /docs\/errors\.md/),
  )
  say(
    "5. For a comment in the same file, it is told:",
    turn("comment", () => append(ERRORS, "// Sorted by subject."), /^$/),
  )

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
    "6. A change to checkout.ts alone once had to be reverted. The team records that, citing the revert.",
    wjson(rule),
  )
  shop.commit("Guard checkout")
  say(
    "7. An agent proposes a patch to checkout.ts alone. The hook denies it:",
    hook(editEvent(shop.root, patchOf(CHECKOUT)), /^BLOCK/),
  )
  say(
    "8. The complete patch goes through, with a caution:",
    hook(editEvent(shop.root, patchOf(CHECKOUT, SESSION, FORMAT)), /^CAUTION/),
  )
} finally {
  Fs.rmSync(parent, { recursive: true, force: true })
}
