/** Paths that mining neither learns from nor speaks about. */
import ignore from "ignore"
import { once } from "../Lazy.ts"
import * as Location from "./Location.ts"

/** The agents' config and our runtime. Like the artifact, they change with whatever commit happens to refresh them. */
const AGENT_CONFIG =
  /(^|\/)(\.(codex|claude|gemini|copilot|cursor)\/|\.github\/(hooks\/|copilot\/|wjson\/|mcp\.json$)|\.mcp\.json$)/

const MOST_ALTERNATIVES = 1_000

/** Spells out `*.{md,txt}`, which .gitignore lacks and our patterns allow. */
const withoutBraces = (pattern: string): ReadonlyArray<string> => {
  const [group, choices = ""] = /\{([^{},]*,[^{}]*)\}/.exec(pattern) ?? []
  const alternatives = pattern.split("{").reduce((product, part) => product * part.split(",").length, 1)
  if (group === undefined || alternatives > MOST_ALTERNATIVES) return [pattern]
  return choices.split(",").flatMap((choice) => withoutBraces(pattern.replace(group, () => choice)))
}

/** A name such as app/[id]/page.ts, read as a pattern, would not match itself. */
const literally = (pattern: string): string => pattern.replace(/^#|[[\]]/g, "\\$&")

/** Reads the patterns as the lines of a .gitignore: the last that matches decides, and `!` takes a path back in. */
export const matcher = (patterns: ReadonlyArray<string>): ((path: string) => boolean) => {
  const listed = once(() =>
    ignore({ ignorecase: false, allowRelativePaths: true }).add(
      patterns.flatMap((pattern) => [...new Set([...withoutBraces(pattern), literally(pattern)])]),
    ),
  )
  return (path) =>
    AGENT_CONFIG.test(path) || Location.isStandardName(path) || (patterns.length > 0 && listed().ignores(path))
}
