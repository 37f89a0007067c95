/**
 * Merges the findings of files that break one rule in the same way. A rule about a folder may be broken by hundreds at
 * once.
 */
import * as MultiMap from "../MultiMap.ts"
import * as Pattern from "../rules/Pattern.ts"
import { type Finding, missingPartners, rulesBehind } from "./Verdict.ts"

/**
 * Returns the key that findings are merged by. It is the file's path, unless the finding comes only from one rule about
 * a folder or glob: then it identifies that rule.
 */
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
