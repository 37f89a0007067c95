/** Files that always change together: every member is a partner of every other. */
import * as Predicate from "effect/Predicate"
import * as Fields from "../../json/Fields.ts"
import { error, type Problem, warning } from "../../json/Problem.ts"
import type { Key } from "../../Key.ts"
import * as Limits from "../../Limits.ts"
import * as Text from "../../Text.ts"
import type { RuleKind } from "../RuleKind.ts"
import * as Section from "../Section.ts"
import { SHORTHAND } from "./Fragile.ts"

export interface Group {
  readonly files: ReadonlyArray<Key>
  readonly strength: number | undefined
}

const NONE: ReadonlyArray<never> = []
const MEMBERS_SHOWN = 12

/**
 * Finds the first member of an earlier group that has lost a partner, and says so in a sentence. `groupsOf` gives a
 * file's groups after the change.
 */
const lostLink = (
  files: ReadonlyArray<string>,
  groupsOf: (file: string) => ReadonlyArray<ReadonlySet<string>>,
): string | undefined => {
  for (const file of files) {
    const groups = groupsOf(file)
    if (groups.some((kept) => files.every((member) => kept.has(member)))) return undefined
    const lost = files.filter((partner) => partner !== file && !groups.some((kept) => kept.has(partner)))
    if (lost.length > 0) return `${Text.fileName(file)} no longer needs ${Text.listSome(lost, 5, Text.fileName)}`
  }
  return undefined
}

export const kind: RuleKind<Group> = {
  section: "coChangePatterns",
  noun: "group",
  role: "rule",
  takesPatterns: false,

  subjectsIn: (raw) => {
    const files = Predicate.isObject(raw) ? raw.files : raw
    return Array.isArray(files) ? files : NONE
  },

  read: (raw, at, problems) => {
    const remedy = 'Write {"files": ["src/a.ts", "src/b.ts"]}.'
    const entry: Fields.Members = Predicate.isObject(raw) ? raw : { files: raw }
    const filesAt = entry === raw ? [...at, "files"] : at
    const listed: ReadonlyArray<unknown> = Array.isArray(entry.files) ? entry.files : []
    if (listed.length > Limits.groupSize) {
      const message = `is ignored: it is past the limit of ${Text.count(Limits.groupSize, "file")} in a group`
      problems.push(error(at, message, "Split it into the groups that really change together."))
      return undefined
    }
    const keys = listed.map((file, index) => Fields.typedKey(file, [...filesAt, index], problems))
    const files = [...new Set(keys.filter(Predicate.isNotUndefined))]
    if (files.length < 2) {
      problems.push(error(at, "is ignored: it does not list two different files", remedy))
      return undefined
    }
    if (entry !== raw) problems.push(warning(at, SHORTHAND, remedy))
    return { files, strength: Fields.number(entry.strength ?? entry.confidence, [...at, "strength"], problems) }
  },

  outline: ({ files }) => ({ subjects: files, partners: NONE, reason: undefined, evidence: NONE }),

  describe: ({ files }, show) => `These change together: ${Text.listSome(files, MEMBERS_SHOWN, show)}`,

  weakened: (earlier, later, nameNow) => {
    const members = new Map<Group, ReadonlySet<Key>>()
    const membersOf = (group: Group): ReadonlySet<Key> => {
      const set = members.get(group) ?? new Set(group.files)
      members.set(group, set)
      return set
    }
    return earlier
      .all()
      .flatMap(({ files }) => lostLink(files.map(nameNow), (file) => later.about(file).map(membersOf)) ?? [])
  },
}

/** Reads the map form of the section. `{a: [b, c]}` pairs a with b and a with c, but not b with c. */
export const sectionFromMap = (map: Fields.Members, problems: Array<Problem>): Section.Section<Group> => {
  const at = ["manual", kind.section]
  const remedy = 'Write a list of {"files": ["src/a.ts", "src/b.ts"]}.'
  problems.push(warning(at, "is read, but the standard's schema allows only a list here", remedy))
  const pairs = Object.entries(map).flatMap(([file, partners]) =>
    (Fields.list(partners, [...at, file], problems) ?? []).map((partner, index) => ({
      files: [file, partner],
      at: [...at, file, index],
    })),
  )
  return Section.make(kind, pairs, (index) => pairs[index]?.at ?? at)
}
