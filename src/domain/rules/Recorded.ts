/** What people have recorded under an artifact's `manual`: one section for each kind of entry, and the settings. */
import * as Predicate from "effect/Predicate"
import * as Fields from "../json/Fields.ts"
import { error, type Problem, warning } from "../json/Problem.ts"
import * as Key from "../Key.ts"
import { once } from "../Lazy.ts"
import * as MultiMap from "../MultiMap.ts"
import * as Text from "../Text.ts"
import { type EntryOf, everyKind, KINDS, type KindName } from "./Kinds.ts"
import * as Dismissal from "./kinds/Dismissal.ts"
import * as Fragile from "./kinds/Fragile.ts"
import type * as Generated from "./kinds/Generated.ts"
import * as Group from "./kinds/Group.ts"
import type * as Needs from "./kinds/Needs.ts"
import type * as Waiver from "./kinds/Waiver.ts"
import * as Pattern from "./Pattern.ts"
import * as PatternIndex from "./PatternIndex.ts"
import type { RuleKind } from "./RuleKind.ts"
import * as Section from "./Section.ts"

export type Sections = { readonly [Name in KindName]: Section.Section<EntryOf[Name]> }

/** One file, folder or glob that an entry names, and where in the artifact that entry is. */
export interface NamedPath {
  readonly pattern: Pattern.Pattern
  readonly at: Problem["at"]
  readonly role: RuleKind<unknown>["role"]
  readonly takesPatterns: boolean
  /** In a kind that takes no patterns, even a name with a star in it is one file. */
  readonly isOneFile: boolean
  readonly mayMatchNothing: boolean
}

export interface RecordedInventory {
  readonly fragile: ReadonlyMap<Key.Key, Fragile.Fragility>
  readonly groups: ReadonlyArray<Group.Group>
  readonly waivers: ReadonlyArray<Waiver.Waiver>
  /** The single files that rules name. */
  readonly mentions: ReadonlyArray<{ readonly key: Key.Key }>
  readonly problems: ReadonlyArray<Problem>
}

export interface Recorded {
  readonly sections: Sections
  readonly fragility: (key: Key.Key) => Fragile.Fragility | undefined
  readonly groups: (key: Key.Key) => ReadonlyArray<Group.Group>
  readonly needs: (key: Key.Key) => ReadonlyArray<Needs.Needs>
  /** The rule that says how all of these files are generated. */
  readonly generated: (files: Pattern.Pattern) => Generated.Generated | undefined
  /** Includes the waivers that have expired. */
  readonly waivers: (key: Key.Key) => ReadonlyArray<Waiver.Waiver>
  readonly isDismissed: (one: Key.Key, other: Pattern.Pattern) => boolean
  /** Globs for the paths that mining leaves out. */
  readonly exclude: () => ReadonlyArray<string>
  /** `manual.minedFindings` is true: each user's own index gives mined findings, with no `generated` committed. */
  readonly wantsMined: boolean
  /**
   * `manual.secondLook` is true: everyone's agent is asked for a second look, unless their git config says otherwise.
   */
  readonly wantsSecondLook: boolean
  /** Every folder and glob that an entry names. */
  readonly patterns: () => {
    readonly all: ReadonlyArray<string>
    readonly unmatchedBy: ReturnType<typeof PatternIndex.unmatched>
  }
  /** Decodes every entry, which the look-ups above avoid. */
  readonly all: () => RecordedInventory
}

export const SECTION_NAMES: ReadonlyArray<string> = everyKind((name) => [KINDS[name].section])
/** The settings under `manual` that are true or false. */
export const SWITCHES: ReadonlyArray<string> = ["minedFindings", "secondLook"]
export const NAMES_IN_MANUAL: ReadonlyArray<string> = [...SECTION_NAMES, "excludeFromMining", ...SWITCHES]

/**
 * The sections that the first release read. Only these are reported if they stand at the root and not under `manual`,
 * since another tool may use the newer names there.
 */
export const FIRST_SECTIONS: ReadonlyArray<string> = [
  "fragileFiles",
  "coChangePatterns",
  "waivers",
  "excludeFromMining",
]

const LOOKS_LIKE_A_SECTION =
  /^(fragil|co[-_ ]?change|waive|exclude|needs?$|dismiss|generated[-_ ]?(file|by)|mined|second[-_ ]?look)/i

const misspeltSections = (manual: Fields.Members): ReadonlyArray<Problem> =>
  Object.keys(manual)
    .filter((name) => !NAMES_IN_MANUAL.includes(name) && LOOKS_LIKE_A_SECTION.test(name))
    .map((name) => error(["manual", name], "is not read", `Rename it to one of ${NAMES_IN_MANUAL.join(", ")}.`))

const fragileByFile = ({ inventory }: Sections["fragile"], problems: Array<Problem>): RecordedInventory["fragile"] => {
  const fragile = new Map<Key.Key, Fragile.Fragility>()
  for (const [key, same] of MultiMap.groupBy(inventory().entries, ({ entry }) => entry.key)) {
    for (const { at } of same.slice(1))
      problems.push(warning(at, `repeats ${Text.fileName(key)}; the entries are merged`, "Keep one entry for it."))
    const merged = Fragile.merge(same.map(({ entry }) => entry))
    if (merged !== undefined) fragile.set(key, merged)
  }
  return fragile
}

export const mentionsIn = (sections: Sections): ReadonlyArray<NamedPath> =>
  everyKind((name) => {
    const { kind, inventory } = sections[name]
    return inventory().entries.flatMap(({ entry, at }) => {
      const { subjects, partners } = kind.outline(entry)
      return [...subjects, ...partners].map((pattern) => ({
        pattern,
        at,
        role: kind.role,
        takesPatterns: kind.takesPatterns,
        isOneFile: !kind.takesPatterns || Pattern.isFile(pattern),
        mayMatchNothing: kind.mayMatchNothing?.(entry, pattern) ?? false,
      }))
    })
  })

export const read = (raw: unknown): Recorded => {
  const structural: Array<Problem> = []
  const manual = Fields.object(raw, ["manual"], structural) ?? {}
  const listAt = (name: string): ReadonlyArray<unknown> => Fields.list(manual[name], ["manual", name], structural) ?? []
  const sectionOf = <R>(kind: RuleKind<R>): Section.Section<R> =>
    Section.make(kind, listAt(kind.section), (index) => ["manual", kind.section, index])
  const groups = manual[Group.kind.section]
  const sections: Sections = {
    fragile: sectionOf(KINDS.fragile),
    group: Predicate.isObject(groups) ? Group.sectionFromMap(groups, structural) : sectionOf(KINDS.group),
    needs: sectionOf(KINDS.needs),
    generated: sectionOf(KINDS.generated),
    waiver: sectionOf(KINDS.waiver),
    dismissal: sectionOf(KINDS.dismissal),
  }
  const exclude = listAt("excludeFromMining")
    .flatMap((glob, index) => Fields.text(glob, ["manual", "excludeFromMining", index], structural) ?? [])
    .map(Key.asMeant)

  return {
    sections,
    fragility: (key) => Fragile.merge(sections.fragile.about(key)),
    groups: sections.group.about,
    needs: sections.needs.about,
    generated: (files) => sections.generated.about(files).find(({ path }) => Pattern.covers(path, files)),
    waivers: sections.waiver.about,
    isDismissed: (one, other) => sections.dismissal.about(one).some((each) => Dismissal.separates(each, one, other)),
    exclude: () => exclude,
    wantsMined: Fields.flag(manual.minedFindings, ["manual", "minedFindings"], structural) === true,
    wantsSecondLook: Fields.flag(manual.secondLook, ["manual", "secondLook"], structural) === true,
    patterns: once(() => {
      const all = [...new Set(mentionsIn(sections).flatMap(({ pattern, isOneFile }) => (isOneFile ? [] : pattern)))]
      return { all, unmatchedBy: PatternIndex.unmatched(all) }
    }),
    all: once(() => {
      const problems = [
        ...structural,
        ...misspeltSections(manual),
        ...everyKind((name) => sections[name].inventory().problems),
      ]
      return {
        fragile: fragileByFile(sections.fragile, problems),
        groups: sections.group.all(),
        waivers: sections.waiver.all(),
        mentions: mentionsIn(sections).flatMap(({ pattern, role }) =>
          role === "rule" && Pattern.isFile(pattern) ? { key: pattern } : [],
        ),
        problems,
      }
    }),
  }
}
