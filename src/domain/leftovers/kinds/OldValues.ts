/**
 * A change gives a default, a version or a minimum version a new value: the old value is left over where it stands
 * beside that name, or in another manifest of the same package.
 */

import * as Text from "../../Text.ts"
import { type LeftoverKind, lineAt, type Search, type Sighting } from "../Search.ts"
import type { TreeListing } from "../TreeListing.ts"
import { type NewValue, newValuesIn } from "../text/NewValues.ts"
import { IS_ABOUT } from "../text/ValueMentions.ts"

/** People write a minimum of 1.25.0 as 1.25, and 10_000 as 10000. */
const spellingsOf = (kind: NewValue["kind"], value: string): ReadonlyArray<string> => [
  ...new Set([value, value.replace(kind === "minimum" ? /(\.0)+$/ : /^v(?=\d)|(?<=\d)_(?=\d)/g, "")]),
]

const patternFor = (spellings: ReadonlyArray<string>): RegExp =>
  new RegExp(String.raw`(?<![\w.]|\d,)v?(?:${spellings.map(Text.forRegExp).join("|")})(?!\w|[.,]\d)`)

const searchFor = (change: NewValue, listing: TreeListing): Search => {
  const { cause, kind, name, oldValue, newValue } = change
  // A minimum that went from 1.22.0 to 1.22.5 is still rightly written as 1.22.
  const spellings = spellingsOf(kind, oldValue).filter((each) => kind !== "minimum" || !newValue.startsWith(`${each}.`))
  const oldPattern = patternFor(spellings)
  const newPattern = patternFor(spellingsOf(kind, newValue))
  const subject = kind === "own version" ? "the version" : Text.fileName(name)
  const why = `${subject} went from ${Text.fileName(oldValue)} to ${Text.fileName(newValue)} in ${Text.fileName(cause)}`
  const sightings: Array<Sighting> = []
  let isBack = false
  return {
    phrases: spellings,
    files: [cause],
    see: (file, hits) => {
      // In an audit, a later commit may have put the old value back.
      if (file.name === cause) isBack = !newPattern.test(file.text()) && oldPattern.test(file.text())
      for (const index of hits) {
        const line = file.lines()[index] ?? ""
        const found = oldPattern.exec(line)
        // A line with both values compares them, unless it lists the runtimes to test on.
        if (found === null || (newPattern.test(line) && (kind !== "minimum" || file.purpose === "doc"))) continue
        const mention = {
          file,
          index,
          before: line.slice(0, found.index),
          after: line.slice(found.index + found[0].length),
        }
        if (IS_ABOUT[kind](change, mention, listing) && file.isKeptCurrent(index))
          sightings.push({ ...lineAt(file, index), cause, why, stale: found[0] })
      }
    },
    sightings: () => (isBack ? [] : sightings),
  }
}

export const oldValues: LeftoverKind = ({ files, listing }) =>
  files.flatMap(newValuesIn).map((change) => searchFor(change, listing))
