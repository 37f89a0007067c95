/** Edits TOML text in place. A second parser must read back exactly the intended data, or nothing is changed. */
import * as Result from "effect/Result"
import * as Splices from "./Splices.ts"
import * as Values from "./Values.ts"

export interface Edited {
  readonly text: string
  /** Applied in order, these give back the text as it was. */
  readonly undo: ReadonlyArray<Splices.Splice>
}

export const splice = (text: string, splices: ReadonlyArray<Splices.Splice>): string =>
  splices.reduce((sofar, [start, end, insert]) => sofar.slice(0, start) + insert + sofar.slice(end), text)

const applyOne = (edited: Edited, change: Values.Change): Edited => {
  const shift = edited.text.startsWith("\uFEFF") ? 1 : 0
  const step = Splices.next(edited.text.slice(shift), change)
  if (step === undefined) return edited
  const [start, end, insert] = [step.splice[0] + shift, step.splice[1] + shift, step.splice[2]]
  const after: Edited = {
    text: splice(edited.text, [[start, end, insert]]),
    undo: [[start, start + insert.length, edited.text.slice(start, end)], ...edited.undo],
  }
  return step.isLast ? after : applyOne(after, change)
}

const fits = (data: unknown, { op, path }: Values.Change): boolean => {
  const isAbsentOr = (value: unknown, test: (value: unknown) => boolean): boolean => value === undefined || test(value)
  const holders = path.every((step, depth) =>
    isAbsentOr(Values.get(data, path.slice(0, depth)), typeof step === "number" ? Array.isArray : Values.isTable),
  )
  return holders && (op !== "append" || isAbsentOr(Values.get(data, path), Array.isArray))
}

export const apply = (text: string, changes: ReadonlyArray<Values.Change>): Result.Result<Edited, string> =>
  Result.gen(function* () {
    let edited: Edited = { text, undo: [] }
    let data = yield* Values.parse(text)
    for (const change of changes) {
      const name = Values.printKey(change.path)
      if (!fits(data, change))
        return yield* Result.fail(`${name}, or a key above it, is not of the type that Codex expects`)
      const unsure = `${name} is written in a way that wjson cannot edit with certainty`
      const intended = Values.after(data, change)
      edited = yield* Result.try({ try: () => applyOne(edited, change), catch: () => unsure })
      data = yield* Result.mapError(Values.parse(edited.text), () => unsure)
      if (!Values.isSame(data, intended)) return yield* Result.fail(unsure)
    }
    return edited
  })

/** Removes whole comment lines that match, unless one turns out to be part of a string. */
export const withoutComments = (text: string, pattern: RegExp): string =>
  [...text.matchAll(pattern)].reverse().reduce((sofar, found) => {
    const shorter = splice(sofar, [Splices.removeLine(sofar, found.index, found.index, false)])
    const [before, after] = [sofar, shorter].map((each) => Result.getOrUndefined(Values.parse(each)))
    return Values.isSame(before, after) ? shorter : sofar
  }, text)
