/** Decides whether a line that has a removed name refers to the thing that was removed, or only looks like it. */

import * as Markdown from "../../Markdown.ts"
import * as Parts from "../../paths/Parts.ts"
import * as Purpose from "../../paths/Purpose.ts"
import type { Declaration } from "./Declarations.ts"
import * as Syntax from "./Syntax.ts"
import type { TextFile } from "./TextFile.ts"
import * as Words from "./Words.ts"

/** Something that a change has taken out of the file `cause`. */
export interface Removal extends Declaration {
  readonly cause: string
  readonly isFromProduct: boolean
}

const SHORTEST_DISTINCTIVE_WORD = 9
const IMPORTS = /^\s*(?:import|use)\b|\brequire\(|^\s+(?:\w+ )?"[\w./-]+"$/
const NAMES_A_TEST = /^\s*(?:it|test|describe|context)\b/
/** A flag on the command line of one of these is not the product's. */
const OTHER_PROGRAM = /\b(git|gh|npm|npx|pnpm|yarn|pip|uv|docker|cargo|go|curl|apt|apt-get|brew|kubectl|pytest) /

/** Whether this is just a local variable: a lower-case name that is not called, imported, quoted, a member or a key. */
const isBareVariable = (name: string, before: string, after: string): boolean =>
  /^[a-z]/.test(name) &&
  !/(\.|::|->|["'`].*)$|^\s*(import|from|use)\b/.test(before) &&
  !/^(\(|\??:|,?$|.*\brequire\()/.test(after)

/** Whether a name is qualified by a module that the file imports from somewhere else, as in `httptest.NewServer`. */
const isAnotherModules = (cause: string, file: TextFile, before: string): boolean => {
  const module = /(\w+)(?:\.|::)$/.exec(before)?.[1]
  const imported = module && file.code().find((line) => IMPORTS.test(line) && Words.hasWhole(line, module))
  const ownNames = [Parts.stemOf(cause), Parts.basename(Parts.folderOf(cause))]
  return Boolean(imported) && !ownNames.some((name) => name !== "" && Words.hasWhole(imported ?? "", name))
}

/** Whether a test expects this text from the product. One that also feeds the text in is only using it as data. */
const isExpected = (text: string, file: TextFile, index: number): boolean =>
  Syntax.isAssertion(file.code(), index) &&
  file
    .code()
    .every((line, at) => !line.includes(text) || Syntax.isAssertion(file.code(), at) || NAMES_A_TEST.test(line))

export const refersToRemoval = (
  { text, form, cause, isFromProduct }: Removal,
  file: TextFile,
  index: number,
): boolean => {
  const line = file.lines()[index] ?? ""
  const start = line.indexOf(text)
  const before = line.slice(0, start)
  const after = line.slice(start + text.length)
  const isInCode = Purpose.isCode(file.purpose) && file.code()[index]?.includes(text) === true
  const isInTest = isInCode && file.purpose === "test"
  const isQuoted = /(["'`]|--)$/.test(before) || before.split("`").length % 2 === 0
  // A test may well be there to prove that it is gone.
  if (isInTest && NAMES_A_TEST.test(line) && /\b(not|no|never)\b/.test(before)) return false
  switch (form) {
    case "flag":
      return !OTHER_PROGRAM.test(before)
    case "message": {
      // Prose may say the same words for itself, so it must quote them, or show them as output.
      const isShown = isQuoted || /["“]|^\s{4}|^\s*>/.test(before) || Markdown.fencedLines(file.lines())[index] === true
      return isInTest ? isExpected(text, file, index) : file.purpose === "doc" && isShown && !/^ \w/.test(after)
    }
    case "name":
      if (isInCode && (isBareVariable(text, before, after) || isAnotherModules(cause, file, before))) return false
      if (Words.partsOf(text).length > 1) return !/^\.\w{1,4}\b(?!\()/.test(after) || isInCode
      // Many things may have a short plain name such as `login`. It counts only where prose marks it as code.
      if (after.startsWith("(") && text.length >= SHORTEST_DISTINCTIVE_WORD) return true
      return isFromProduct && !isInCode && before.endsWith("`") && /^[`(]/.test(after)
    case "key": {
      // It is the start of an address or of a file's name.
      if (/^(:\/\/|\.\w)/.test(after)) return false
      // In code, words with dashes are more often some protocol's, such as the name of an HTTP header.
      if (text.includes("-") && Purpose.isCode(file.purpose) && !before.endsWith("--")) return false
      if (text === text.toUpperCase() || before.endsWith("--") || /^\\?["']?\s*(:|=[^=])|^["']\]/.test(after))
        return true
      if (isInCode) return isInTest && isExpected(text, file, index)
      // Only docs count. A comment may name a key of a library or another program, which the code merely passed on.
      return file.purpose === "doc" && (isQuoted || !/[-.]/.test(text))
    }
  }
}
