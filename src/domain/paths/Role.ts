/**
 * The one classifier of paths: what a file is for and what it is called, by its path alone. Purpose.ts and Standing.ts
 * divide these roles further, for leftovers and for suggested rules. The ranker was trained on these roles, so a change
 * to them needs a new training.
 */
import { basename, prefixOf } from "./Parts.ts"

export const ROLES = ["code", "test", "doc", "changelog", "config", "manifest", "lock", "build"] as const
export type Role = (typeof ROLES)[number]

export interface PathInfo {
  readonly role: Role
  /** With its closing slash, or empty at the root. */
  readonly folder: string
  readonly extension: string
  /** The file's name up to its first dot. */
  readonly title: string
  /** The title without a test affix. For `index.ts` and its like, the folder's name. */
  readonly stem: string
}

const TEST = /(^|\/)(tests?|__tests__|spec)\/|[._](test|spec)\.|(^|\/)test_|[a-z]Tests?\.\w+$/
const TEST_DATA = /(^|\/)(testdata|fixtures|__snapshots__)\//
const LOCK = /(\.lock|-lock\.\w+|\.sum)$/i
const CONFIG = /\.(ya?ml|toml|json|ini|cfg|mod)$|requirements.*\.(txt|in)$/i
const CHANGELOG = /(^|\/)(change-?(s|log)|history|news|release[-_]?notes|\.changeset)[^/]*(\/|$)/i
const MANIFEST =
  /^(package\.json|go\.mod|cargo\.toml|pyproject\.toml|composer\.json|pom\.xml|gemfile|setup\.(py|cfg)|.*\.(gemspec|csproj)|requirements.*\.(txt|in))$/i
const BUILD = /makefile|dockerfile|^cmakelists|^build(\.|$)|\.(am|ac|mk|cmake|gradle|kts|gypi?|bazel|sh|bat)$/i
const PROSE = /\.(mdx?|rst|adoc|txt|texi|pod|[1-9])$|^(readme|authors|change(s|log)|history|news|release-notes)$/i
const TEST_AFFIX = /^tests?[-_]|[-_](tests?|spec)$|(?<=[a-z])(Tests?|Spec)$/
const NAMED_BY_FOLDER = /^(index|mod|main|lib|__init__|readme)$/i

/** Whether the path is named like a test, or lies in a folder of tests. */
export const isTest = (path: string): boolean => TEST.test(path)

export const roleOf = (path: string): Role => {
  const name = basename(path)
  if (isTest(path) || TEST_DATA.test(path)) return "test"
  if (LOCK.test(path)) return "lock"
  if (MANIFEST.test(name)) return "manifest"
  if (BUILD.test(name)) return "build"
  if (PROSE.test(name)) return CHANGELOG.test(path) ? "changelog" : "doc"
  return CONFIG.test(path) || name.startsWith(".") ? "config" : "code"
}

export const parentOf = (folder: string): string => folder.slice(0, folder.lastIndexOf("/", folder.length - 2) + 1)

export const pathInfoOf = (path: string): PathInfo => {
  const folder = prefixOf(path)
  const name = path.slice(folder.length)
  const title = name.split(".").find((part) => part !== "") ?? name
  const bare = title.replace(TEST_AFFIX, "")
  return {
    role: roleOf(path),
    folder,
    extension: name.includes(".") ? name.slice(name.lastIndexOf(".")) : "",
    title,
    stem: NAMED_BY_FOLDER.test(bare) && folder !== "" ? folder.slice(parentOf(folder).length, -1) : bare,
  }
}

/** A set of roles is stored as a number with these bits. */
export const bitOf = (role: Role): number => 1 << ROLES.indexOf(role)

export const isLockfile = (path: string): boolean => roleOf(path) === "lock"

export const isProse = (role: Role): boolean => role === "doc" || role === "changelog"

const ANCILLARY_FOLDER = /(^|\/)(docs?|examples?|\.github)\//i

/** Whether a file is code, or builds it, outside the docs and examples. Only such a file is mined as fragile. */
export const isProductCode = (path: string): boolean =>
  ["code", "build"].includes(roleOf(path)) && !ANCILLARY_FOLDER.test(path)

const BOOKKEEPING = new RegExp(
  [
    String.raw`(^|/)(package(-lock)?\.json|pnpm-lock\.yaml|go\.(mod|sum)|cargo\.toml|pyproject\.toml)$`,
    String.raw`(^|/)requirements[^.]*\.(txt|in)$|\.lock$`,
    String.raw`(^|/)(changelog|changes|history|news|release-notes)(\.(md|rst|txt))?$`,
  ].join("|"),
  "i",
)

/**
 * The common manifests, lockfiles and changelogs. They are easy to catch, so a backtest also gives a figure without
 * them.
 */
export const isBookkeeping = (path: string): boolean => BOOKKEEPING.test(path)

const DEPENDENCY_FILE = new RegExp(
  [
    String.raw`(\.lock|\.lockfile|[.-]lock\.\w+|\.lockb|\.csproj|\.gemspec|\.versions\.toml)$`,
    String.raw`(^|/)(package\.json|composer\.json|go\.(mod|sum)|cargo\.toml|pyproject\.toml|gemfile|pipfile|pom\.xml)$`,
    String.raw`(^|/)(build\.gradle(\.kts)?|requirements[^/]*\.(txt|in))$`,
  ].join("|"),
  "i",
)

/** Whether a file lists dependencies, so that a commit of such files alone is a version bump. */
export const listsDependencies = (path: string): boolean => DEPENDENCY_FILE.test(path)
