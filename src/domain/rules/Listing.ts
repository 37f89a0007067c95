/** Describes recorded entries of every kind, for `explain`, `validate` and the tools. */
import type { Key } from "../Key.ts"
import * as Text from "../Text.ts"
import { everyKind, type KindName } from "./Kinds.ts"
import { FIRST_SECTIONS, type Recorded } from "./Recorded.ts"
import type { Outline, RuleKind, Show } from "./RuleKind.ts"

export interface ListedRule extends Outline {
  readonly kind: KindName
  readonly role: RuleKind<unknown>["role"]
  /** The entry as one printable sentence, without its reason or a full stop. For an expired waiver it says so. */
  readonly text: string
}

const listed =
  <R>(name: KindName, kind: RuleKind<R>, now: number, show: Show) =>
  (entry: R): ListedRule => ({
    ...kind.outline(entry),
    kind: name,
    role: kind.role,
    text: kind.describe(entry, show, now),
  })

/** Returns every entry that names this file, by its path or by a pattern, as a subject or as a partner. */
export const about = (
  { sections }: Recorded,
  key: Key,
  now: number,
  show: Show = Text.fileName,
): ReadonlyArray<ListedRule> =>
  everyKind((name) => {
    const { kind, about, wanting } = sections[name]
    return [...new Set([...about(key), ...wanting(key)])].map(listed(name, kind, now, show))
  })

/** The whole sentence, with the reason. */
export const sentence = ({ text, reason }: ListedRule): string =>
  reason === undefined ? `${text}.` : `${text}: ${Text.quote(reason)}.`

/** How many entries there are of each kind. The three kinds of the first release are named even if there are none. */
export const counts = ({ sections }: Recorded): ReadonlyArray<string> =>
  everyKind((name) => {
    const { kind, all } = sections[name]
    return all().length > 0 || FIRST_SECTIONS.includes(kind.section) ? [Text.count(all().length, kind.noun)] : []
  })
