/** Finds the named values that a change has replaced: defaults, versions and minimum versions. */

import * as MultiMap from "../../MultiMap.ts"
import { basename } from "../../paths/Parts.ts"
import * as Manifest from "../packages/Manifest.ts"
import { detached, type EditedFile } from "../Search.ts"
import type { TextFile } from "./TextFile.ts"
import * as Words from "./Words.ts"

export interface NewValue {
  /** The changed file. */
  readonly cause: string
  readonly kind: "default" | "own version" | "dependency" | "minimum"
  /** What has the value: a setting, a package or a runtime. It is empty for a version whose package has no name. */
  readonly name: string
  readonly oldValue: string
  readonly newValue: string
}

interface Setting {
  readonly name: string
  readonly value: string
}

const MOST_OWN_VERSIONS = 2
const VERSION = /\d+(?:\.\d+)*/
const LITERAL = String.raw`(?<value>(?<![\w.])(?:\d[\d_]*(?:\.\d+)*|true|false|True|False)(?![\w.])|"[^"\s]{2,60}"|'[^'\s]{2,60}')`
const KEYWORDS = String.raw`(?:(?:export|pub(?:\(\w+\))?|public|private|static|final|readonly|const|let|var|val|int|long|String)\s+)*`

/** A name, perhaps a type, and then nothing but a literal. */
const ASSIGNMENT = new RegExp(
  String.raw`^\s*(?:#\s*define\s+|${KEYWORDS}(?:self\.)?)["']?(?<name>[A-Za-z_][\w.-]*)["']?(?::\s*[\w&<>' ]+?| \w+)?\s*(?::=|=>|[:=]|(?<=define.*))\s*${LITERAL}\s*[,;]?\s*$`,
)
/** Matches a flag, an environment variable or a key, followed on the same line by its default value. */
const WITH_A_DEFAULT = [
  String.raw`["']--(?<name>[A-Za-z][\w-]+)[^"']*["'].*?\b[Dd]efault\w*\s*[:=(]\s*${LITERAL}`,
  String.raw`(?:[Ee]nv\w*|get|fetch|Int|String|Bool|SetDefault)\(\s*(?:&[\w.]+,\s*)?["'](?<name>[A-Za-z][\w.-]+)["'],\s*${LITERAL}`,
  String.raw`(?<name>[A-Za-z_]\w+)["'\])]*\s*(?:\?\?|\|\|)\s*${LITERAL}`,
  String.raw`^\s*(?<name>[A-Za-z_]\w+)\s*[:=].*?(?:\.default\(|\bdefault=)${LITERAL}`,
].map((source) => new RegExp(source))

const HOLDS_DEFAULTS = /default|config|setting|option|constant|values/i

/** Whether an assignment sets a default or a constant, and is not a step of some computation. */
const isSetting = (name: string, file: TextFile, index: number): boolean => {
  const line = file.code()[index] ?? ""
  const isInDefaults = HOLDS_DEFAULTS.test(basename(file.name))
  if (file.purpose === "config") return isInDefaults || /version/i.test(name)
  if (/^\S/.test(line) || name === name.toUpperCase() || /default|version/i.test(name)) return true
  const opener = file.code().findLast((above, at) => at < index && /^\w/.test(above)) ?? ""
  return !/\b(const|let|var)\b/.test(line) && (isInDefaults || HOLDS_DEFAULTS.test(opener))
}

const settingAt = (file: TextFile, index: number): Setting | undefined => {
  const line = file.code()[index] ?? ""
  const fallback = WITH_A_DEFAULT.map((pattern) => pattern.exec(line)).find(Boolean)
  const { name, value } = (fallback ?? ASSIGNMENT.exec(line))?.groups ?? {}
  if (name === undefined || value === undefined || (!fallback && !isSetting(name, file, index))) return undefined
  return { name: detached(name), value: detached(value.replace(/^["']|["']$/g, "")) }
}

/** Maps each setting on these lines to its value. A name that is set twice is left out, since it has no one value. */
const settingsOn = (file: TextFile, indexes: ReadonlyArray<number>): ReadonlyMap<string, string> => {
  const settings = indexes.flatMap((index) => settingAt(file, index) ?? [])
  const byName = [...MultiMap.groupBy(settings, ({ name }) => name).values()]
  return new Map(byName.flatMap(([only, another]) => (only && !another ? [[only.name, only.value]] : [])))
}

/** Whether a file has several version fields, as a catalogue does. None of them is then the package's own version. */
export const listsVersions = (file: TextFile): boolean =>
  (file.text().match(/^\W*version\W*[:=]\W*\d+\.\d/gim)?.length ?? 0) > MOST_OWN_VERSIONS

const inCode = ({ name: cause, before, after, removed, added }: EditedFile): ReadonlyArray<NewValue> => {
  const isProductOrConfig = after?.purpose === "product" || after?.purpose === "config"
  if (before === undefined || !isProductOrConfig || cause.startsWith(".github/") || after.isNeverUpdated()) return []
  const earlier = settingsOn(before, removed)
  return [...(earlier.size === 0 ? [] : settingsOn(after, added))].flatMap(
    ([name, newValue]): ReadonlyArray<NewValue> => {
      const oldValue = earlier.get(name)
      if (oldValue === undefined || oldValue === newValue) return []
      const isOwnVersion = Words.partsOf(name).join() === "version" && /^v?\d+\.\d+\.\d+/.test(oldValue)
      if (isOwnVersion && listsVersions(after)) return []
      return [
        { cause, kind: isOwnVersion ? "own version" : "default", name: isOwnVersion ? "" : name, oldValue, newValue },
      ]
    },
  )
}

const inManifest = (cause: string, before: Manifest.Manifest, after: Manifest.Manifest): ReadonlyArray<NewValue> => {
  const changed = (kind: NewValue["kind"], list: "dependencies" | "runtimes"): ReadonlyArray<NewValue> =>
    after[list].flatMap(({ name, spec }) => {
      const earlier = before[list].filter((each) => each.name === name).map((each) => each.spec)
      const oldValue = earlier.includes(spec) ? undefined : VERSION.exec(earlier[0] ?? "")?.[0]
      const newValue = VERSION.exec(spec)?.[0]
      return oldValue && newValue && oldValue !== newValue ? { cause, kind, name, oldValue, newValue } : []
    })
  const own: ReadonlyArray<NewValue> =
    before.version && after.version && before.version !== after.version
      ? [{ cause, kind: "own version", name: after.name ?? "", oldValue: before.version, newValue: after.version }]
      : []
  // `prisma` before `@prisma/client`, so that a line which pins the first is said to be about it.
  const dependencies = changed("dependency", "dependencies").toSorted(
    (left, right) => left.name.length - right.name.length,
  )
  return [...own, ...dependencies, ...changed("minimum", "runtimes")]
}

export const newValuesIn = (file: EditedFile): ReadonlyArray<NewValue> => {
  if (file.removed.length === 0 || file.added.length === 0) return []
  if (!Manifest.isManifest(file.name)) return inCode(file)
  const before = Manifest.read(file.name, file.before?.text())
  const after = Manifest.read(file.name, file.after?.text())
  return before && after ? inManifest(file.name, before, after) : []
}
