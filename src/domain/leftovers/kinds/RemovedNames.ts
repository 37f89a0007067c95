/**
 * A change takes a name, key, flag, variable or message out of product code: each line of docs, comments, config,
 * scripts or tests that still has it, by its exact spelling, is left over.
 */

import { once } from "../../Lazy.ts"
import * as Purpose from "../../paths/Purpose.ts"
import * as Text from "../../Text.ts"
import * as Listing from "../Listing.ts"
import { detached, type EditedFile, type Kind, lineAt, type Search, type Sighting } from "../Search.ts"
import * as Declarations from "../text/Declarations.ts"
import { meansIt, type Removal } from "../text/NameMentions.ts"
import * as Syntax from "../text/Syntax.ts"
import type { TextFile } from "../text/TextFile.ts"
import * as Words from "../text/Words.ts"

/** A name that this many files use, though they never name the file that had it, is some library's too. */
const LEAST_USERS_OF_A_LIBRARY = 3
const SHORTEST_NAME = 5
const LEAST_PARTS_OF_A_TEST_NAME = 4
/** A shorter start of a template, such as "error: ", could begin anything. */
const SHORTEST_TEMPLATE = 5
const DEFINES_A_FUNCTION = /\b(?:function|def|fn|func|fun)\b/

/** Outside the product, only a test function with a long name is sure to be meant. Any example may reuse a shorter one. */
const isTellingTestName = (text: string, form: Removal["form"], file: TextFile): boolean =>
  form === "name" && file.purpose === "test" && Words.partsOf(text).length >= LEAST_PARTS_OF_A_TEST_NAME

const removalsIn = ({ name, before, after, removed }: EditedFile): ReadonlyArray<Removal> => {
  if (before === undefined || !Purpose.isProgram(name) || before.isRecord()) return []
  const isFromProduct = before.purpose === "product"
  return removed
    .map((index) => before.code()[index] ?? "")
    .filter((line) => isFromProduct || DEFINES_A_FUNCTION.test(line))
    .flatMap(Declarations.inLine)
    .filter(
      ({ text, form }) => text.length >= SHORTEST_NAME && (isFromProduct || isTellingTestName(text, form, before)),
    )
    .filter(({ text }) => !Words.hasWhole(after?.codeText() ?? "", text))
    .map(({ text, form }) => ({ text: detached(text), form, cause: name, isFromProduct }))
}

/** A string that only begins a key, such as "hook_%s" or "after-". */
const START_OF_A_KEY = /(?<=["'`])[\w.-]{3,40}[-_.](?=[%{"'`]|[$#]\{)/g

/** The fixed parts of a changed file's templates. A key or a message that starts with one may now be put together. */
const templatesIn = ({ after, added }: EditedFile): ReadonlyArray<string> => [
  ...(after?.purpose === "product" ? (after.codeText().match(START_OF_A_KEY) ?? []).map(detached) : []),
  ...added
    .flatMap((index) => Syntax.stringsIn(after?.code()[index] ?? ""))
    .map(Syntax.fixedPartsOf)
    .flatMap((parts) => (parts.length > 1 ? parts : []))
    .filter((part) => part.length >= SHORTEST_TEMPLATE),
]

/** The other strings from which a program makes this text: a flag without its dashes, a variable in lower case. */
const sourcesOf = ({ text, form }: Removal): ReadonlyArray<string> => {
  if (form === "flag") return [text.slice("--".length)]
  return form === "key" && text === text.toUpperCase() ? [text.toLowerCase()] : []
}

const refersTo = (file: TextFile, other: string): boolean =>
  Listing.folderOf(file.name) === Listing.folderOf(other) ||
  file.name.includes(`/${Listing.titleOf(other)}`) ||
  Words.hasWhole(file.text(), Listing.titleOf(other))

const searchFor = (removal: Removal): Search => {
  const { text, form, cause, isFromProduct } = removal
  const shown = form === "message" ? Text.quote(text, 80) : Text.fileName(text)
  const why = `${shown} was taken out of ${Text.fileName(cause)}, and no ${isFromProduct ? "product " : ""}code has it now`
  const sightings: Array<Sighting> = []
  const sources = sourcesOf(removal)
  let isAlive = false
  let unrelatedUsers = 0

  const runs = (file: TextFile, index: number): boolean =>
    Purpose.isCode(file.purpose) && file.code()[index]?.includes(text) === true

  const hasSource = (file: TextFile, index: number): boolean =>
    file.purpose === "product" && Syntax.stringsIn(file.code()[index] ?? "").some((string) => sources.includes(string))

  /** Whether this file shows that the name is still there: product code has it, or other code has its own. */
  const keepsAlive = (file: TextFile, indexes: ReadonlyArray<number>): boolean => {
    if (!Purpose.isCode(file.purpose) && (isFromProduct || file.purpose === "doc")) return false
    const code = indexes.map((index) => file.code()[index] ?? "").filter((line) => Words.hasWhole(line, text))
    if (file.purpose === "product" || !isFromProduct) return code.length > 0
    if (form === "key") return file.purpose === "script" && code.some((line) => Declarations.readsVariable(line, text))
    if (form !== "name" || code.length === 0) return false
    if (!refersTo(file, cause)) unrelatedUsers++
    return unrelatedUsers >= LEAST_USERS_OF_A_LIBRARY || code.some((line) => Declarations.introduces(line, text))
  }

  return {
    words: [text, ...sources].map(Words.anchorOf),
    isSettled: () => isAlive,
    see: (file, hits) => {
      const mentions = hits.filter((index) => Words.hasWhole(file.lines()[index] ?? "", text))
      isAlive =
        (mentions.length > 0 && keepsAlive(file, mentions)) ||
        (sources.length > 0 && hits.some((index) => hasSource(file, index)))
      // An example, in prose or in a comment, may make something of its own with this name.
      if (mentions.some((index) => Declarations.definesInAnExample(file.lines()[index] ?? "", text))) return
      for (const index of isAlive ? [] : mentions)
        if (file.isKeptCurrent(index) && meansIt(removal, file, index))
          sightings.push({ ...lineAt(file, index), cause, why, stale: text, runs: runs(file, index) })
    },
    sightings: () => (isAlive ? [] : sightings),
  }
}

export const removedNames: Kind = ({ files }) => {
  const templates = once(() => files.flatMap(templatesIn))
  const removals = new Map<string, Removal>()
  for (const removal of files.flatMap(removalsIn)) {
    const mayBeBuilt = removal.form !== "name" && templates().some((part) => removal.text.startsWith(part))
    if (!mayBeBuilt && !removals.get(removal.text)?.isFromProduct) removals.set(removal.text, removal)
  }
  return Array.from(removals.values(), searchFor)
}
