/** Finds the family of each new name and each new file: the older ones that are spelt or placed like it. */
import * as MultiMap from "../../MultiMap.ts"
import { pathInfoOf } from "../../paths/Role.ts"
import { fileOf, siblingName } from "../Corpus.ts"
import type { NameSite } from "../Digest.ts"
import {
  type DiffMention,
  isDangling,
  isIdentifier,
  isNew,
  type JudgedChange,
  type JudgedFile,
} from "../JudgedChange.ts"
import * as Names from "../Names.ts"

const MOST_RELATIVES = 1_000
/**
 * Only this many of the nearest relatives count in a family that has no common prefix. Those further off are often
 * unrelated.
 */
const MOST_NEIGHBOURS = 24
const MOST_FILES = 6
const MOST_PER_FILE = 6
const MOST_KINDS_OF_FILE = 4

export interface GrownFamily {
  readonly kind: "prefix" | "line" | "owner" | "sibling"
  readonly label: string
  readonly changedFile: JudgedFile
  /** The new name, or the new file's name. */
  readonly fresh: string
  readonly mention?: DiffMention
  /** Every member, with the new ones. */
  readonly words: ReadonlyArray<string>
  /** The older members that are looked up, nearest first. */
  readonly relatives: ReadonlyArray<Names.Name>
}

const literal = (text: string): string =>
  text.replace(/[^\w ]/g, (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, "0")}`)
const WORD = "[A-Za-z_](?:\\w|-(?=\\w)){3,59}"

/** A regular expression whose first group matches the members of one family. */
interface FamilyPattern extends Pick<GrownFamily, "kind" | "label"> {
  readonly pattern: string
}

/**
 * The patterns that a new name's relatives match: by its prefixes, by what it is a member of, and by its line's shape.
 */
const patternsOf = ({ line, start, end }: NameSite): ReadonlyArray<FamilyPattern> => {
  const lead = line.slice(0, start)
  const word = line.slice(start, end)
  const [first, second] =
    word.match(
      /^[_-]*[A-Za-z][a-z\d]+(?=[A-Z])|[A-Z][a-z\d]+(?=[A-Z])|^[_-]*[A-Za-z\d]+[_-]+|(?<=[_-])[A-Za-z\d]+[_-]+/g,
    ) ?? []
  const prefixes = [first, second && `${first}${second}`].flatMap((each) =>
    each && word.startsWith(each) ? [each] : [],
  )
  const owner = /\w+(\.|->|::)$/.exec(lead)?.[0]
  const after = /^["'`]?\s*[^\w\s]?/.exec(line.slice(end))?.[0].replace(/\s/g, "") ?? ""
  const patterns = prefixes.map(
    (prefix): FamilyPattern => ({
      kind: "prefix",
      label: `${prefix} names`,
      pattern: `\\b(${literal(prefix)}(?:\\w|-(?=\\w))+)`,
    }),
  )
  if (owner !== undefined)
    patterns.push({ kind: "owner", label: `nearest ${owner} members`, pattern: `\\b${literal(owner)}(${WORD})` })
  if (lead.length <= 40 && lead.trim() !== owner) {
    const ending = [...after].map((mark) => `[ \\t]*${literal(mark)}`).join("")
    patterns.push({ kind: "line", label: "neighbouring names", pattern: `^${literal(lead)}(${WORD})${ending}` })
  }
  return patterns
}

/** The families of the names that one file gains, as found in that file's own text. */
const namesFamilies = (changedFile: JudgedFile, arrivals: ReadonlyArray<DiffMention>): ReadonlyArray<GrownFamily> => {
  const { after = "" } = changedFile
  const arrived = new Set(arrivals.map(({ name }) => name))
  const seen = new Set<string>()
  const rank = (mention: DiffMention): number =>
    (isNew(mention) ? 0 : 4) + (mention.use.flags & Names.PLAIN ? 2 : 0) + (isDangling(mention) ? 0 : 1)
  const newcomers = arrivals
    .filter(
      ({ use, holders }) => use.addedFlags & Names.IN_CODE && holders.length <= (use.flags & Names.PLAIN ? 60 : 3),
    )
    .sort((left, right) => rank(left) - rank(right))
  return newcomers.slice(0, MOST_PER_FILE).flatMap((mention) => {
    const { site } = mention.use
    if (site === undefined) return []
    const here = after.indexOf(site.line)
    return patternsOf(site).flatMap(({ kind, label, pattern }): ReadonlyArray<GrownFamily> => {
      if (seen.has(pattern)) return []
      seen.add(pattern)
      const distances = new Map<string, number>()
      for (const { 1: word = "", index } of after.matchAll(new RegExp(pattern, "gm")))
        distances.set(word, Math.min(distances.get(word) ?? Infinity, Math.abs(index - here)))
      const fresh = site.line.slice(site.start, site.end)
      const nearestFirst = [...distances].sort(([, left], [, right]) => left - right).map(([word]) => word)
      const all = new Map([fresh, ...nearestFirst].map((word) => [Names.fromWord(word), word]))
      const older = [...all].filter(([name]) => !arrived.has(name))
      const relatives = older.slice(0, kind === "prefix" ? MOST_RELATIVES : MOST_NEIGHBOURS)
      const words = kind === "prefix" ? [...all.values()] : [fresh, ...relatives.map(([, word]) => word)]
      return [{ kind, label, changedFile, mention, fresh, words, relatives: relatives.map(([name]) => name) }]
    })
  })
}

/** The family of a new file: the files with the same folder and extension. */
const siblingFamily = ({ corpus, changedFiles }: JudgedChange, changedFile: JudgedFile): GrownFamily => {
  const kind = siblingName(changedFile.pathInfo)
  const before = Array.from(corpus.holders(kind), (held) => corpus.pathOf(fileOf(held)) ?? "")
  const gone = new Set(changedFiles.flatMap(({ path, from, status }) => (status === "deleted" ? path : (from ?? []))))
  const siblings = before.filter((path) => !gone.has(path)).sort()
  const here = siblings.filter((path) => path < changedFile.path).length
  const titles = siblings
    .map((path, at) => ({ path, distance: Math.abs(at + 0.5 - here) }))
    .sort((left, right) => left.distance - right.distance)
    .map(({ path }) => pathInfoOf(path).title)
  const newcomers = changedFiles.filter(
    ({ path, pathInfo, status }) => status !== "deleted" && siblingName(pathInfo) === kind && !siblings.includes(path),
  )
  const { folder, extension, title } = changedFile.pathInfo
  return {
    kind: "sibling",
    label: `${folder}*${extension}`,
    changedFile,
    fresh: title,
    words: [...titles, ...newcomers.map(({ pathInfo }) => pathInfo.title)],
    relatives: [...new Set(titles.slice(0, MOST_RELATIVES).map(Names.fromWord))],
  }
}

export const familiesIn = (change: JudgedChange): ReadonlyArray<GrownFamily> => {
  const arrivals = change.mentions.filter(
    (each) => each.fate === "arrived" && isIdentifier(each) && each.changedFile.status === "modified",
  )
  const ofNames = [...MultiMap.groupBy(arrivals, ({ changedFile }) => changedFile)]
    .slice(0, MOST_FILES)
    .flatMap(([changedFile, own]) => namesFamilies(changedFile, own))
  const added = change.changedFiles.filter(({ status }) => status === "added")
  const ofFiles = [...MultiMap.groupBy(added, ({ pathInfo }) => siblingName(pathInfo)).values()]
    .slice(0, MOST_KINDS_OF_FILE)
    .flatMap(([first]) => (first === undefined ? [] : siblingFamily(change, first)))
  return [...ofNames, ...ofFiles]
}
