/** Puts the best fact about a suggested file into words, after checking it against the file as it now is. */
import * as Text from "../Text.ts"
import type { Corpus } from "./Corpus.ts"
import type { Fact, Family, Precedents, SharedName } from "./Fact.ts"
import * as Names from "./Names.ts"

export interface Setting {
  readonly corpus: Corpus
  readonly partner: string
  /** Undefined if it cannot be read as text. */
  readonly text: string | undefined
  /** The words are shown under the touched file, which is then "it". */
  readonly isUnderFile: boolean
  /** The reader knows which touched file is meant, which is then "here". */
  readonly isFileKnown: boolean
}

const [LONGEST_NAME, LONGEST_SUBJECT] = [60, 60]

const spell = (name: string): string =>
  /^[\w.-]+$/.test(name) ? Text.cap(name, LONGEST_NAME) : Text.quote(name.trim(), LONGEST_NAME)

const glob = (pattern: string): string => (/^[\w@+=./*-]{1,100}$/.test(pattern) ? pattern : Text.quote(pattern, 100))

const membersOf = ({ label, lineNumber }: Family): string =>
  lineNumber === undefined ? `${glob(label)} files` : Text.excerpt(label, 100)

interface Occurrence {
  readonly line: number
  readonly spelling: string
}

/** The first occurrence of each name that has these flags. */
const find = (
  text: string | undefined,
  wanted: ReadonlyArray<Names.Name>,
  needed = 0,
): ReadonlyArray<Occurrence | undefined> => {
  const found: Array<Occurrence | undefined> = wanted.map(() => undefined)
  if (text === undefined) return found
  Names.scan(text, (name, flags, start, end) => {
    const at = wanted.indexOf(name)
    if (at >= 0 && (flags & needed) === needed)
      found[at] ??= { line: text.slice(0, start).split("\n").length, spelling: text.slice(start, end) }
  })
  return found
}

const sharedName = (
  { name, relation, file }: SharedName,
  { partner, text, isFileKnown }: Setting,
): string | undefined => {
  const [found] = find(text, [name], relation === "defines" ? Names.DEFINED : 0)
  if (found === undefined) return undefined
  const [at, what, there] = [`${Text.fileName(partner)}:${found.line}`, spell(found.spelling), Text.fileName(file)]
  switch (relation) {
    case "removed":
      return `${at} still says ${what}, which this change removed${isFileKnown ? "" : ` from ${there}`}`
    case "deleted":
      return `${at} still says ${what}, and this change removed ${there}`
    case "redefined":
      return `${at} uses ${what}, whose definition changed ${isFileKnown ? "here" : `in ${there}`}`
    case "changed":
      return `${at} also has ${what}, which is on a line changed ${isFileKnown ? "here" : `in ${there}`}`
    case "defines":
      return `${at} defines ${what}, which is used at the edit ${isFileKnown ? "here" : `in ${there}`}`
    case "mentions":
      return `${at} mentions ${what}, the name of ${there}`
    case "nearby":
      return `${at} also has ${what}, which is next to the edit ${isFileKnown ? "here" : `in ${there}`}`
  }
}

const family = (fact: Family, { partner, text, isFileKnown }: Setting): string | undefined => {
  const { held, size, fresh, lineNumber, file } = fact
  const [neighbour, newcomer] = find(text, [fact.neighbour, Names.of(fresh)])
  if (neighbour === undefined || newcomer !== undefined) return undefined
  const where = lineNumber === undefined ? "" : isFileKnown ? " here" : ` in ${Text.fileName(file)}`
  const lacking = lineNumber === undefined ? Text.fileName(file) : `${spell(fresh)} (line ${lineNumber})`
  const listing = `${Text.fileName(partner)} lists ${held} of the ${size} ${membersOf(fact)}${where}`
  return `${listing}, but not ${lacking}; see ${spell(neighbour.spelling)} on its line ${neighbour.line}`
}

/** The smallest of the newest few, since it shows the link most plainly. A merge is the last resort. */
const precedent = (corpus: Corpus, joined: ReadonlyArray<number>): string => {
  const [best] = joined
    .slice(0, 8)
    .map((position) => {
      const commit = corpus.precedentAt(position)
      return { ...commit, cost: corpus.changeAt(position).files.length + (/^Merge /.test(commit.subject) ? 100 : 0) }
    })
    .sort((left, right) => left.cost - right.cost)
  return best === undefined
    ? ""
    : `, such as ${Text.visible(best.id.slice(0, 7))} ${Text.quote(best.subject, LONGEST_SUBJECT)}`
}

const countsOf = ({ _tag, together, outOf, scope, file, skipsReleases }: Precedents, isUnderFile = true): string => {
  const commits = Text.count(outOf, "commit")
  const counts = {
    Together: `together in ${together} of ${isUnderFile ? `its last ${commits}` : `the last ${commits} of ${Text.fileName(file)}`}`,
    Additions: `changed in ${together} of the last ${commits} that added ${glob(scope)}`,
    Folder: `changed in ${together} of the last ${commits} in ${scope === "" ? "the top folder" : Text.fileName(scope)}`,
    Busy: `changed in ${together} of the repository's last ${commits}`,
  }[_tag]
  return `${counts}${skipsReleases ? " (version bumps aside)" : ""}`
}

/** A fact in a few words, where the partner's text is not at hand. */
export const inBrief = (fact: Fact): string => {
  switch (fact._tag) {
    case "Removed":
      return "it still has a name that was removed"
    case "Shared":
      return "it has a name from the diff"
    case "Family":
      return `it lists ${fact.held} of the ${fact.size} ${membersOf(fact)}, but not ${spell(fact.fresh)}`
    case "Namesake":
      return "named alike"
    default:
      return countsOf(fact)
  }
}

const inWords = (fact: Fact, setting: Setting): string | undefined => {
  switch (fact._tag) {
    case "Removed":
    case "Shared":
      return sharedName(fact, setting)
    case "Family":
      return family(fact, setting)
    case "Namesake":
      return `named like ${fact.word === undefined ? "" : `${spell(fact.word)}, which is used at the edit in `}${Text.fileName(fact.file)}`
    default:
      return countsOf(fact, setting.isUnderFile) + precedent(setting.corpus, fact.joined)
  }
}

/** The first of these facts that still holds. */
export const of = (
  facts: ReadonlyArray<Fact>,
  setting: Setting,
): { readonly file: string; readonly why: string } | undefined => {
  for (const fact of facts) {
    const why = inWords(fact, setting)
    if (why !== undefined) return { file: fact.file, why }
  }
  return undefined
}
