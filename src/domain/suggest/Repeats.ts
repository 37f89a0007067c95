/** One habit shows up as many rules: for a folder and for its globs, for the sources and for their tests. */

import { isSource } from "../paths/Standing.ts"
import * as Text from "../Text.ts"
import type { Patterns } from "./Patterns.ts"
import { mostly, type OneWay, surenessOf } from "./SuggestedRule.ts"

/** A narrower rule says more, so it is preferred if it was kept nearly as often. */
const LEAST_KEPT_BY_NARROWER = 0.9

/** Keeps the best rule for each habit and partner. */
export const without = ({ membersOf, isWithin }: Patterns, rules: ReadonlyArray<OneWay>): ReadonlyArray<OneWay> => {
  const sizeOf = (pattern: string): number => membersOf(pattern).length
  const overlap = (one: string, other: string): boolean => isWithin(one, other) || isWithin(other, one)
  const depthOf = ({ what, needs }: OneWay): number => `${what}${needs}`.split("/").length
  const textOf = (rule: OneWay): string => (rule.kind === "if-added" ? rule.text : "")
  const startsInSource = ({ what }: OneWay): number => Number(membersOf(what).some(isSource))

  const isInside = (inner: string, outer: string): boolean => sizeOf(inner) < sizeOf(outer) && isWithin(inner, outer)

  const isNarrower = (rule: OneWay, than: OneWay): boolean =>
    rule.kind === than.kind &&
    rule.kept.length >= LEAST_KEPT_BY_NARROWER * than.kept.length &&
    (rule.what === than.what
      ? isInside(rule.needs, than.needs)
      : rule.needs === than.needs && isInside(rule.what, than.what))

  const bestFirst = (left: OneWay, right: OneWay): number =>
    startsInSource(right) - startsInSource(left) ||
    Number(right.overlap !== undefined) - Number(left.overlap !== undefined) ||
    surenessOf(right) - surenessOf(left) ||
    sizeOf(left.what) - sizeOf(right.what) ||
    sizeOf(left.needs) - sizeOf(right.needs) ||
    depthOf(right) - depthOf(left) ||
    textOf(right).length - textOf(left).length ||
    Text.byCodeUnit(left.what, right.what)

  const repeats = (rule: OneWay, better: OneWay): boolean =>
    overlap(rule.needs, better.needs) &&
    (overlap(rule.what, better.what) || mostly(rule.kept, (counted) => better.kept.includes(counted)))

  const chosen: Array<OneWay> = []
  for (const rule of rules.filter((wide) => !rules.some((rule) => isNarrower(rule, wide))).sort(bestFirst)) {
    if (!chosen.some((better) => repeats(rule, better))) chosen.push(rule)
  }
  return chosen
}
