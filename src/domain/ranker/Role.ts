/** What a file is for, and what it is called, judged by its path alone. */
import * as FileKind from "../mining/FileKind.ts"

export const ROLES = ["code", "test", "doc", "changelog", "config", "manifest", "lock", "build"] as const
export type Role = (typeof ROLES)[number]

export interface Place {
  readonly role: Role
  /** With its closing slash, or empty at the root. */
  readonly folder: string
  readonly extension: string
  /** The file's name up to its first dot. */
  readonly title: string
  /** The title without a test affix. For `index.ts` and its like, the folder's name. */
  readonly stem: string
}

const CHANGELOG = /(^|\/)(change-?(s|log)|history|news|release[-_]?notes|\.changeset)[^/]*(\/|$)/i
const MANIFEST =
  /^(package\.json|go\.mod|cargo\.toml|pyproject\.toml|composer\.json|pom\.xml|gemfile|setup\.(py|cfg)|.*\.(gemspec|csproj)|requirements.*\.(txt|in))$/i
const BUILD = /makefile|dockerfile|^cmakelists|^build(\.|$)|\.(am|ac|mk|cmake|gradle|kts|gypi?|bazel|sh|bat)$/i
const PROSE = /\.(mdx?|rst|adoc|txt|texi|pod|[1-9])$|^(readme|authors)$/i
const TEST_AFFIX = /^tests?[-_]|[-_](tests?|spec)$|(?<=[a-z])(Tests?|Spec)$/
const NAMED_BY_FOLDER = /^(index|mod|main|lib|__init__|readme)$/i

const roleOf = (path: string, name: string): Role => {
  const { kind, isTest } = FileKind.describe(path)
  if (isTest || /(^|\/)(testdata|fixtures|__snapshots__)\//.test(path)) return "test"
  if (kind === "lock") return "lock"
  if (MANIFEST.test(name)) return "manifest"
  if (BUILD.test(name)) return "build"
  if (kind === "doc" || PROSE.test(name)) return CHANGELOG.test(path) ? "changelog" : "doc"
  return kind === "config" || name.startsWith(".") ? "config" : "code"
}

export const parentOf = (folder: string): string => folder.slice(0, folder.lastIndexOf("/", folder.length - 2) + 1)

export const placeOf = (path: string): Place => {
  const folder = path.slice(0, path.lastIndexOf("/") + 1)
  const name = path.slice(folder.length)
  const title = name.split(".").find((part) => part !== "") ?? name
  const bare = title.replace(TEST_AFFIX, "")
  return {
    role: roleOf(path, name),
    folder,
    extension: name.includes(".") ? name.slice(name.lastIndexOf(".")) : "",
    title,
    stem: NAMED_BY_FOLDER.test(bare) && folder !== "" ? folder.slice(parentOf(folder).length, -1) : bare,
  }
}

export const bitOf = (role: Role): number => 1 << ROLES.indexOf(role)

export const isProse = (role: Role): boolean => role === "doc" || role === "changelog"
