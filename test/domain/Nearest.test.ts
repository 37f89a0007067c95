import { expect, it } from "vitest"
import * as Nearest from "../../src/domain/Nearest.ts"

const FILES = [
  "README.md",
  "docs/café.md",
  "src/a.ts",
  "src/checkout.ts",
  "src/cart/index.ts",
  "src/session/index.ts",
  "test/checkout.test.ts",
]

it.each([
  ["src/chekout.ts", "src/checkout.ts"],
  ["src/chcekout.ts", "src/checkout.ts"],
  ["src/checkout.js", "src/checkout.ts"],
  ["src/checkout", "src/checkout.ts"],
  ["checkout.ts", "src/checkout.ts"],
  ["scr/a.ts", "src/a.ts"],
  ["src/sesion/index.ts", "src/session/index.ts"],
  ["readme.md", "README.md"],
  ["docs/cafe\u0301.md", "docs/café.md"],
  ["src/b.ts", undefined],
  ["src/invoice.ts", undefined],
])("the nearest name to %s is %s", (wanted, nearest) => expect(Nearest.among(FILES, wanted)).toBe(nearest))
