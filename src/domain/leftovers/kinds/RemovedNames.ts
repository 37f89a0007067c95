/**
 * A change takes a name, key, flag, variable or message out of product code: each line of docs, comments, config,
 * scripts or tests that still has it, by its exact spelling, is left over.
 */

import { once } from "../../Lazy.ts"
import * as Parts from "../../paths/Parts.ts"
import * as Purpose from "../../paths/Purpose.ts"
import * as Text from "../../Text.ts"
import { detached, type EditedFile, type LeftoverKind, lineAt, type Search, type Sighting } from "../Search.ts"
import * as Declarations from "../text/Declarations.ts"
import { type Removal, refersToRemoval } from "../text/NameMentions.ts"
import * as Syntax from "../text/Syntax.ts"
import type { TextFile } from "../text/TextFile.ts"
import * as Words from "../text/Words.ts"

/** If this many files use a name and never refer to the file that had it, they must be getting it from a library. */
const LEAST_USERS_OF_A_LIBRARY = 3
const SHORTEST_NAME = 5
const LEAST_PARTS_OF_A_TEST_NAME = 4
/** A shorter start of a template, such as "error: ", could begin anything. */
const SHORTEST_TEMPLATE = 5
const DEFINES_A_FUNCTION = /\b(?:function|def|fn|func|fun)\b/

/** Outside product code, only a test function with a long name is tracked. Any example may reuse a shorter name. */
const isDistinctiveTestName = (text: string, form: Removal["form"], file: TextFile): boolean =>
  form === "name" && file.purpose === "test" && Words.partsOf(text).length >= LEAST_PARTS_OF_A_TEST_NAME

const removalsIn = ({ name, before, after, removed }: EditedFile): ReadonlyArray<Removal> => {
  if (before === undefined || !Purpose.isProgram(name) || before.isNeverUpdated()) return []
  const isFromProduct = before.purpose === "product"
  return removed
    .map((index) => before.code()[index] ?? "")
    .filter((line) => isFromProduct || DEFINES_A_FUNCTION.test(line))
    .flatMap(Declarations.inLine)
    .filter(
      ({ text, form }) => text.length >= SHORTEST_NAME && (isFromProduct || isDistinctiveTestName(text, form, before)),
    )
    .filter(({ text }) => !Words.hasWhole(after?.codeText() ?? "", text))
    .map(({ text, form }) => ({ text: detached(text), form, cause: name, isFromProduct }))
}

/** A string that only begins a key, such as "hook_%s" or "after-". */
const START_OF_A_KEY = /(?<=["'`])[\w.-]{3,40}[-_.](?=[%{"'`]|[$#]\{)/g

/**
 * Returns the fixed parts of a changed file's template strings. A removed key that starts with one may now be built.
 */
const templatesIn = ({ after, added }: EditedFile): ReadonlyArray<string> => [
  ...(after?.purpose === "product" ? (after.codeText().match(START_OF_A_KEY) ?? []).map(detached) : []),
  ...added
    .flatMap((index) => Syntax.stringsIn(after?.code()[index] ?? ""))
    .map(Syntax.fixedPartsOf)
    .flatMap((parts) => (parts.length > 1 ? parts : []))
    .filter((part) => part.length >= SHORTEST_TEMPLATE),
]

/** Returns other strings from which a program may build this text: a flag without dashes, a variable in lower case. */
const sourcesOf = ({ text, form }: Removal): ReadonlyArray<string> => {
  if (form === "flag") return [text.slice("--".length)]
  return form === "key" && text === text.toUpperCase() ? [text.toLowerCase()] : []
}

const refersTo = (file: TextFile, other: string): boolean =>
  Parts.folderOf(file.name) === Parts.folderOf(other) ||
  file.name.includes(`/${Parts.stemOf(other)}`) ||
  Words.hasWhole(file.text(), Parts.stemOf(other))

const searchFor = (removal: Removal): Search => {
  const { text, form, cause, isFromProduct } = removal
  const shown = form === "message" ? Text.quote(text, 80) : Text.fileName(text)
  const why = `${shown} was taken out of ${Text.fileName(cause)}, and no ${isFromProduct ? "product " : ""}code has it now`
  const sightings: Array<Sighting> = []
  const sources = sourcesOf(removal)
  let stillExists = false
  let unrelatedUsers = 0

  const isInCode = (file: TextFile, index: number): boolean =>
    Purpose.isCode(file.purpose) && file.code()[index]?.includes(text) === true

  const hasSource = (file: TextFile, index: number): boolean =>
    file.purpose === "product" && Syntax.stringsIn(file.code()[index] ?? "").some((string) => sources.includes(string))

  /** Whether this file shows that the name still exists: product code has it, or other code defines the same name. */
  const showsItExists = (file: TextFile, indexes: ReadonlyArray<number>): boolean => {
    if (!Purpose.isCode(file.purpose) && (isFromProduct || file.purpose === "doc")) return false
    const code = indexes.map((index) => file.code()[index] ?? "").filter((line) => Words.hasWhole(line, text))
    if (file.purpose === "product" || !isFromProduct) return code.length > 0
    if (form === "key") return file.purpose === "script" && code.some((line) => Declarations.readsVariable(line, text))
    if (form !== "name" || code.length === 0) return false
    if (!refersTo(file, cause)) unrelatedUsers++
    return unrelatedUsers >= LEAST_USERS_OF_A_LIBRARY || code.some((line) => Declarations.introduces(line, text))
  }

  return {
    phrases: [text, ...sources],
    isSettled: () => stillExists,
    see: (file, hits) => {
      const mentions = hits.filter((index) => Words.hasWhole(file.lines()[index] ?? "", text))
      stillExists =
        (mentions.length > 0 && showsItExists(file, mentions)) ||
        (sources.length > 0 && hits.some((index) => hasSource(file, index)))
      // An example, in prose or in a comment, may define something of its own with this name.
      if (mentions.some((index) => Declarations.definesInAnExample(file.lines()[index] ?? "", text))) return
      for (const index of stillExists ? [] : mentions)
        if (file.isKeptCurrent(index) && refersToRemoval(removal, file, index))
          sightings.push({ ...lineAt(file, index), cause, why, stale: text, isInCode: isInCode(file, index) })
    },
    sightings: () => (stillExists ? [] : sightings),
  }
}

export const removedNames: LeftoverKind = ({ files }) => {
  const templates = once(() => files.flatMap(templatesIn))
  const removals = new Map<string, Removal>()
  for (const removal of files.flatMap(removalsIn)) {
    const mayBeBuilt = removal.form !== "name" && templates().some((part) => removal.text.startsWith(part))
    if (!mayBeBuilt && !removals.get(removal.text)?.isFromProduct) removals.set(removal.text, removal)
  }
  return Array.from(removals.values(), searchFor)
}
