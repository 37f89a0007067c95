/**
 * A change takes a name, key, flag, variable or message out of product code: each line of docs, comments, config,
 * scripts or tests that still has it, by its exact spelling, is left over.
 */
import * as Text from "../../Text.ts"
import { detached, type EditedFile, type Kind, lineAt, type Search, type Sighting } from "../Search.ts"
import * as Declarations from "../text/Declarations.ts"
import * as Purpose from "../text/Purpose.ts"
import * as Syntax from "../text/Syntax.ts"
import type { TextFile } from "../text/TextFile.ts"
import * as Words from "../text/Words.ts"

interface Removal extends Declarations.Declaration {
  readonly cause: string
  readonly isFromProduct: boolean
}

const SHORTEST_NAME = 5
/** A shorter start of a template, such as "error: ", could begin anything. */
const SHORTEST_TEMPLATE = 5
const NAMES_A_TEST = /^\s*(?:it|test|describe|context)\b/
/** A flag on the command line of one of these is not the product's. */
const OTHER_PROGRAM = /\b(git|gh|npm|npx|pnpm|yarn|pip|uv|docker|cargo|go|curl|apt|apt-get|brew|kubectl|pytest) /

/** Outside the product, only a declared name is sure to be the file's own, and a constant may copy one from elsewhere. */
const removalsIn = ({ name, before, after, removed }: EditedFile): ReadonlyArray<Removal> => {
  if (before === undefined || !Purpose.isProgram(name) || before.isRecord()) return []
  const isFromProduct = before.purpose === "product"
  return removed
    .flatMap((index) => Declarations.inLine(before.code()[index] ?? ""))
    .filter(
      ({ text, form }) => text.length >= SHORTEST_NAME && (isFromProduct || (form === "name" && /[a-z]/.test(text))),
    )
    .filter(({ text }) => !Words.hasWhole(after?.codeText() ?? "", text))
    .map(({ text, form }) => ({ text: detached(text), form, cause: name, isFromProduct }))
}

/** The fixed parts of the templates that the change adds. A key or a message that has one may now be put together. */
const templatesIn = ({ after, added }: EditedFile): ReadonlyArray<string> =>
  added
    .flatMap((index) => Syntax.stringsIn(after?.code()[index] ?? ""))
    .map(Syntax.fixedPartsOf)
    .flatMap((parts) => (parts.length > 1 ? parts : []))
    .filter((part) => part.length >= SHORTEST_TEMPLATE)

/** Whether a test expects this text from the product. One that also feeds the text in is only using it as data. */
const isExpected = (text: string, file: TextFile, index: number): boolean =>
  Syntax.isAssertion(file.code(), index) &&
  file
    .code()
    .every((line, at) => !line.includes(text) || Syntax.isAssertion(file.code(), at) || NAMES_A_TEST.test(line))

/** Whether a line that has the text means the thing that was removed, and not some words or data that look like it. */
const meansIt = ({ text, form }: Removal, file: TextFile, index: number): boolean => {
  const line = file.lines()[index] ?? ""
  const start = line.indexOf(text)
  const before = line.slice(0, start)
  const after = line.slice(start + text.length)
  const isInCode = Purpose.isCode(file.purpose) && file.code()[index]?.includes(text) === true
  const isInTest = isInCode && file.purpose === "test"
  const isSetOff = /(["'`]|--)$/.test(before) || before.split("`").length % 2 === 0
  switch (form) {
    case "flag":
      return !OTHER_PROGRAM.test(before)
    case "message":
      return isInTest ? isExpected(text, file, index) : file.purpose === "doc" && !/^ \w/.test(after)
    case "name":
      if (Words.partsOf(text).length > 1) return !/^\.\w{1,4}\b(?!\()/.test(after) || isInCode
      return after.startsWith("(") || (before.endsWith("`") && after.startsWith("`"))
    case "key": {
      if (text === text.toUpperCase() || before.endsWith("--") || /^\\?["']?\s*(:|=[^=])|^["']\]/.test(after))
        return true
      if (isInCode) return isInTest && isExpected(text, file, index)
      return file.purpose !== "config" && (isSetOff || !/[-.]/.test(text))
    }
  }
}

const searchFor = (removal: Removal): Search => {
  const { text, form, cause, isFromProduct } = removal
  const shown = form === "message" ? Text.quote(text, 80) : Text.fileName(text)
  const why = `${shown} was taken out of ${Text.fileName(cause)}, and no ${isFromProduct ? "product " : ""}code has it now`
  const sightings: Array<Sighting> = []
  let isAlive = false

  /** Whether this file shows that the name is still there: product code has it, or other code makes it. */
  const keepsAlive = (file: TextFile, indexes: ReadonlyArray<number>): boolean => {
    if (!Purpose.isCode(file.purpose) && (isFromProduct || file.purpose === "doc")) return false
    const code = indexes.map((index) => file.code()[index] ?? "").filter((line) => Words.hasWhole(line, text))
    if (file.purpose === "product" || !isFromProduct) return code.length > 0
    return form === "name" && code.some((line) => Declarations.introduces(line, text))
  }

  return {
    words: [Words.anchorOf(text)],
    isSettled: () => isAlive,
    see: (file, hits) => {
      const mentions = hits.filter((index) => Words.hasWhole(file.lines()[index] ?? "", text))
      isAlive = mentions.length > 0 && keepsAlive(file, mentions)
      for (const index of isAlive ? [] : mentions)
        if (file.isKeptCurrent(index) && meansIt(removal, file, index))
          sightings.push({ ...lineAt(file, index), cause, why, stale: text })
    },
    sightings: () => (isAlive ? [] : sightings),
  }
}

export const removedNames: Kind = ({ files }) => {
  const templates = files.flatMap(templatesIn)
  const removals = new Map<string, Removal>()
  for (const removal of files.flatMap(removalsIn)) {
    const mayBeBuilt = removal.form !== "name" && templates.some((part) => removal.text.startsWith(part))
    if (!mayBeBuilt && !removals.get(removal.text)?.isFromProduct) removals.set(removal.text, removal)
  }
  return Array.from(removals.values(), searchFor)
}
