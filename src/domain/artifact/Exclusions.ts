/** Paths that mining neither learns from nor speaks about. */
import ignore from "ignore"
import { once } from "../Lazy.ts"
import * as Location from "./Location.ts"

/**
 * The agents' config files and our runtime. Like the artifact, they land in unrelated commits, so their history says
 * nothing.
 */
const AGENT_CONFIG =
  /(^|\/)(\.(codex|claude|gemini|copilot|cursor)\/|\.github\/(hooks\/|copilot\/|wjson\/|mcp\.json$)|\.mcp\.json$)/

const MOST_ALTERNATIVES = 1_000

/** Expands `*.{md,txt}` into one pattern for each choice, since the .gitignore matcher does not read braces. */
const withoutBraces = (pattern: string): ReadonlyArray<string> => {
  const [group, choices = ""] = /\{([^{},]*,[^{}]*)\}/.exec(pattern) ?? []
  const alternatives = pattern.split("{").reduce((product, part) => product * part.split(",").length, 1)
  if (group === undefined || alternatives > MOST_ALTERNATIVES) return [pattern]
  return choices.split(",").flatMap((choice) => withoutBraces(pattern.replace(group, () => choice)))
}

/** Escapes brackets and a leading #, so that a name such as app/[id]/page.ts matches itself. */
const literally = (pattern: string): string => pattern.replace(/^#|[[\]]/g, "\\$&")

/**
 * Returns a test for excluded paths. The patterns are read as in a .gitignore: the last match decides, and `!` includes
 * a path again. Agent config and artifacts are always excluded.
 */
export const matcher = (patterns: ReadonlyArray<string>): ((path: string) => boolean) => {
  const listed = once(() =>
    ignore({ ignorecase: false, allowRelativePaths: true }).add(
      patterns.flatMap((pattern) => [...new Set([...withoutBraces(pattern), literally(pattern)])]),
    ),
  )
  return (path) =>
    AGENT_CONFIG.test(path) || Location.isStandardName(path) || (patterns.length > 0 && listed().ignores(path))
}
