/** Lists and words what is recorded, of every kind, for whoever shows it to a reader. */
import type { Key } from "../Key.ts"
import * as Text from "../Text.ts"
import type { Kind, Outline, Show } from "./Kind.ts"
import { everyKind, FIRST_SECTIONS, type KindName, type Recorded } from "./Recorded.ts"

export interface Listed extends Outline {
  readonly kind: KindName
  readonly role: Kind<unknown>["role"]
  /** What it says, as one printable sentence, without its reason or a full stop. An expired waiver says that it is. */
  readonly text: string
}

const listed =
  <R>(name: KindName, kind: Kind<R>, now: number, show: Show) =>
  (entry: R): Listed => ({ ...kind.outline(entry), kind: name, role: kind.role, text: kind.describe(entry, show, now) })

export const all = ({ sections }: Recorded, now: number, show: Show = Text.fileName): ReadonlyArray<Listed> =>
  everyKind((name) => sections[name].all().map(listed(name, sections[name].kind, now, show)))

/** Everything that names a file, by its path or by a pattern, as a subject or as a partner. */
export const about = (
  { sections }: Recorded,
  key: Key,
  now: number,
  show: Show = Text.fileName,
): ReadonlyArray<Listed> =>
  everyKind((name) => {
    const { kind, about, wanting } = sections[name]
    return [...new Set([...about(key), ...wanting(key)])].map(listed(name, kind, now, show))
  })

/** The whole sentence, with the reason. */
export const sentence = ({ text, reason }: Listed): string =>
  reason === undefined ? `${text}.` : `${text}: ${Text.quote(reason)}.`

/** How many entries there are of each kind. The three kinds of the first release are named even if there are none. */
export const counts = ({ sections }: Recorded): ReadonlyArray<string> =>
  everyKind((name) => {
    const { kind, all } = sections[name]
    return all().length > 0 || FIRST_SECTIONS.includes(kind.section) ? [Text.count(all().length, kind.noun)] : []
  })
