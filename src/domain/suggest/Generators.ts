/** Rules for files that a command writes: those whose header says so, and lockfiles. */
import * as Predicate from "effect/Predicate"
import * as Result from "effect/Result"
import * as JsonText from "../json/JsonText.ts"
import { isTestFile } from "../paths/Standing.ts"
import * as Text from "../Text.ts"
import { byFile, type CountedCommit } from "./CountedCommits.ts"
import type { SuggestedRule } from "./SuggestedRule.ts"

const LEAST_COMMITS = 3
const MOST_CANDIDATES = 5_000
const MOST_COUNTED = 20
const HEADER_LINES = 12

const LOCKFILES: ReadonlyMap<string, string> = new Map([
  ["package-lock.json", "npm install"],
  ["pnpm-lock.yaml", "pnpm install"],
  ["yarn.lock", "yarn install"],
  ["bun.lock", "bun install"],
  ["Cargo.lock", "cargo update --workspace"],
  ["go.sum", "go mod tidy"],
  ["composer.lock", "composer update --minimal-changes"],
  ["Gemfile.lock", "bundle install"],
  ["poetry.lock", "poetry lock"],
  ["uv.lock", "uv lock"],
])

const INTERPRETERS: ReadonlyMap<string, string> = new Map([
  ["js", "node"],
  ["mjs", "node"],
  ["cjs", "node"],
  ["py", "python"],
  ["rb", "ruby"],
  ["sh", "sh"],
  ["go", "go run"],
])

const RUNNER =
  /(?<=(?:\b(?:[Rr]un|running|with|by|via|using|use):? +|`))((?:npm|pnpm|yarn|bun) run|make|just|(?:bundle exec )?rake|tox -e|cargo xtask|go generate) [\w./:-]*(?:\w|\/\.\.\.)/
const QUOTED_COMMAND =
  /\b(?:generated (?:by|with|using|via)(?: running)?|run(?:ning)?|regenerate\w*(?: with)?):? +([`"'])((?:\w|\.\/)[^`"'\n]{1,120})\1/i

/** A lone name, such as protoc-gen-go, is a tool or a plugin. A command starts a known program, or has an option. */
const RUNNABLE =
  /^(?:\.\/|(?:np[mx]|pnpm|yarn|bunx?|deno|node|make|just|task|bundle|rake|tox|nox|uv|python3?|ruby|php|composer|cargo|go|sh|bash) )|^\S+ (?:.* )?--?[a-z]/

export interface ProjectFiles {
  readonly tree: ReadonlySet<string>
  /** The text of the root's package.json. */
  readonly manifest: string
}

const GENERATING = /gen|build|update|make|sync/i

/**
 * The package script whose command names this path. Its name must sound like generating, since a linter's may name the
 * path too.
 */
const scriptNaming = ({ manifest }: ProjectFiles, path: string): string | undefined => {
  const root = Result.getOrUndefined(JsonText.toValue(manifest))
  const scripts = Predicate.isObject(root) && Predicate.isObject(root.scripts) ? Object.entries(root.scripts) : []
  const [name] = scripts.find(([name, command]) => GENERATING.test(name) && String(command).includes(path)) ?? []
  return name && `npm run ${Text.shellWord(name)}`
}

const toRun = (project: ProjectFiles, script: string): string | undefined => {
  const interpreter = INTERPRETERS.get(script.slice(script.lastIndexOf(".") + 1))
  return scriptNaming(project, script) ?? (interpreter && `${interpreter} ${Text.shellWord(script)}`)
}

/** Whether this is a lockfile at the root whose command we know. */
export const isKnownLockfile = (path: string): boolean => LOCKFILES.has(path)

/** The command that a generated file's header names, or else the one that runs its generator or names the file. */
const commandFor = (project: ProjectFiles, path: string, opening: string, source: string): string | undefined => {
  const header = opening.split("\n", HEADER_LINES).join("\n")
  const named = header.match(/[\w-][\w./-]*\.\w+/g)?.filter((word) => word !== path && project.tree.has(word)) ?? []
  const quoted = QUOTED_COMMAND.exec(header)?.[2]
  const generators = [...named, ...(GENERATING.test(source) ? [source] : [])]
  return (
    (quoted !== undefined && RUNNABLE.test(quoted) ? quoted : undefined) ??
    RUNNER.exec(header)?.[0] ??
    generators.map((script) => toRun(project, script)).find(Boolean) ??
    scriptNaming(project, path)
  )
}

const busiestFirst = (countedCommits: ReadonlyArray<CountedCommit>, tree: ReadonlySet<string>) =>
  [...byFile(countedCommits, tree)].sort(([, left], [, right]) => right.length - left.length)

/** Each file that changed lately, and often enough to cite, with its commits. The busiest come first. */
export const candidates = (
  countedCommits: ReadonlyArray<CountedCommit>,
  tree: ReadonlySet<string>,
): ReadonlyArray<readonly [path: string, past: ReadonlyArray<CountedCommit>]> =>
  busiestFirst(countedCommits, tree)
    .filter(([, past]) => past.length >= LEAST_COMMITS && past.some(({ isRecent }) => isRecent))
    .filter(([path]) => !path.endsWith("ignore") && !isTestFile(path))
    .slice(0, MOST_CANDIDATES)

/** Suggests the rule for a generated file whose text begins with `opening`. Empty if its command cannot be told. */
export const find = (
  project: ProjectFiles,
  what: string,
  past: ReadonlyArray<CountedCommit>,
  opening: string,
): ReadonlyArray<SuggestedRule> => {
  const occasions = past.slice(0, MOST_COUNTED)
  const [source = what, kept = occasions] = busiestFirst(occasions, project.tree).find(([path]) => path !== what) ?? []
  const command = LOCKFILES.get(what) ?? commandFor(project, what, opening, source)
  return command === undefined ? [] : [{ kind: "generated-by", what, command, source, kept, occasions }]
}
