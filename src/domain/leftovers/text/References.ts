/** Reads the paths, links and imports in a line, and tells which file each one could mean. */
import { posix } from "node:path"
import { basename, folderOf, stemOf } from "../../paths/Parts.ts"
import type { TreeListing } from "../TreeListing.ts"

export interface Reference {
  /** The text as it stands in the line. */
  readonly written: string
  /** With slashes, and without any alias or variable at its start. */
  readonly path: string
  /** Whether it starts from the folder of the file that has it. If not, it may start from any folder. */
  readonly isRelative: boolean
  /** It names a module, so it may leave out the extension. */
  readonly isImport: boolean
}

const PATH = /(?:https?:\/\/)?[\w@~$.{}()[\]+-]*(?:\/[\w@$.{}()[\]+-]*)+|[\w.-]+\.[A-Za-z]\w*/g
const LINK_TARGET = /\]\(([^)\s]*)/g
/** A quoted path after a word such as `from` or `require`, or alone on its line, as Go lists them. */
const IMPORT =
  /\b(?:import|require|include|mock|importActual|source|load)\s*\(?\s*["'<]|(?:^|[\s}])from\s*["']|^\s*(?:\w+ )?"[\w.-]+\/[\w./-]*"$/
/** The URL of a file on the main branch at GitHub or a similar host. The first group is the file's path. */
const HOSTED_FILE_URL =
  /^https?:\/\/.*\/(?:blob|tree|raw|raw\.githubusercontent\.com\/[^/]+\/[^/]+)\/(?:main|master|HEAD)\/(.+)/
/** Python's and Java's dotted names, Rust's `mod`, and Ruby's `require_relative`. */
const MODULE =
  /^\s*(?:from|import(?: static)?|(?:pub(?:\(\w+\))? )?mod(?= \w+;)|require_relative)\s+["']?(\.*)([\w.]*)(?:["';]|\s+import\s+\(?([\w, ]+)|\s+as\b|\s*$)/

const pathReference = (written: string, isImport: boolean, isLink: boolean): ReadonlyArray<Reference> => {
  const local = /^https?:/.test(written) ? HOSTED_FILE_URL.exec(written)?.[1] : written
  if (local === undefined) return []
  const isRelative = /^\.\.?\//.test(local) || (isLink && local === written && !local.startsWith("/"))
  const path = local.replace(/^(?:[@~]\/|.*[$}][^/]*\/|\/)/, "").replace(/\/+$/, "")
  return path === "" ? [] : [{ written, path, isRelative, isImport }]
}

const moduleReferences = (line: string): ReadonlyArray<Reference> => {
  const [, dots = "", dotted, members = ""] = MODULE.exec(line) ?? []
  if (dotted === undefined) return []
  const isRelative = dots !== "" || /^\s*(pub|mod|require_relative)/.test(line)
  const start = "../".repeat(Math.max(0, dots.length - 1))
  const names = [dotted, ...(members.match(/\w+/g) ?? []).map((member) => (dotted ? `${dotted}.${member}` : member))]
  return names.filter(Boolean).map((name) => ({
    written: name === dotted ? dots + name : basename(name.replaceAll(".", "/")),
    path: start + name.replaceAll(".", "/"),
    isRelative,
    isImport: true,
  }))
}

/** Drops the punctuation of the sentence or the code around a path, but keeps the brackets of `app/[id]/page.ts`. */
const trimmed = (token: string): string => token.replace(/^(?:[\w.]*\((?![\w-]+\)\/)|[[{])+|[.)\]}]+$/g, "")

/** Returns every path, link target and imported module in a line. */
export const inLine = (line: string): ReadonlyArray<Reference> => {
  const isImport = IMPORT.test(line)
  const links = Array.from(line.matchAll(LINK_TARGET), ([, target = ""]) => target.replace(/[#?].*/, ""))
  const tokens =
    line
      .replace(LINK_TARGET, " ")
      .replace(/[\w./-]*\*+[\w./*-]*\/[\w./*-]*/g, " ")
      .match(PATH) ?? []
  return [
    ...links.flatMap((link) => pathReference(link, true, true)),
    ...tokens.flatMap((token) => pathReference(trimmed(token), isImport, false)),
    ...moduleReferences(line),
  ]
}

const CODE_EXTENSION = /\.(?:d\.ts|[cm]?[jt]sx?|py|pyi|rb|rs|java|kt|scala|php|vue|svelte|lua|mdx?|rst|json|s?css)$/
const STANDS_FOR_ITS_FOLDER = /\/(?:index|__init__|mod|README)$/

/** Returns the ways to refer to a file: by its whole name and, as a module, without its extension or by its folder. */
const spellingsOf = (name: string, { isImport, isRelative }: Reference): ReadonlyArray<string> => {
  const bare = name.replace(CODE_EXTENSION, "")
  if (!isImport && !isRelative) return [name]
  // TypeScript is imported by the name of what it compiles to.
  return [name, bare, bare.replace(STANDS_FOR_ITS_FOLDER, ""), name.replace(/\.([cm]?)tsx?$/, ".$1js")]
}

/** Whether a reference in the file `from` could mean this file or folder. */
export const mayMean = (reference: Reference, from: string, name: string): boolean => {
  const spellings = spellingsOf(name, reference)
  const path = posix.normalize(reference.path)
  // Go imports a folder by its path under the module's address.
  const isUnderAnAddress = reference.isImport && /^\w+\.\w+\//.test(path) && path.endsWith(`/${name}`)
  if (!reference.isRelative)
    return isUnderAnAddress || spellings.some((each) => each === path || each.endsWith(`/${path}`))
  // A command or a link is often written from the top of the checkout, wherever it stands.
  return spellings.includes(posix.join(folderOf(from), path)) || spellings.includes(path)
}

/** Whether a reference in the file `from` could mean anything that the tree has. */
export const resolves = (reference: Reference, from: string, listing: TreeListing): boolean => {
  const stem = stemOf(reference.isRelative ? posix.join(folderOf(from), reference.path) : reference.path)
  return listing.withStem(stem).some((name) => mayMean(reference, from, name))
}
