/**
 * Bounds the ranker's use of content. In this made-up project, which files change together is random from one commit to
 * the next, so history says nothing and only the names in the files can lead to an omitted one.
 */
import { expect, it } from "vitest"
import { score } from "../../../src/domain/mining/Backtest.ts"
import * as Trial from "../../../src/domain/ranker/Trial.ts"
import { generator } from "../../support/random.ts"
import { project } from "./project.ts"

const COMMITS = 160
const NOUNS = ["Invoice", "Basket", "Coupon", "Parcel", "Refund", "Ledger", "Tariff", "Voucher"]
const VERBS = ["load", "merge", "check", "price", "render", "close"]

/** Each step of the work sets up its files in the first commit, and later changes them in a commit of its own. */
const stepsOf = ({ below, pick }, inPartner) => {
  let serial = 0
  const freshName = () => `${pick(VERBS)}${pick(NOUNS)}${pick(NOUNS)}${serial++}`
  const source = () => `src/core/unit${below(60)}.js`
  const caller = () => `src/app/screen${below(60)}.js`
  const page = () => `docs/topic${below(30)}.md`
  const declare = (name, parameters = "rows") => `export function ${name}(${parameters}) {\n  return rows.length\n}`
  const edited = (files) =>
    Object.entries(files).map(([path, [before, after]]) => ({ path, before: `${before}\n`, after: `${after}\n` }))

  const renameWith = (partner, mention) => () => {
    const before = freshName()
    const after = freshName()
    return edited({
      [source()]: [declare(before), `${declare(after)}\n\nregister(${serial++})`],
      [partner()]: [mention(inPartner(before)), mention(inPartner(after))],
    })
  }
  const addParameter = () => {
    const name = freshName()
    return edited({
      [source()]: [declare(name), `${declare(name, "store, rows")}\n\nregister(${serial++})`],
      [caller()]: [`show(${inPartner(name)}(rows))`, `show(${inPartner(name)}(store, rows))`],
    })
  }
  const growFamily = () => {
    const prefix = freshName().toUpperCase()
    const codes = [...NOUNS, ...VERBS].map((word) => `${prefix}_${word.toUpperCase()}`)
    const lists = (line) => [codes.slice(0, -1).map(line).join("\n"), codes.map(line).join("\n")]
    return edited({
      [source()]: lists((code) => `export const ${code} = 1`),
      [page()]: lists((code) => `- \`${inPartner(code)}\``),
    })
  }
  const addAlone = () => {
    const name = freshName()
    return edited({ [source()]: [declare(name), `${declare(name)}\n${declare(freshName())}`] })
  }
  const kinds = [
    renameWith(caller, (name) => `show(${name}(rows))`),
    renameWith(page, (name) => `Call \`${name}\` first.`),
    addParameter,
    growFamily,
    addAlone,
  ]
  return Array.from({ length: COMMITS }, (_, index) => kinds[index % kinds.length]())
}

/** `inPartner` gives the word by which the other file refers to a name. */
const backtest = (inPartner) => {
  const steps = stepsOf(generator(1), inPartner)
  const start = {}
  for (const { path, before } of steps.flat()) start[path] = `${start[path] ?? ""}${before}\n`
  const repo = project()
  repo.commit("Start", start)
  const trial = Trial.make(3)
  for (const step of steps) {
    const files = step.map(({ path, before, after }) => [path, (text) => text.replace(before, after)])
    repo.commit("Work", Object.fromEntries(files), (made) => trial.judge(made, new Set()))
  }
  return score(trial.answers())
}

const percent = ({ count, of }) => (100 * count) / of

it("finds omitted files by their content alone", { timeout: 120_000 }, () => {
  const { caught, listed, precision, warned } = backtest((name) => name)
  expect(caught.of).toBe(128)
  expect(percent(caught)).toBeGreaterThanOrEqual(55)
  expect(percent(listed)).toBeGreaterThanOrEqual(95)
  expect(percent(precision)).toBeGreaterThanOrEqual(95)
  expect(percent(warned)).toBeLessThanOrEqual(3)
})

it("finds next to none of them in the same history once the files share no names", { timeout: 120_000 }, () => {
  const { listed } = backtest((name) => [...name].reverse().join("").replace(/^\d*/, "x$&"))
  expect(percent(listed)).toBeLessThanOrEqual(5)
})
