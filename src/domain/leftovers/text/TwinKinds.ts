/** The ways in which two files can be twins, so that what is added to one belongs in the other. */

import * as Parts from "../../paths/Parts.ts"
import type { Purpose } from "../../paths/Purpose.ts"
import * as Manifest from "../packages/Manifest.ts"
import type * as TreeListing from "../TreeListing.ts"
import * as Entries from "./Entries.ts"
import type { EntryLines, TextFile } from "./TextFile.ts"

export interface TwinKind {
  /** What an entry is called in a message. */
  readonly noun: string
  readonly appliesTo: (file: TextFile) => boolean
  /** Whether an entry added to a file with one purpose belongs in a twin with another. Without this, it always does. */
  readonly spreads?: (changed: Purpose, twin: Purpose) => boolean
  readonly entries: (file: TextFile) => EntryLines
  /** The separate lists that a file holds. Without this, the whole file is one. */
  readonly listsIn?: (file: TextFile) => ReadonlyArray<ReadonlyArray<string>>
  /** The files that could be this one's twins, by their names. Without this, any file could be. */
  readonly candidates?: (name: string, listing: TreeListing.TreeListing) => ReadonlyArray<string>
  /** With fewer entries than this, two files may agree by chance. */
  readonly leastEntries: number
  /** How many entries of a list of this size a twin may lack. */
  readonly mayLack: (size: number) => number
  /** The share of a twin's own entries that must be in the list. */
  readonly leastShareOfTwin: number
  /** Whether a file has a new entry in some other form. */
  readonly hasInOtherForm: (file: TextFile, entry: string) => boolean
}

const LANGUAGE = "[a-z]{2}(?:[-_][A-Za-z]{2,4})?"
const LANGUAGE_IN_A_PATH = new RegExp(`(?<=^|[/._-])${LANGUAGE}(?=[/.])`, "g")
const IS_LANGUAGE = new RegExp(`^${LANGUAGE}$`)

/**
 * Returns the files whose path differs from this one's only in a language code. Any two letters look like such a code,
 * so one of the files must be English, unless the path has a word such as "locale".
 */
const inOtherLanguages = (name: string, listing: TreeListing.TreeListing): ReadonlyArray<string> =>
  Array.from(name.matchAll(LANGUAGE_IN_A_PATH)).flatMap(({ 0: language, index }) => {
    const start = name.slice(0, index)
    const end = name.slice(index + language.length)
    const near = end.includes("/") ? listing.withStem(Parts.stemOf(name)) : listing.filesIn(Parts.folderOf(name))
    const languageOf = (other: string): string =>
      other.startsWith(start) && other.endsWith(end) ? other.slice(index, -end.length) : ""
    const locales = near.filter((other) => IS_LANGUAGE.test(languageOf(other)))
    const isTranslated = /locale|i18n|l10n|lang|transl|messages/i.test(name)
    return isTranslated || locales.some((other) => languageOf(other).startsWith("en")) ? locales : []
  })

const DATA_FILE = /\.(json5?|ya?ml|toml|properties|ini|arb|strings|ftl)$/
const ENVIRONMENT_FILE = /(^|\/)\.?env(\.[\w.]+)?$|\.env$/

const besideIt =
  (isAlike: (name: string, other: string) => boolean) =>
  (name: string, listing: TreeListing.TreeListing): ReadonlyArray<string> =>
    listing.filesIn(Parts.folderOf(name)).filter((other) => isAlike(name, other))

const extensionOf = (name: string): string => name.slice(name.lastIndexOf("."))
const isHidden = (name: string): boolean => /(^|\/)\.[^/]*\//.test(name)
const isProse = ({ purpose }: TextFile): boolean => purpose === "doc"
const none = (): number => 0
const never = (): boolean => false
const hasWord = (file: TextFile, entry: string): boolean => file.text().includes(entry)

/**
 * Whether a file has the row's first cell or clause. A row that is worded differently in the twin still begins the
 * same.
 */
const hasStartOf = (file: TextFile, entry: string): boolean =>
  file.text().includes(/^\W*(.{3,40}?)(?:\s*[|:—–]|\s-\s|$)/.exec(entry)?.[1] ?? entry)

export const TWIN_KINDS: ReadonlyArray<TwinKind> = [
  // Locales.
  {
    noun: "key",
    appliesTo: ({ purpose }) => purpose !== "doc" && purpose !== "test",
    entries: Entries.keys,
    candidates: inOtherLanguages,
    leastEntries: 1,
    mayLack: none,
    leastShareOfTwin: 0.8,
    hasInOtherForm: never,
  },
  // Data files side by side with exactly the same keys, such as themes.
  {
    noun: "key",
    appliesTo: ({ name }) => DATA_FILE.test(name) && !Manifest.isManifest(name) && !isHidden(name),
    entries: Entries.keys,
    candidates: besideIt((name, other) => extensionOf(name) === extensionOf(other)),
    leastEntries: 5,
    mayLack: none,
    leastShareOfTwin: 1,
    hasInOtherForm: never,
  },
  // Files of environment variables side by side.
  {
    noun: "variable",
    appliesTo: ({ name }) => ENVIRONMENT_FILE.test(name),
    entries: Entries.variables,
    candidates: besideIt((_, other) => ENVIRONMENT_FILE.test(other)),
    leastEntries: 2,
    mayLack: none,
    leastShareOfTwin: 0.8,
    hasInOtherForm: hasWord,
  },
  // Any other lists of the same variables, in code, config or a table. Each workflow sets only those that it needs.
  {
    noun: "variable",
    appliesTo: ({ name, purpose }) => purpose !== "test" && !isHidden(name),
    entries: Entries.variables,
    spreads: (changed, twin) => changed === "product" || (changed !== "doc" && twin !== "product"),
    leastEntries: 6,
    mayLack: (size) => Math.floor(size / 10),
    leastShareOfTwin: 0.7,
    hasInOtherForm: hasWord,
  },
  // Twin guides, which may differ in a title and a line or two.
  {
    noun: "line",
    appliesTo: isProse,
    entries: Entries.sentences,
    leastEntries: 3,
    mayLack: (size) => (size < 5 ? 0 : Math.min(5, Math.ceil(size / 20))),
    leastShareOfTwin: 0.8,
    hasInOtherForm: never,
  },
  // One table or list that stands in two documents.
  {
    noun: "row",
    appliesTo: isProse,
    entries: Entries.sentences,
    listsIn: Entries.rowsOfLists,
    leastEntries: 5,
    mayLack: (size) => Math.floor(size / 10),
    leastShareOfTwin: 0,
    hasInOtherForm: hasStartOf,
  },
]
