/** One list under `manual`: indexed by the files that each entry names, and decoded entry by entry on first use. */

import * as Predicate from "effect/Predicate"
import type { Problem } from "../json/Problem.ts"
import * as Key from "../Key.ts"
import { once } from "../Lazy.ts"
import * as MultiMap from "../MultiMap.ts"
import { basename } from "../paths/Parts.ts"
import * as Pattern from "./Pattern.ts"
import * as PatternIndex from "./PatternIndex.ts"
import type { Lookup, RuleKind } from "./RuleKind.ts"

export interface Located<R> {
  readonly entry: R
  readonly at: Problem["at"]
}

export interface Section<R> extends Lookup<R> {
  readonly kind: RuleKind<R>
  /** The entries that name this file as a partner. */
  readonly wanting: (key: string) => ReadonlyArray<R>
  /** Decodes every entry, and says what is wrong with any. */
  readonly inventory: () => { readonly entries: ReadonlyArray<Located<R>>; readonly problems: ReadonlyArray<Problem> }
}

const LOOK_UPS_BEFORE_INDEXING = 2

const NONE: ReadonlyArray<never> = []

type Finder = (key: string) => ReadonlyArray<number>

/**
 * Finds entries whose subjects are single files. The first look-ups scan for the file's name, and later ones build a
 * full index. Most edits touch a file or two, and scanning is cheaper for those.
 */
const fileFinder = (raws: ReadonlyArray<unknown>, subjectsIn: RuleKind<unknown>["subjectsIn"]): Finder => {
  const byPathsEndingIn = (ending: string): ReadonlyMap<string, ReadonlyArray<number>> => {
    const positions = new Map<string, Array<number>>()
    raws.forEach((raw, position) => {
      const paths = subjectsIn(raw)
      for (let each = 0; each < paths.length; each++) {
        const path = paths[each]
        if (typeof path === "string" && path.endsWith(ending)) MultiMap.add(positions, Key.asMeant(path), position)
      }
    })
    return positions
  }
  const byPath = once(() => byPathsEndingIn(""))
  let lookUps = 0
  return (key) => {
    const index = ++lookUps > LOOK_UPS_BEFORE_INDEXING ? byPath() : byPathsEndingIn(basename(key))
    return index.get(key) ?? NONE
  }
}

/**
 * Makes a section from its undecoded entries. `locate` gives an entry's place in the artifact, for reporting problems.
 */
export const make = <R>(
  kind: RuleKind<R>,
  raws: ReadonlyArray<unknown>,
  locate: (position: number) => Problem["at"],
): Section<R> => {
  // Undefined until an entry is decoded, and null if it is invalid.
  const decoded = new Array<R | null | undefined>(raws.length)
  const decode = (position: number): R | null => {
    if (decoded[position] === undefined) decoded[position] = kind.read(raws[position], [], []) ?? null
    return decoded[position] ?? null
  }
  const lookUp = (makeFinder: () => Finder): ((key: string) => ReadonlyArray<R>) => {
    const finder = once(makeFinder)
    return (key) => (raws.length === 0 ? NONE : finder()(key).map(decode).filter(Predicate.isNotNull))
  }
  const subjectsAt = (position: number): ReadonlyArray<string> =>
    kind.subjectsIn(raws[position]).filter(Predicate.isString).map(Pattern.asMeant)
  const partnersAt = (position: number): ReadonlyArray<string> => {
    const entry = decode(position)
    return entry === null ? NONE : kind.outline(entry).partners
  }
  const inventory = once(() => {
    const problems: Array<Problem> = []
    const entries = raws.flatMap((raw, position) => {
      const at = locate(position)
      const entry = kind.read(raw, at, problems)
      return entry === undefined ? [] : [{ entry, at }]
    })
    return { entries, problems }
  })
  return {
    kind,
    about: lookUp(() =>
      kind.takesPatterns ? PatternIndex.make(raws.length, subjectsAt) : fileFinder(raws, kind.subjectsIn),
    ),
    wanting: lookUp(() => PatternIndex.make(raws.length, partnersAt)),
    all: once(() => inventory().entries.map(({ entry }) => entry)),
    inventory,
  }
}
