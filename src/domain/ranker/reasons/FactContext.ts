/** What a fact is checked against, and how its words will be shown. */
import * as Text from "../../Text.ts"
import type { JudgedChange, JudgedFile } from "../JudgedChange.ts"

export interface Framing {
  /** The words are shown under the touched file, which is then "it". */
  readonly isUnderFile: boolean
  /** The reader knows which touched file is meant, which is then "here". */
  readonly isFileKnown: boolean
}

export interface FactContext extends Framing {
  readonly change: JudgedChange
  readonly partner: string
  /** The partner as it now is. Undefined if it cannot be read as text. */
  readonly text: string | undefined
}

const LONGEST_NAME = 60

export const spell = (name: string): string =>
  /^[\w.-]+$/.test(name) ? Text.cap(name, LONGEST_NAME) : Text.quote(name.trim(), LONGEST_NAME)

/** Shows a pattern such as `src/*.ts`, which stands for the files of one folder and extension. */
export const glob = (pattern: string): string => {
  const shown = /^[\w@+=./*-]{1,100}$/.test(pattern) ? pattern : Text.quote(pattern, 100)
  return pattern.endsWith("*") ? `extensionless ${shown}` : shown
}

export const here = ({ path }: JudgedFile, { isFileKnown }: Framing): string =>
  isFileKnown ? "here" : `in ${Text.fileName(path)}`

/** Says from which commit a count dates, where the index may be behind. */
export const ageOf = ({ asOf }: JudgedChange): ReadonlyArray<string> =>
  asOf === undefined ? [] : [`as of ${Text.visible(asOf.slice(0, 7))}`]

export const inBrackets = (remarks: ReadonlyArray<string>): string =>
  remarks.length === 0 ? "" : ` (${remarks.join(", ")})`
