/** What the team has recorded, of every kind, as the page's lists. */
import type { Key } from "../Key.ts"
import { everyKind } from "../rules/Kinds.ts"
import type { Recorded } from "../rules/Recorded.ts"
import type { IsGone } from "./Absence.ts"
import type { Report } from "./Report.ts"
import * as RuleItems from "./RuleItems.ts"

export interface RuleLists extends Pick<Report, "rules" | "waivers" | "dismissals"> {
  /** The entries that name a file, as `ReportFile.entries` has them. */
  readonly about: (key: Key) => ReadonlyArray<number>
}

export const compile = ({ sections }: Recorded, isGone: IsGone): RuleLists => {
  // A group with one file left can never fire. Its lost files are in the list of those that are gone.
  const groups = sections.group.all().filter(({ files }) => files.filter((file) => !isGone(file)).length > 1)
  const needs = sections.needs.all()
  const generated = sections.generated.all()
  const dismissals = sections.dismissal.all()
  const waivers = sections.waiver.all().toSorted((left, right) => Date.parse(right.expires) - Date.parse(left.expires))

  // A section decodes an entry anew for a look-up, so entries are matched by their content.
  const listed = [...groups, ...needs, ...generated, ...dismissals, ...waivers]
  const positions = new Map(listed.map((entry, position) => [JSON.stringify(entry), position]))
  const known = new Map<object, number | undefined>()
  const positionOf = (entry: object): number | undefined => {
    if (!known.has(entry)) known.set(entry, positions.get(JSON.stringify(entry)))
    return known.get(entry)
  }

  return {
    rules: [
      ...groups.map((group) => RuleItems.group(group, isGone)),
      ...needs.map((rule) => RuleItems.needs(rule, isGone)),
      ...generated.map(RuleItems.generated),
    ],
    dismissals: dismissals.map((dismissal) => RuleItems.dismissal(dismissal, isGone)),
    waivers: waivers.map(RuleItems.waiver),
    about: (key) => {
      const naming = everyKind<object>((name) => [...sections[name].about(key), ...sections[name].wanting(key)])
      return [...new Set(naming.flatMap((entry) => positionOf(entry) ?? []))]
    },
  }
}
