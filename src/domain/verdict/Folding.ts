/** A rule about a folder may be broken by hundreds of files at once. A reader should hear of it once. */
import * as MultiMap from "../MultiMap.ts"
import * as Pattern from "../rules/Pattern.ts"
import { type Finding, missingPartners, rulesBehind } from "./Verdict.ts"

/** What a finding is about: its file or, if all that it says comes from one rule about many files, that rule. */
export const topicOf = (finding: Finding): string => {
  const { path, action, fragility, gaps, leftovers, waivers, rules } = finding
  const [rule, another] = rulesBehind(finding)
  const saysMore =
    another !== undefined ||
    fragility !== undefined ||
    waivers.length + leftovers.length > 0 ||
    gaps.some((gap) => !gap.rule)
  if (rule === undefined || saysMore || Pattern.isFile(rule.path)) return path
  return [rules.root, rule.path, action, gaps[0]?.rule?.ifAdded, ...missingPartners(finding)].join("\0")
}

/** Keeps the first finding on each topic, and counts the others in its `alike`. */
export const fold = (findings: ReadonlyArray<Finding>): ReadonlyArray<Finding> =>
  findings.some((finding) => rulesBehind(finding).length > 0)
    ? [...MultiMap.groupBy(findings, topicOf).values()].flatMap(([first, ...others]) =>
        first === undefined ? [] : { ...first, alike: others.length },
      )
    : findings
