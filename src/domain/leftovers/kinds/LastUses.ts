/** A change takes away the last call of a function: its definition is left over, if no other code names it. */
import * as Purpose from "../../paths/Purpose.ts"
import * as Text from "../../Text.ts"
import { detached, type EditedFile, type LeftoverKind, lineAt, type Search, type Sighting } from "../Search.ts"
import * as Declarations from "../text/Declarations.ts"
import * as Syntax from "../text/Syntax.ts"
import * as Words from "../text/Words.ts"

/** A call of a plain function. A method may be called by a framework, or through an interface. */
const CALL = /(?<![\w.>:$])[A-Za-z_]\w{5,}(?=\()/g

const callsDroppedBy = ({ name, before, after, removed }: EditedFile): ReadonlyArray<string> => {
  if (before?.purpose !== "product" || !Purpose.isProgram(name) || before.isNeverUpdated()) return []
  // A C macro that pastes names together may be making the calls now.
  if (after?.codeText().includes("##")) return []
  const lines = removed.map((index) => Syntax.withoutStrings(before.code()[index] ?? ""))
  const defined = new Set(lines.flatMap(Declarations.namesIn))
  const isStillCalled = (call: string): boolean =>
    Words.hasWhole(after?.codeText() ?? "", call, (line) => !Declarations.namesIn(line).includes(call))
  return [...new Set(lines.flatMap((line) => line.match(CALL) ?? []))]
    .filter((call) => Words.partsOf(call).length > 1 && !defined.has(call) && !isStillCalled(call))
    .map(detached)
}

const searchFor = (cause: string, call: string): Search => {
  const why = `the last call of ${call} was taken out of ${Text.fileName(cause)}`
  const definitions: Array<Sighting> = []
  let isInUse = false
  return {
    phrases: [call],
    isSettled: () => isInUse,
    see: (file, hits) => {
      if (file.isNeverUpdated()) return
      for (const index of hits) {
        const code = file.code()[index] ?? ""
        const isDefinition =
          file.purpose === "product" && /[({=]/.test(code) && Declarations.namesIn(code).includes(call)
        // A decorator may register the function with a framework, and a method of Go may serve an interface.
        const mayBeCalledUnseen =
          /^\s*(@|#\[(?!cfg|inline))/.test(file.lines()[index - 1] ?? "") || code.startsWith("func (")
        if (isDefinition && !mayBeCalledUnseen) definitions.push({ ...lineAt(file, index), cause, why, stale: call })
        else isInUse ||= code.includes(call)
      }
    },
    sightings: () => (isInUse ? [] : definitions.filter(({ name }, index) => definitions[index - 1]?.name !== name)),
  }
}

export const lastUses: LeftoverKind = ({ files }) =>
  Array.from(
    new Map(files.flatMap((file) => callsDroppedBy(file).map((call) => [call, file.name] as const))),
    ([call, cause]) => searchFor(cause, call),
  )
