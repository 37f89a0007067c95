/** Adds leftovers to a finding, unless they are excused, and words them. */
import * as Exclusions from "../artifact/Exclusions.ts"
import * as Key from "../Key.ts"
import * as MultiMap from "../MultiMap.ts"
import { isInForce, type Waiver } from "../rules/kinds/Waiver.ts"
import * as Pattern from "../rules/Pattern.ts"
import * as Text from "../Text.ts"
import type { Finding, Leftover, Touched } from "./Verdict.ts"

/**
 * Returns what excuses the leftovers that a touched file caused in the file at `path`, or undefined if nothing does.
 */
export const excuseFor = (
  { rules, key }: Pick<Touched, "rules" | "key">,
  path: string,
  now: number,
): Waiver | "dismissed" | "excluded" | undefined => {
  const { recorded } = rules.workspace
  const partner = Key.fromHost(rules.root, path)
  if (partner === undefined) return undefined
  if (Exclusions.matcher(recorded.exclude())(partner)) return "excluded"
  if (recorded.isDismissed(key, partner)) return "dismissed"
  return recorded.waivers(key).find((waiver) => isInForce(waiver, now) && Pattern.covers(waiver.partner, partner))
}

/** Adds a touched file's leftovers to its finding. They warn, and never deny. */
export const addedTo = (finding: Finding, found: ReadonlyArray<Leftover>, now: number): Finding => {
  if (found.length === 0) return finding
  const byFile = [...MultiMap.groupBy(found, ({ path }) => path)].map(([path, lines]) => ({
    lines,
    excuse: excuseFor(finding, path, now),
  }))
  const leftovers = byFile.flatMap(({ lines, excuse }) => (excuse === undefined ? lines : []))
  const waivers = byFile.flatMap(({ excuse }) => (typeof excuse === "object" ? excuse : []))
  return {
    ...finding,
    leftovers,
    waivers: [...new Set([...finding.waivers, ...waivers])],
    action: leftovers.length > 0 && finding.action !== "deny" ? "warn" : finding.action,
  }
}

/** The files with a leftover that the change did not touch. */
export const untouchedFiles = ({ leftovers }: Finding): ReadonlyArray<string> => [
  ...new Set(leftovers.flatMap(({ path, isInTouchedFile }) => (isInTouchedFile ? [] : path))),
]

const LINES_QUOTED = 3
const LINE_NUMBERS_SHOWN = 12
const FACTS_SHOWN = 3

/** Quotes a leftover's line. A long line is cut so that its stale text stays visible. */
const quoted = ({ text, stale = "" }: Leftover): string => {
  const start = Math.max(0, text.indexOf(stale) - 60)
  return Text.quote(start > 0 ? `…${text.slice(start)}` : text, 160)
}

/** Words one file's leftovers as one sentence, which names the file once and groups the lines by their cause. */
export const inOneFile = (leftovers: ReadonlyArray<Leftover>, base: string): string => {
  const facts = [...MultiMap.groupBy(leftovers, ({ why }) => why)].map(([why, lines], factIndex) => {
    const places = lines.slice(0, LINES_QUOTED).map((each, index) => {
      const isFirst = factIndex === 0 && index === 0
      const place = isFirst ? `${Text.fileName(Key.relativeTo(base, each.path))}:${each.line}` : `line ${each.line}`
      return `${place} ${quoted(each)}`
    })
    const others = lines.slice(LINES_QUOTED).map(({ line }) => line)
    const more = others.length > 0 ? `, and on line ${Text.listSome(others, LINE_NUMBERS_SHOWN, String)}` : ""
    return `${places.join(", ")}${more} (${why})`
  })
  return [Text.listSome(facts, FACTS_SHOWN, String, "; "), leftovers[0]?.remedy].filter(Boolean).join("; ")
}

/** A sentence for each file, in the order given. */
export const byFile = (leftovers: ReadonlyArray<Leftover>, base: string): ReadonlyArray<string> =>
  Array.from(MultiMap.groupBy(leftovers, ({ path }) => path).values(), (own) => inOneFile(own, base))
