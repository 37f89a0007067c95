/** Random changes to random trees: whatever is reported is checked against the two trees themselves. */
import { expect, it } from "vitest"
import { forSeeds } from "../../support/random.ts"
import { sightings } from "./left.ts"

const NAMES = ["listItems", "countItems", "priceOf", "taxRate", "shipOrder"]
const MODULES = ["src/cart-model.js", "src/tax-table.js", "src/ship-rules.js"]
const DEFAULTS = "src/limits.js"
const LOCALES = ["locales/en.json", "locales/de.json", "locales/fr.json"]

const world = ({ pick, some, chance }) => {
  const codeLine = () =>
    pick([
      `export function ${pick(NAMES)}() {}`,
      `${pick(NAMES)}()`,
      `// Uses ${pick(NAMES)}.`,
      `import "./${pick(MODULES).slice(4)}"`,
    ])
  const docLine = () =>
    pick([`Call \`${pick(NAMES)}\`.`, `See ${pick(MODULES)}.`, `\`pageSize\` is ${pick([20, 50])}.`])
  const contentOf = (name) => {
    if (LOCALES.includes(name)) return JSON.stringify({ title: "t", ...(chance(40) && { saved: "s" }) }, null, 2)
    if (name === DEFAULTS) return `export const DEFAULT_PAGE_SIZE = ${pick([20, 50])}`
    return some(5, MODULES.includes(name) ? codeLine : docLine).join(pick(["\n", "\r\n"]))
  }
  const files = [...MODULES, ...LOCALES, DEFAULTS, "README.md"]
  const tree = Object.fromEntries(files.map((name) => [name, contentOf(name)]))
  const touched = files.filter(() => chance(35))
  return { tree, change: Object.fromEntries(touched.map((name) => [name, chance(25) ? null : contentOf(name)])) }
}

it("every leftover quotes its line as it stands, and states a fact that holds", () => {
  const seen = new Set()
  forSeeds(600, (random) => {
    const { tree, change } = world(random)
    const after = { ...tree, ...change }
    const codeOf = (name) => (after[name] ?? "").replace(/\/\/.*/g, "")
    const facts = {
      "^(\\S+) was (?:deleted|moved to .*)$": (gone) => after[gone] === null,
      "^(\\w+) was taken out of (\\S+), and no product code has it now$": (name, source) =>
        tree[source].includes(name) && MODULES.every((each) => !codeOf(each).includes(name)),
      "^the last call of (\\w+) was taken out of (\\S+)$": (name, source) =>
        tree[source].includes(`${name}()`) && MODULES.every((each) => !new RegExp(`^${name}`, "m").test(codeOf(each))),
      "^(\\w+) went from (\\d+) to (\\d+) in (\\S+)$": (name, from, to, source) =>
        tree[source].includes(`${name} = ${from}`) && after[source].includes(`${name} = ${to}`),
      '^it lacks "(\\w+)", new in (\\S+), and has all': (key, source, holder) =>
        !tree[source].includes(key) && after[source].includes(key) && !after[holder].includes(key),
    }
    for (const { name, line, text, why, cause } of sightings(tree, change).filter(({ isLead }) => !isLead)) {
      expect(after[name].split(/\r?\n/)[line - 1].trim()).toBe(text)
      expect(change).toHaveProperty([cause])
      const pattern = Object.keys(facts).find((source) => new RegExp(source).test(why))
      expect(pattern, why).toBeDefined()
      expect(facts[pattern](...new RegExp(pattern).exec(why).slice(1), name), why).toBe(true)
      seen.add(pattern)
    }
  })
  expect([...seen]).toHaveLength(5)
})
