/** How the first release sorts paths. Its stored data is keyed by these kinds, so they must never change. */
import { basename } from "../../paths/Parts.ts"

export const KINDS = ["code", "test", "doc", "config", "lock"] as const
export type FileKind = (typeof KINDS)[number]

export interface FileFacts {
  readonly kind: FileKind
  readonly isTest: boolean
  /** The name without its extension or test affix. */
  readonly stem: string
}

const TEST = /(^|\/)(tests?|__tests__|spec)\/|[._](test|spec)\.|(^|\/)test_|[a-z]Tests?\.\w+$/
const LOCK = /(\.lock|-lock\.\w+|\.sum)$/
const CONFIG = /\.(ya?ml|toml|json|ini|cfg|mod)$|requirements.*\.(txt|in)$/
const DOC = /\.(md|rst|txt)$|(^|\/)(change(s|log)|history|news|release-notes)$/

const kindOf = (lowerCasePath: string, isTest: boolean): FileKind => {
  if (LOCK.test(lowerCasePath)) return "lock"
  if (CONFIG.test(lowerCasePath)) return "config"
  if (DOC.test(lowerCasePath)) return "doc"
  return isTest ? "test" : "code"
}

const describe = (path: string): FileFacts => {
  const isTest = TEST.test(path)
  const name = basename(path).split(".")[0] ?? ""
  return {
    kind: kindOf(path.toLowerCase(), isTest),
    isTest,
    stem: name.replace(/^test_|_(test|spec)$|(?<=[a-z])Tests?$/, "").toLowerCase(),
  }
}

/** Makes a function that describes each path once, since a replay asks about it many times. */
export const describer = (): ((path: string) => FileFacts) => {
  const known = new Map<string, FileFacts>()
  return (path) => {
    const facts = known.get(path) ?? describe(path)
    known.set(path, facts)
    return facts
  }
}

/** A test and the file that it is named after. */
export const areTwins = (left: FileFacts, right: FileFacts): boolean =>
  left.isTest !== right.isTest && left.stem === right.stem && left.stem !== ""
