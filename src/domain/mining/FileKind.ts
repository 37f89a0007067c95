/** What a path's name says about it, in terms that hold across ecosystems. */

export const KINDS = ["code", "test", "doc", "config", "lock"] as const
export type Kind = (typeof KINDS)[number]

export interface FileFacts {
  readonly kind: Kind
  readonly isTest: boolean
  /** The name without its extension or test affix. */
  readonly stem: string
}

const TEST = /(^|\/)(tests?|__tests__|spec)\/|[._](test|spec)\.|(^|\/)test_|[a-z]Tests?\.\w+$/
const LOCK = /(\.lock|-lock\.\w+|\.sum)$/
const CONFIG = /\.(ya?ml|toml|json|ini|cfg|mod)$|requirements.*\.(txt|in)$/
const DOC = /\.(md|rst|txt)$|(^|\/)(change(s|log)|history|news|release-notes)$/
const ANCILLARY_FOLDER = /(^|\/)(docs?|testdata|examples?|\.github)\//i

export const describe = (path: string): FileFacts => {
  const lower = path.toLowerCase()
  const isTest = TEST.test(path)
  const name = path.slice(path.lastIndexOf("/") + 1).split(".")[0] ?? ""
  return {
    kind: LOCK.test(lower)
      ? "lock"
      : CONFIG.test(lower)
        ? "config"
        : DOC.test(lower)
          ? "doc"
          : isTest
            ? "test"
            : "code",
    isTest,
    stem: name.replace(/^test_|_(test|spec)$|(?<=[a-z])Tests?$/, "").toLowerCase(),
  }
}

/** The same, remembered: a replay asks about each path many times. */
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

export const isProductCode = (path: string): boolean => describe(path).kind === "code" && !ANCILLARY_FOLDER.test(path)

/** Manifests, lockfiles and changelogs. They are easy catches, so the code-only figure leaves them out. */
export const isBookkeeping = (path: string): boolean => {
  const name = path.slice(path.lastIndexOf("/") + 1).toLowerCase()
  return (
    [
      "package.json",
      "package-lock.json",
      "pnpm-lock.yaml",
      "go.mod",
      "go.sum",
      "cargo.toml",
      "pyproject.toml",
    ].includes(name) ||
    /(^|\/)requirements[^.]*\.(txt|in)$/i.test(path) ||
    /\.lock$|^(changelog|changes|history|news|release-notes)(\.(md|rst|txt))?$/.test(name)
  )
}
