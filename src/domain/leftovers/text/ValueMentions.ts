/** Decides whether a line that has an old value is about the thing that changed, or has that value by chance. */

import * as Markdown from "../../Markdown.ts"
import * as Parts from "../../paths/Parts.ts"
import * as Purpose from "../../paths/Purpose.ts"
import { forRegExp } from "../../Text.ts"
import * as Manifest from "../packages/Manifest.ts"
import type * as TreeListing from "../TreeListing.ts"
import { listsVersions, type NewValue } from "./NewValues.ts"
import * as Syntax from "./Syntax.ts"
import type { TextFile } from "./TextFile.ts"
import * as Words from "./Words.ts"

/** One place where the old value stands. */
export interface ValueMention {
  readonly file: TextFile
  readonly index: number
  /** The line's text on each side of the value. */
  readonly before: string
  readonly after: string
}

type IsAbout = (change: NewValue, mention: ValueMention, listing: TreeListing.TreeListing) => boolean

/** How far above a value a heading may stand and still be its name. */
const LINES_OF_A_SECTION = 8
const VERSION_FIELD = /^\W*(?:\w+\s+){0,3}\W*version\W*(?:\w+\s*)?[:=]\W*$|<version>$/i
const CALLED_A_DEFAULT = /\bdefault(s|ed|ing)?\b[^.;]{0,30}$/i

/** Whether some text has these parts of a name in a row, however they are joined. */
const hasName = (text: string, parts: ReadonlyArray<string>): boolean =>
  parts.length > 0 && ` ${Words.partsOf(text).join(" ")} `.includes(` ${parts.join(" ")} `)

const headingAbove = ({ file, index }: ValueMention): string => {
  const above = file.purpose === "doc" ? file.lines().slice(Math.max(0, index - LINES_OF_A_SECTION), index) : []
  return above.findLast((line, at) => /^(#|\.\. )/.test(line) || /^[-=~^]{3,}$/.test(above[at + 1] ?? "")) ?? ""
}

const isInFence = ({ file, index }: ValueMention): boolean => Markdown.fencedLines(file.lines())[index] === true

/**
 * A test, a script or an example may choose any value. Only prose about the setting, or an assertion, states its
 * default.
 */
const isAboutDefault: IsAbout = ({ name, oldValue }, mention) => {
  const { file, index, before, after } = mention
  const parts = Words.partsOf(name).filter((part) => !part.startsWith("default"))
  const isCalledDefault = CALLED_A_DEFAULT.test(before) || /^\W{0,4}(by |is the |#\s*)?default\b/i.test(after)
  const isNamed = (text: string): boolean =>
    parts.length > 1
      ? hasName(text, parts)
      : new RegExp(`(--|[\`#"'|] ?)${forRegExp(parts[0] ?? name)}\\b`, "i").test(text)
  if (file.purpose === "test")
    return before.includes(name) && Syntax.isAssertion(file.code(), index) && /\b(expect|assert)/.test(before)
  if (!isNamed(before) && !isNamed(headingAbove(mention))) return false
  const isInProse = file.purpose === "doc" ? !isInFence(mention) : !file.code()[index]?.includes(oldValue)
  if (isCalledDefault) return isInProse || file.purpose === "doc" || /["'`][^"'`]*$/.test(before)
  const isExample = file.purpose === "config" && /example|sample|template/.test(file.name)
  const isDistinctive = !/^(true|false|\d)$/i.test(oldValue) || Words.hasWhole(before, name)
  return (isInProse || isExample) && isDistinctive && !/\b(e\.g\.|example|set|try)\b[^,]*$/i.test(before)
}

/** Returns the nearest folder above a file that has a manifest. */
const packageOf = (name: string, listing: TreeListing.TreeListing): string =>
  Parts.foldersAbove(name).find((folder) => Manifest.FILE_NAMES.some((each) => listing.has(`${folder}/${each}`))) ?? ""

/** Whether the text before a version pins this package to it, as in `tool@`, `tool==` or `tool.dev/schemas/`. */
const pins = (before: string, name: string): boolean =>
  new RegExp(String.raw`(?<![\w-])${forRegExp(name)}(?:[@:=]=?[\^~]?|[-_]version\W{1,4}|\.\w+/[\w/]*/)$`, "i").test(
    before,
  )

/**
 * In a monorepo, another package may have the same version by chance. A mention must be in this package, or name it.
 */
const isAboutOwnVersion: IsAbout = ({ cause, name, oldValue, newValue }, { file, index, before }, listing) => {
  const isInPackage = packageOf(file.name, listing) === packageOf(cause, listing)
  if (file.purpose === "test" || file.name.startsWith(".github/")) return false
  if (VERSION_FIELD.test(before) && file.purpose !== "doc" && file.code()[index]?.includes(oldValue)) {
    // A file that has the new version too lists the releases.
    if (file.text().includes(newValue) || listsVersions(file)) return false
    const otherName = Manifest.read(file.name, file.text())?.name ?? ""
    const isRare = !/^0\.[01]\.[01]$|\.0\.0$/.test(oldValue)
    const wrapsIt = name === "" ? Purpose.isProgram(cause) : hasName(otherName, Words.partsOf(Parts.basename(name)))
    return isInPackage || (isRare && wrapsIt && !Parts.folderOf(cause).includes("/"))
  }
  if (name !== "" && pins(before, Parts.basename(name))) return true
  return (
    isInPackage &&
    file.purpose === "doc" &&
    /\b(latest|current)\b[^.]{0,30}$|badge\/version-$|^\W*version\W*$/i.test(before)
  )
}

/** Each package of a monorepo may choose its own version of a dependency. */
const isAboutDependency: IsAbout = ({ name, oldValue }, { file, before }) => {
  if (file.purpose === "test" || Manifest.isManifest(file.name) || oldValue.split(".").length < 3) return false
  const scope = /^@(?!types\/)([^/]+)/.exec(name)?.[1]
  return pins(before, name) || (scope !== undefined && pins(before, scope))
}

const isAboutMinimum: IsAbout = ({ cause, name }, { file, before }, listing) => {
  // In code, a runtime's version usually says when a feature appeared, and not what the package requires.
  if (file.purpose === "test" || file.purpose === "product") return false
  if (packageOf(file.name, listing) !== Parts.folderOf(cause)) return false
  const runtime = name === "rust" ? "rustc?|msrv|toolchain" : `${forRegExp(name)}(?:\\.?js|lang)?`
  return new RegExp(String.raw`\b(?:${runtime})(?![a-z])[^\d]{0,24}$`, "i").test(before)
}

export const IS_ABOUT: Readonly<Record<NewValue["kind"], IsAbout>> = {
  default: isAboutDefault,
  "own version": isAboutOwnVersion,
  dependency: isAboutDependency,
  minimum: isAboutMinimum,
}
