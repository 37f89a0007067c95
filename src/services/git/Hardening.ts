/** The settings and the environment that git is started with, so that no user's or repository's config can change its answers. */
import type * as Subprocess from "../system/Subprocess.ts"

export type Config = ReadonlyArray<readonly [string, string]>

/** Settings that would change what we parse, or make git start another program. */
export const ALWAYS: Config = [
  // Git before 2.36 would take "false" for the name of a program, and run it.
  ["core.fsmonitor", ""],
  ["core.hooksPath", "/dev/null"],
  // A new mode alone is no change.
  ["core.fileMode", "false"],
  // A larger file is compared as a binary one, which keeps patches small.
  ["core.bigFileThreshold", "1m"],
  ["diff.autoRefreshIndex", "false"],
  ["diff.suppressBlankEmpty", "false"],
  ["diff.orderFile", "/dev/null"],
  ["color.ui", "false"],
  ["color.diff", "false"],
  ["color.grep", "false"],
  ["color.status", "false"],
  ["i18n.logOutputEncoding", "UTF-8"],
  ["log.showRoot", "true"],
  ["log.follow", "false"],
  ["log.decorate", "false"],
  ["log.abbrevCommit", "false"],
  ["log.date", "default"],
  ["status.showStash", "false"],
  ["status.submoduleSummary", "false"],
  ["log.showSignature", "false"],
]
/** Recorded evidence is compared with what git prints, so these settings are put back to their defaults for it. */
const FOR_UNTRUSTED: Config = [
  ["format.pretty", "medium"],
  ["core.abbrev", "auto"],
  ["diff.noprefix", "false"],
  ["diff.mnemonicPrefix", "false"],
  ["diff.relative", "false"],
  ["diff.context", "3"],
  ["grep.lineNumber", "false"],
  ["grep.column", "false"],
  ["grep.fullName", "false"],
  ["grep.patternType", "basic"],
  ["grep.fallbackToNoIndex", "false"],
  ["core.quotePath", "false"],
  ["diff.submodule", "short"],
  ["log.diffMerges", "separate"],
]
const ENVIRONMENT = {
  LC_ALL: "C",
  TZ: "UTC",
  GIT_OPTIONAL_LOCKS: "0",
  GIT_TERMINAL_PROMPT: "0",
  GIT_NO_LAZY_FETCH: "1",
  GIT_ALLOW_PROTOCOL: "",
  GIT_FLUSH: "0",
}

/**
 * The inherited variables that git may see: those that say where it and its config are, and which folders to trust.
 * The rest would aim it at another repository or change what a path means. Git sets such variables for its own hooks.
 */
const INHERITED =
  /^(?!GIT_)|^GIT_(CONFIG_(GLOBAL|SYSTEM|NOSYSTEM|PARAMETERS|KEY_\d+|VALUE_\d+)|EXEC_PATH|CEILING_DIRECTORIES|DISCOVERY_ACROSS_FILESYSTEM|ATTR_NOSYSTEM|TEST_\w+)$/

/** Writes settings as variables, numbered from `first` so that the caller's own stay. `-c` cannot take a key with `=`. */
const asVariables = (config: Config, first: number): Record<string, string> =>
  Object.fromEntries([
    ["GIT_CONFIG_COUNT", String(first + config.length)],
    ...config.flatMap(([key, value], index) => [
      [`GIT_CONFIG_KEY_${first + index}`, key],
      [`GIT_CONFIG_VALUE_${first + index}`, value],
    ]),
  ])

type Environment = Subprocess.Launch["env"]

/** Builds git's environment from ours. `keepsIndexFile` lets git see a `GIT_INDEX_FILE` that we were given. */
export const environmentFor = (own: Environment, config: Config, keepsIndexFile: boolean): Environment => {
  const { GIT_INDEX_FILE, GIT_CONFIG_COUNT } = own
  return {
    ...Object.fromEntries(Object.entries(own).filter(([name]) => INHERITED.test(name))),
    ...(keepsIndexFile && GIT_INDEX_FILE ? { GIT_INDEX_FILE } : {}),
    ...ENVIRONMENT,
    ...asVariables(config, Number(GIT_CONFIG_COUNT) || 0),
  }
}

/** Adds to `ALWAYS` an empty value for each filter among a repository's config keys, which switches that filter off. */
export const withoutFilters = (configKeys: ReadonlyArray<string>, isUntrusted: boolean): Config => [
  ...ALWAYS,
  ...(isUntrusted ? FOR_UNTRUSTED : []),
  ...configKeys
    .filter((key) => /^filter\..*\.(clean|smudge|process|required)$/s.test(key))
    .map((key) => [key, ""] as const),
]
