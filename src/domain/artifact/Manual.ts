/** Indexes `manual` by the files that each entry names, and decodes an entry when it is first asked for. */
import * as Predicate from "effect/Predicate"
import * as Key from "../Key.ts"
import { once } from "../Lazy.ts"
import * as MultiMap from "../MultiMap.ts"
import * as Text from "../Text.ts"
import * as Entries from "./Entries.ts"
import * as Fields from "./Fields.ts"
import { error, type FieldReader, type Problem, warning } from "./Problem.ts"
import type { Fragility, Group, Recorded, RecordedInventory } from "./Workspace.ts"

export const SECTIONS: ReadonlyArray<string> = ["fragileFiles", "coChangePatterns", "waivers", "excludeFromMining"]
const LOOKS_LIKE_A_SECTION = /^(fragil|co[-_ ]?change|waive|exclude)/i

const LOOK_UPS_BEFORE_INDEXING = 2

const NONE: ReadonlyArray<never> = []

interface Decoded<A> {
  readonly value: A
  readonly at: Problem["at"]
}

interface Section<A> {
  readonly naming: (key: Key.Key) => ReadonlyArray<A>
  readonly all: (problems: Array<Problem>) => ReadonlyArray<Decoded<A>>
}

/** How one kind of entry is read. `paths` is a quick look at where its files stand; `read` has the last word. */
interface EntryKind<A> {
  readonly paths: (raw: unknown) => ReadonlyArray<unknown>
  readonly read: FieldReader<A>
}

const ownPath = (raw: unknown): ReadonlyArray<unknown> => [Predicate.isObject(raw) ? (raw.path ?? raw.file) : raw]

const members = (raw: unknown): ReadonlyArray<unknown> => {
  const files = Predicate.isObject(raw) ? raw.files : raw
  return Array.isArray(files) ? files : NONE
}

const GROUP: EntryKind<Group> = { paths: members, read: Entries.groupEntry }

const section = <A>(
  entries: ReadonlyArray<unknown>,
  locate: (index: number) => Problem["at"],
  { paths: pathsIn, read }: EntryKind<A>,
): Section<A> => {
  const decoded = new Array<A | null | undefined>(entries.length)
  const decode = (index: number): A | null => {
    if (decoded[index] === undefined) decoded[index] = read(entries[index], [], []) ?? null
    return decoded[index] ?? null
  }
  const byPathsEndingIn = (ending: string): ReadonlyMap<string, ReadonlyArray<number>> => {
    const indices = new Map<string, Array<number>>()
    entries.forEach((raw, index) => {
      const paths = pathsIn(raw)
      for (let each = 0; each < paths.length; each++) {
        const path = paths[each]
        if (typeof path === "string" && path.endsWith(ending)) MultiMap.add(indices, Key.asMeant(path), index)
      }
    })
    return indices
  }
  const byPath = once(() => byPathsEndingIn(""))
  let lookUps = 0
  // Most edits touch a file or two, and picking those out is cheaper than indexing every entry.
  const indexFor = (key: Key.Key): ReturnType<typeof byPath> =>
    ++lookUps > LOOK_UPS_BEFORE_INDEXING ? byPath() : byPathsEndingIn(key.slice(key.lastIndexOf("/") + 1))
  return {
    naming: (key) => indexFor(key).get(key)?.map(decode).filter(Predicate.isNotNull) ?? NONE,
    all: (problems) =>
      entries.flatMap((raw, index) => {
        const at = locate(index)
        const value = read(raw, at, problems)
        return value === undefined ? [] : [{ value, at }]
      }),
  }
}

const listSection = <A>(
  manual: Fields.Members,
  name: string,
  kind: EntryKind<A>,
  problems: Array<Problem>,
): Section<A> =>
  section(Fields.list(manual[name], ["manual", name], problems) ?? [], (index) => ["manual", name, index], kind)

/** `{a: [b, c]}` means a with b and a with c, and says nothing of b with c. */
const mapSection = (map: Fields.Members, problems: Array<Problem>): Section<Group> => {
  const at = ["manual", "coChangePatterns"]
  const remedy = 'Write a list of {"files": ["src/a.ts", "src/b.ts"]}.'
  problems.push(warning(at, "is read, but the standard's schema allows only a list here", remedy))
  const pairs = Object.entries(map).flatMap(([file, partners]) =>
    (Fields.list(partners, [...at, file], problems) ?? []).map((partner, index) => ({
      files: [file, partner],
      at: [...at, file, index],
    })),
  )
  return section(pairs, (index) => pairs[index]?.at ?? at, GROUP)
}

const mergeDuplicates = (
  entries: ReadonlyArray<Decoded<Fragility & { readonly key: Key.Key }>>,
  problems: Array<Problem>,
): ReadonlyMap<Key.Key, Fragility> => {
  const fragile = new Map<Key.Key, Fragility>()
  for (const [key, same] of MultiMap.groupBy(entries, ({ value }) => value.key)) {
    for (const { at } of same.slice(1)) {
      problems.push(warning(at, `repeats ${Text.fileName(key)}; the entries are merged`, "Keep one entry for it."))
    }
    const merged = Entries.mergeFragility(same.map(({ value }) => value))
    if (merged !== undefined) fragile.set(key, merged)
  }
  return fragile
}

const misspeltSections = (manual: Fields.Members): ReadonlyArray<Problem> =>
  Object.keys(manual)
    .filter((name) => !SECTIONS.includes(name) && LOOKS_LIKE_A_SECTION.test(name))
    .map((name) => error(["manual", name], "is not read", `Rename it to one of ${SECTIONS.join(", ")}.`))

export const read = (raw: unknown): Recorded => {
  const structural: Array<Problem> = []
  const manual = Fields.object(raw, ["manual"], structural) ?? {}
  const fragile = listSection(manual, "fragileFiles", { paths: ownPath, read: Entries.fragileEntry }, structural)
  const waivers = listSection(manual, "waivers", { paths: ownPath, read: Entries.waiverEntry }, structural)
  const groups = Predicate.isObject(manual.coChangePatterns)
    ? mapSection(manual.coChangePatterns, structural)
    : listSection(manual, "coChangePatterns", GROUP, structural)
  const globs = listSection(manual, "excludeFromMining", { paths: ownPath, read: Fields.text }, structural)
  const wantsMined = Fields.flag(manual.minedFindings, ["manual", "minedFindings"], structural) === true

  const all = once((): RecordedInventory => {
    const problems = [...structural, ...misspeltSections(manual)]
    const fragileEntries = fragile.all(problems)
    const groupEntries = groups.all(problems)
    globs.all(problems)
    return {
      fragile: mergeDuplicates(fragileEntries, problems),
      groups: groupEntries.map(({ value }) => value),
      waivers: waivers.all(problems).map(({ value }) => value),
      mentions: [
        ...fragileEntries.map(({ value, at }) => ({ key: value.key, at })),
        ...groupEntries.flatMap(({ value, at }) => value.files.map((key) => ({ key, at }))),
      ],
      problems,
    }
  })

  return {
    fragility: (key) => Entries.mergeFragility(fragile.naming(key).filter((entry) => entry.key === key)),
    groups: groups.naming,
    exclude: once(() => globs.all([]).map(({ value }) => Key.asMeant(value))),
    waivers: (key) => waivers.naming(key).filter(({ path }) => path === key),
    wantsMined,
    all,
  }
}
