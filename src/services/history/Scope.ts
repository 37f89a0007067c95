/** The part of a repository whose history is read. Each scope has an index of its own. */
import * as Exclusions from "../../domain/artifact/Exclusions.ts"
import * as Key from "../../domain/Key.ts"
import type { RuleSet } from "../../domain/verdict/Verdict.ts"
import type { Subtree } from "../git/CommitLog.ts"

export interface Scope extends Subtree {
  /** The patterns of `manual.excludeFromMining`. */
  readonly exclude: ReadonlyArray<string>
}

/** The scope of the artifact at `root`, which need not exist yet. */
export const scopeAt = (checkout: string, root: string, rules: RuleSet | undefined): Scope => ({
  root,
  checkout,
  exclude: rules?.workspace.recorded.exclude() ?? [],
})

/** Undefined for rules outside a git repository. */
export const scopeOf = (rules: RuleSet): Scope | undefined =>
  rules.checkout === undefined ? undefined : scopeAt(rules.checkout, rules.root, rules)

/** Whether a path can be a key, and can be named to git on one line. U+FFFD stands for bytes that are not UTF-8. */
export const isNameable = (path: string): boolean => Key.isKey(path) && !/[\n\ufffd]/.test(path)

/** Makes a test of whether a path is read. It remembers its answers, since a history names each path many times. */
export const pathFilter = ({ exclude }: Scope): ((path: string) => boolean) => {
  const isExcluded = Exclusions.matcher(exclude)
  const known = new Map<string, boolean>()
  return (path) => {
    const isKept = known.get(path) ?? (isNameable(path) && !isExcluded(path))
    known.set(path, isKept)
    return isKept
  }
}
