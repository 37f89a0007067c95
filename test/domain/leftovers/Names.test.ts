import { describe, expect, it } from "vitest"
import { left, sightings } from "./left.ts"

describe("what is taken out of product code is left over", () => {
  it.each([
    ["a function", "src/a.py", "def list_items(b):", "list_items", "docs/api.rst", ".. autofunction:: shop.list_items"],
    ["a function", "src/a.ts", "export const listItems = () => []", "listItems", "src/b.ts", "// See listItems."],
    ["a function", "src/sha256.ts", "export const mixBlock = () => []", "mixBlock", "x509/a.ts", "// See mixBlock."],
    ["a method", "src/A.java", "  public int countItems() {", "countItems", "test/ATest.java", "a.countItems();"],
    ["a key", "config.go", '\tHold uint `yaml:"hold_orders"`', "hold_orders", "examples/shop.yml", "hold_orders: 1"],
    ["a flag", "src/cli.js", "cli.option('--dry-pack')", "dry-pack", "scripts/ship.sh", "shop --dry-pack"],
    ["a variable", "src/a.js", "use(process.env.SHOP_PORT)", "SHOP_PORT", ".env.example", "SHOP_PORT=80"],
    [
      "a message",
      "src/a.js",
      'throw new Error("the basket has no items")',
      "has no items",
      "test/a.test.js",
      'expect(run).toThrow("the basket has no items")',
    ],
  ])("%s of %s", (_, source, line, old, holder, mention) => {
    const tree = { [source]: `${line}\n`, [holder]: `\n${mention}\n` }
    expect(left(tree, { [source]: `${line.replace(old, "quite_other")}\n` })).toEqual([`${holder}:2`])
  })

  const [OLD, NEW] = ["export function listItems() {}\n", "export function itemsOf() {}\n"]

  it("in a touched file too, where one mention of three was updated", () => {
    const tree = { "src/a.ts": OLD, "README.md": "Call `listItems`.\n`listItems` is quick.\nSee `listItems`.\n" }
    const change = { "src/a.ts": NEW, "README.md": tree["README.md"].replace("listItems", "itemsOf") }
    expect(left(tree, change)).toEqual(["README.md:2", "README.md:3"])
  })

  it.each([
    ["other product code still has it", { "src/b.ts": "listItems()", "README.md": "`listItems`" }, {}],
    ["it has only moved", { "README.md": "`listItems`" }, { "src/b.ts": OLD }],
    ["the spelling differs", { "README.md": "`list_items`, `ListItems` and `listItemsSlowly`" }, {}],
    ["a test has its own", { "test/a.test.ts": "const listItems = () => []" }, {}],
    ["a test has a parameter of that name", { "test/ATest.java": "void run(boolean listItems) {" }, {}],
    ["a comment's example defines its own", { "src/b.rs": "/// fn listItems() {" }, {}],
    ["a note on an old release has it", { "docs/a.rst": ".. versionchanged:: 1.0\n\n   ``listItems``\n" }, {}],
    [
      "many unrelated tests use one",
      Object.fromEntries(["x", "y", "z"].map((n) => [`test/${n}.js`, "listItems()"])),
      {},
    ],
    ["a library has one too", { "test/a.test.js": 'import lib from "lib"\nlib.listItems()' }, {}],
    ["an example makes its own", { "README.md": "const listItems = make()\nlistItems()" }, {}],
    ["an applied migration has it", { "db/migrations/0001_start.js": "// listItems" }, {}],
    ["the change itself wrote the line", { "README.md": "" }, { "README.md": "Do not look for `listItems`." }],
    ["the change commented it out", {}, { "src/a.ts": `// ${OLD}` }],
  ])("but not where %s", (_, files, more) =>
    expect(left({ "src/a.ts": OLD, ...files }, { "src/a.ts": NEW, ...more })).toEqual([]),
  )

  it("but not a local variable", () => {
    const code = (name) => `function run() {\n  const ${name} = 1\n  return ${name}\n}\n`
    expect(left({ "src/a.ts": code("itemCount"), "README.md": "`itemCount`" }, { "src/a.ts": code("n") })).toEqual([])
  })

  it.each([
    ["a key that is now put together", 'add("hook_value");', 'add("hook_" name);', "`hook_value`"],
    ["a variable that is now put in capitals", 'get("HTTP_PROXY");', 'get(upper("http_proxy"));', "Set HTTP_PROXY."],
    ["a flag that is now named without dashes", 'option("--all");', 'option("all");', "Run shop --all."],
    [
      "a message that now follows an escape",
      'say("For more help, try this");',
      'say("\\nFor more help, try this");',
      "`For more help, try this`",
    ],
    ["a short plain word", "int login(void) {", "int enter(void) {", "def login(user):"],
  ])("but not %s", (_, before, after, mention) =>
    expect(left({ "src/a.c": before, "docs/a.md": mention }, { "src/a.c": after })).toEqual([]),
  )

  it("but not text that a test feeds in itself", () => {
    const test = 'const said = "you are a helpful clerk"\nexpect(echo(said)).toBe("you are a helpful clerk")\n'
    const tree = { "src/a.ts": 'say("you are a helpful clerk")\n', "test/a.test.ts": test }
    expect(left(tree, { "src/a.ts": "say()\n" })).toEqual([])
  })

  it("and nothing is taken out by new indentation or line endings", () => {
    const tree = { "src/a.ts": OLD, "README.md": "`listItems`" }
    expect(left(tree, { "src/a.ts": `\t${OLD.replace("\n", "\r\n")}` })).toEqual([])
  })
})

describe("a function whose last call is gone", () => {
  const tree = { "src/a.go": "func run() {\n\tlockFile(f)\n}\n", "src/lock.go": "func lockFile(f File) {\n}\n" }
  const change = { "src/a.go": "func run() {\n}\n" }

  it("is left over", () => expect(left(tree, change)).toEqual(["src/lock.go:1"]))

  it("is not, while the top level of a script calls it", () =>
    expect(left({ ...tree, "src/main.js": "lockFile(f)" }, change)).toEqual([]))

  it("is not, while a test calls it", () =>
    expect(left({ ...tree, "src/a_test.go": "lockFile(f)" }, change)).toEqual([]))
})

it("the same edit that is not made elsewhere is only a lead, with its line", () => {
  const line = "if (!parsed.hostname) return refuse(address)\n"
  const found = sightings({ "src/a.js": line, "src/b.js": `\n${line}` }, { "src/a.js": line.replace("!", "!!!") })
  expect(found).toMatchObject([{ name: "src/b.js", line: 2, isLead: true }])
})
