/** Finds the family of each new name and each new file: the older ones that are spelt or placed like it. */
import * as MultiMap from "../../MultiMap.ts"
import { placeOf } from "../../paths/Role.ts"
import { fileOf, siblingName } from "../Corpus.ts"
import type { Site } from "../Digest.ts"
import * as Names from "../Names.ts"
import { isDangling, isIdentifier, isNew, type Member, type Mention, type Subject } from "../Subject.ts"

const MOST_RELATIVES = 1_000
/** Relatives by position, unlike those by prefix, are alike only near the newcomer. */
const MOST_NEIGHBOURS = 24
const MOST_FILES = 6
const MOST_PER_FILE = 6
const MOST_KINDS_OF_FILE = 4

export interface Family {
  readonly kind: "prefix" | "line" | "owner" | "sibling"
  readonly label: string
  readonly member: Member
  readonly fresh: string
  readonly mention?: Mention
  /** Every member, with the new ones. */
  readonly words: ReadonlyArray<string>
  /** The older members that are looked up, nearest first. */
  readonly relatives: ReadonlyArray<Names.Name>
}

const literal = (text: string): string =>
  text.replace(/[^\w ]/g, (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, "0")}`)
const WORD = "[A-Za-z_](?:\\w|-(?=\\w)){3,59}"

/** The patterns that a new name's relatives match: its prefixes, its place in the line, and what it is a member of. */
const patternsOf = ({ line, start, end }: Site): ReadonlyArray<readonly [Family["kind"], string, string]> => {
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
  return [
    ...prefixes.map((prefix) => ["prefix", `${prefix} names`, `\\b(${literal(prefix)}(?:\\w|-(?=\\w))+)`] as const),
    ...(owner === undefined ? [] : [["owner", `nearest ${owner} members`, `\\b${literal(owner)}(${WORD})`] as const]),
    ...(lead.length > 40 || (owner !== undefined && lead.trim() === owner)
      ? []
      : [
          [
            "line",
            "neighbouring names",
            `^${literal(lead)}(${WORD})${[...after].map((mark) => `[ \\t]*${literal(mark)}`).join("")}`,
          ] as const,
        ]),
  ]
}

const namesFamilies = (member: Member, arrivals: ReadonlyArray<Mention>): ReadonlyArray<Family> => {
  const { after = "" } = member
  const arrived = new Set(arrivals.map(({ name }) => name))
  const seen = new Set<string>()
  const rank = (mention: Mention): number =>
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
    return patternsOf(site).flatMap(([kind, label, pattern]): ReadonlyArray<Family> => {
      if (seen.has(pattern)) return []
      seen.add(pattern)
      const distances = new Map<string, number>()
      for (const { 1: word = "", index } of after.matchAll(new RegExp(pattern, "gm")))
        distances.set(word, Math.min(distances.get(word) ?? Infinity, Math.abs(index - here)))
      const fresh = site.line.slice(site.start, site.end)
      const nearestFirst = [...distances].sort(([, left], [, right]) => left - right).map(([word]) => word)
      const all = new Map([fresh, ...nearestFirst].map((word) => [Names.of(word), word]))
      const older = [...all].filter(([name]) => !arrived.has(name))
      const relatives = older.slice(0, kind === "prefix" ? MOST_RELATIVES : MOST_NEIGHBOURS)
      const words = kind === "prefix" ? [...all.values()] : [fresh, ...relatives.map(([, word]) => word)]
      return [{ kind, label, member, mention, fresh, words, relatives: relatives.map(([name]) => name) }]
    })
  })
}

const siblingFamily = ({ corpus, members }: Subject, member: Member): Family => {
  const kind = siblingName(member.place)
  const before = Array.from(corpus.holders(kind), (held) => corpus.pathOf(fileOf(held)) ?? "")
  const gone = new Set(members.flatMap(({ path, from, status }) => (status === "deleted" ? path : (from ?? []))))
  const siblings = before.filter((path) => !gone.has(path)).sort()
  const here = siblings.filter((path) => path < member.path).length
  const titles = siblings
    .map((path, at) => ({ path, distance: Math.abs(at + 0.5 - here) }))
    .sort((left, right) => left.distance - right.distance)
    .map(({ path }) => placeOf(path).title)
  const newcomers = members.filter(
    ({ path, place, status }) => status !== "deleted" && siblingName(place) === kind && !siblings.includes(path),
  )
  const { folder, extension, title } = member.place
  return {
    kind: "sibling",
    label: `${folder}*${extension}`,
    member,
    fresh: title,
    words: [...titles, ...newcomers.map(({ place }) => place.title)],
    relatives: [...new Set(titles.slice(0, MOST_RELATIVES).map(Names.of))],
  }
}

export const familiesIn = (subject: Subject): ReadonlyArray<Family> => {
  const arrivals = subject.mentions.filter(
    (each) => each.fate === "arrived" && isIdentifier(each) && each.member.status === "modified",
  )
  const ofNames = [...MultiMap.groupBy(arrivals, ({ member }) => member)]
    .slice(0, MOST_FILES)
    .flatMap(([member, own]) => namesFamilies(member, own))
  const added = subject.members.filter(({ status }) => status === "added")
  const ofFiles = [...MultiMap.groupBy(added, ({ place }) => siblingName(place)).values()]
    .slice(0, MOST_KINDS_OF_FILE)
    .flatMap(([first]) => (first === undefined ? [] : siblingFamily(subject, first)))
  return [...ofNames, ...ofFiles]
}
