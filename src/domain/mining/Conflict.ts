/** Settles a merge conflict that lies only in the sections that mining writes anew anyway. */
import * as Data from "effect/Data"
import * as Result from "effect/Result"
import * as JsonText from "../json/JsonText.ts"
import * as Text from "../Text.ts"

export class Unsettled extends Data.TaggedError("ConflictUnsettled")<{
  readonly file: string
  readonly detail: string
}> {
  override get message(): string {
    return `${Text.fileName(this.file)} was left as it is: ${this.detail}.`
  }
}

type Part = "shared" | "ours" | "base" | "theirs"

/** The part that begins at each marker. There is a base with merge.conflictStyle diff3 or zdiff3. */
const PARTS: ReadonlyMap<string, Part> = new Map([
  ["<<<<<<<", "ours"],
  ["|||||||", "base"],
  ["=======", "theirs"],
  [">>>>>>>", "shared"],
])

export const isIn = (text: string): boolean => /^<{7}/m.test(text)

/** The lines of one side, each with its ending. */
const sideOf = (text: string, side: Part): ReadonlyArray<string> => {
  let part: Part = "shared"
  return text.split(/(?<=\n)/).filter((line) => {
    const begun = PARTS.get(line.slice(0, 7))
    part = begun ?? part
    return begun === undefined && (part === "shared" || part === side)
  })
}

/** Empties `generated` and `health`. It goes by indentation, since git's merge may have left them a comma short. */
const withoutMinedSections = (lines: ReadonlyArray<string>): string => {
  const unit = /^[ \t]+(?=")/m.exec(lines.join(""))?.[0] ?? ""
  const opening = new RegExp(`^(${unit}"(?:generated|health)": *\\{)(?:.*(\\},?\\s*)$)?`)
  let isInside = false
  const kept = lines.map((line) => {
    const [, label, closing] = (isInside ? undefined : opening.exec(line)) ?? []
    if (label !== undefined) isInside = closing === undefined
    if (label !== undefined) return label + (closing ?? "")
    if (!isInside) return line
    isInside = !line.startsWith(`${unit}}`)
    return isInside ? "" : line.trimStart()
  })
  return kept.join("")
}

/**
 * Returns our side of the conflict. Fails if the two sides differ in anything that people wrote, since one would be
 * lost.
 */
export const settle = (text: string): Result.Result<string, string> => {
  if (!isIn(text)) return Result.succeed(text)
  const ours = sideOf(text, "ours")
  const kept = withoutMinedSections(ours)
  if (kept !== withoutMinedSections(sideOf(text, "theirs"))) {
    return Result.fail(
      'its merge conflict is not only in "generated". Resolve the conflicts outside that section by hand, and run wjson mine for the rest',
    )
  }
  return Result.succeed(Result.isSuccess(JsonText.toValue(ours.join(""))) ? ours.join("") : kept)
}
