/** Which suggestions are still news to a team, and in what order to show them. */
import * as Key from "../Key.ts"
import * as Pattern from "../rules/Pattern.ts"
import type { Recorded } from "../rules/Recorded.ts"
import * as Text from "../Text.ts"
import type { Patterns } from "./Patterns.ts"
import { mostly, type Suggestion, shareOf } from "./Suggestion.ts"

/** Whether the team has spoken on these files already: by a rule under any condition, or by a dismissal. */
const isSettled = (recorded: Recorded, { membersOf }: Patterns, suggestion: Suggestion): boolean => {
  const subjects = membersOf(suggestion.what).filter(Key.isKey)
  if (suggestion.kind === "generated-by") return subjects.some((key) => recorded.generated(key) !== undefined)
  const { needs } = suggestion
  if (Key.isKey(needs) && subjects.some((key) => recorded.isDismissed(key, needs))) return true
  return mostly(subjects, (key) =>
    [
      ...recorded.needs(key).flatMap(({ partners }) => partners),
      ...recorded.groups(key).flatMap(({ files }) => files),
    ].some((partner) => partner !== key && membersOf(needs).some(Pattern.matcher(partner))),
  )
}

/** The surest first. */
export const newTo = (
  recorded: Recorded | undefined,
  patterns: Patterns,
  found: ReadonlyArray<Suggestion>,
): ReadonlyArray<Suggestion> => {
  // A generated file follows its source, and needs nothing itself.
  const generated = new Set(found.flatMap(({ kind, what }) => (kind === "generated-by" ? what : [])))
  return found
    .filter(({ kind, what }) => kind === "generated-by" || !generated.has(what))
    .filter((suggestion) => recorded === undefined || !isSettled(recorded, patterns, suggestion))
    .sort((left, right) => shareOf(right) - shareOf(left) || Text.byCodeUnit(left.what, right.what))
}
