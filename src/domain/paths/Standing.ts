/**
 * Which way a rule may point. People do the work in the source and forget what follows from it, so "the code needs the
 * types" is worth a rule and "the types need the code" is not.
 */
import { isTest, roleOf } from "./Role.ts"

/**
 * `site` is the code and config of the documentation, such as its table of contents. A `plan` changes while its work
 * lasts, and is not kept up afterwards.
 */
export type Standing =
  | "code"
  | "config"
  | "build"
  | "test"
  | "test data"
  | "site"
  | "doc"
  | "plan"
  | "changelog"
  | "types"
  | "schema"
  | "translation"
  | "manifest"
  | "lock"

const TEST_FOLDER = /(^|\/)([a-z]*test|testing)\//i
const TEST_DATA = /(^|\/)(testdata|_*fixtures?_*|_*snapshots_*)\//i
const DOCS_FOLDER = /(^|\/)docs?\//i
const PLAN = /(^|\/)(plans?|adrs?|rfcs?|proposals?)\//i
const CHANGELOG_DATA = /(^|\/)changelog[./]/i
const TYPES = /\.(d\.[cm]?ts|pyi|rb[is])$/
const SCHEMA = /(^|[/._-])(schema|structure)\.(sql|rb|json)$/i
const TRANSLATION = /(^|\/)(locales?|i18n|l10n|translations?)\/(.*\/)?[a-z]{2}([_-][a-z]{2,4})?[./]|\.pot?$/i

/** A test, or the data of one. */
export const isTestFile = (path: string): boolean => isTest(path) || TEST_FOLDER.test(path) || TEST_DATA.test(path)

export const standingOf = (path: string): Standing => {
  const role = roleOf(path)
  if (role === "build") return role
  if (isTestFile(path)) return TEST_DATA.test(path) ? "test data" : "test"
  if (role === "doc" && PLAN.test(path)) return "plan"
  if (role === "config" && CHANGELOG_DATA.test(path)) return "changelog"
  if ((role === "code" || role === "config") && DOCS_FOLDER.test(path)) return "site"
  if (TYPES.test(path)) return "types"
  if (SCHEMA.test(path)) return "schema"
  return role !== "doc" && TRANSLATION.test(path) ? "translation" : role
}

export const isAnyOf =
  (...standings: ReadonlyArray<Standing>) =>
  (path: string): boolean =>
    standings.includes(standingOf(path))

/** Where a change begins. */
export const isSource: (path: string) => boolean = isAnyOf("code", "config")

/** A file that describes the source, and that no compiler ties to it. */
export const isFollower: (path: string) => boolean = isAnyOf("doc", "changelog", "types", "schema", "translation")
