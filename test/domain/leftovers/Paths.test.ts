import { describe, expect, it } from "vitest"
import { left, sightings } from "./left.ts"

const CODE = "export const round = (price) => Math.round(price)\n"

describe("a deleted file leaves behind", () => {
  it.each([
    ["lib/round-price.js", "lib/cart.js", "const round = require('./round-price')"],
    ["lib/round-price.ts", "app/cart.ts", 'import { round } from "../lib/round-price.js"'],
    ["src/money/index.ts", "src/cart.ts", 'import { round } from "./money"'],
    ["src/lib/round-price.ts", "src/cart.ts", 'import { round } from "@/lib/round-price"'],
    ["shop/prices.py", "shop/cart.py", "from shop.prices import round_price"],
    ["shop/prices.py", "shop/cart.py", "from . import prices"],
    ["src/prices.rs", "src/lib.rs", "pub mod prices;"],
    ["lib/prices.rb", "lib/cart.rb", 'require_relative "prices"'],
    ["src/prices.h", "src/cart.c", '#include "prices.h"'],
    ["pkg/prices/round.go", "main.go", '\t"example.test/shop/pkg/prices"'],
    ["docs/setup.md", "README.md", "See [set-up](docs/setup.md#linux)."],
    ["docs/setup.md", "docs/guide/start.md", "See [set-up](../setup.md)."],
    ["scripts/deploy.sh", ".github/workflows/ci.yml", "      - run: bash scripts/deploy.sh --now"],
    ["scripts/deploy.sh", "Dockerfile", "COPY scripts/deploy.sh /app/"],
    ["assets/logo.png", "README.md", "![logo](assets/logo.png)"],
  ])("%s, in %s: %s", (gone, holder, line) =>
    expect(left({ [gone]: CODE, [holder]: `\n${line}\n` }, { [gone]: null })).toEqual([`${holder}:2`]),
  )

  it.each([
    [
      "a path that another file still answers to",
      { "lib/round-price.ts": CODE, "lib/a.js": "require('./round-price')" },
    ],
    ["an import of a library of that name", { "lib/a.js": 'require("round-price")' }],
    ["a changelog", { "CHANGELOG.md": "- Add lib/round-price.js" }],
    ["a dated plan", { "notes/2026-01-05-money.md": "Edit lib/round-price.js" }],
    ["a decision with a status", { "notes/money.md": "# Money\nStatus: accepted\n\nUse lib/round-price.js" }],
    ["a finished task list", { "notes/money.md": "- [x] a\n- [x] b\n- [x] write lib/round-price.js" }],
    ["a section on an old version", { "README.md": "# Shop\n## 1.2.0\nAdds lib/round-price.js" }],
    ["a sentence in the past tense", { "README.md": "This was moved from lib/round-price.js" }],
    ["test data", { "test/fixtures/app.js": "require('../../lib/round-price')" }],
    ["a list of files to ignore", { ".gitignore": "lib/round-price.js" }],
    ["another project's address", { "README.md": "https://example.test/lib/round-price.js" }],
  ])("nothing in %s", (_, files) =>
    expect(left({ "lib/round-price.js": CODE, ...files }, { "lib/round-price.js": null })).toEqual([]),
  )

  it("nothing in code that only looks like the path of deleted test data", () => {
    const fixture = "tests/fixtures/repo/refs/heads/main"
    const code = 'let head = Path::from("heads/main");\n"refs/heads/main"\n'
    expect(left({ [fixture]: "1", "src/git.rs": code }, { [fixture]: null })).toEqual([])
  })
})

describe("a moved file", () => {
  const moved = `import { tax } from "./tax"\n${CODE}`
  const tree = { "lib/round.js": moved, "lib/tax.js": "", "lib/cart.js": 'import { round } from "./round"' }
  const found = sightings(tree, { "lib/round.js": null, "lib/money/round.js": moved })

  it("is named with its new place", () =>
    expect(found[0]).toMatchObject({ name: "lib/cart.js", why: "lib/round.js was moved to lib/money/round.js" }))

  it("breaks its own relative imports", () => expect(found[1]).toMatchObject({ name: "lib/money/round.js", line: 1 }))
})
