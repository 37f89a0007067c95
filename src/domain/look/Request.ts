/** The words that ask a model for a second look. docs/second-look.md has the trial that measured them. */
import * as Key from "../Key.ts"
import * as Role from "../paths/Role.ts"
import * as Text from "../Text.ts"
import { type FileWork, linesIn } from "./Backlog.ts"
import { CONFIG_KEY } from "./Setting.ts"

interface Search {
  readonly words: string
  /** Whether the search is worth asking for, given this file's edit. */
  readonly appliesTo: (file: FileWork) => boolean
}

const SEARCHES: ReadonlyArray<Search> = [
  {
    words: "The same code or bug elsewhere: copies, siblings, other platforms and entry points.",
    appliesTo: ({ status }) => status === "modified",
  },
  {
    words: "The old text of whatever you removed, renamed or gave a new value, in code, comments, docs and config.",
    appliesTo: ({ status, removed }) => removed > 0 || status === "deleted",
  },
  {
    words:
      "The lists, registries, docs and locales that name the older siblings of whatever you added. Search for a sibling's name.",
    appliesTo: ({ status, added }) => added > 0 || status === "added",
  },
]

const MOST_FILES_NAMED = 5
const MOST_BYTES_OF_NAMES = 200

/** Lists the first few files by name, and counts the rest. */
const namesOf = (files: ReadonlyArray<FileWork>, base: string): string => {
  const names = files.map(({ path }) => Text.fileName(Key.relativeTo(base, path)))
  const fits = (count: number): boolean => Buffer.byteLength(names.slice(0, count).join(", ")) <= MOST_BYTES_OF_NAMES
  let count = MOST_FILES_NAMED
  while (count > 1 && !fits(count)) count--
  return Text.listSome(names, count, String)
}

/** Words the search for generated files. It mentions lockfiles only if a package manifest changed. */
const derivedFiles = (files: ReadonlyArray<FileWork>): string =>
  files.some(({ path }) => Role.roleOf(Key.relativeTo(Key.folderOf(path), path)) === "manifest")
    ? "Generated files and lockfiles that are made from what you changed."
    : "Generated files that are made from what you changed."

/** Returns the request, by paragraph. `known` holds the paragraphs about what wjson has already found. */
export const paragraphs = (
  files: ReadonlyArray<FileWork>,
  known: ReadonlyArray<string>,
  base: string,
): ReadonlyArray<string> => [
  `Take a second look before you finish. You changed ${namesOf(files, base)}.`,
  "Changes often leave another file behind. Run a few searches of the whole repository for:",
  ...SEARCHES.filter(({ appliesTo }) => files.some(appliesTo)).map(({ words }) => `- ${words}`),
  `- ${derivedFiles(files)}`,
  ...(known.length > 0 ? ["wjson has found what follows, which is not the whole list.", ...known] : []),
  "Fix what the task needs. Tell the user about anything beyond the task, without touching it. Finding nothing is fine.",
]

/** The line that tells the user why the turn goes on, for hosts that can show one. */
export const notice = (files: ReadonlyArray<FileWork>): string =>
  `wjson asked the agent for a second look at ${Text.count(linesIn(files), "changed line")} in ${Text.count(files.length, "file")}. To switch this off: git config --global ${CONFIG_KEY} never`
