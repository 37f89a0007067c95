/** Which other files list the relatives of a new name or a new file, and lack the newcomer. */
import * as MultiMap from "../../MultiMap.ts"
import { type Corpus, countOf, type FileId, fileOf, flagsOf, siblingName } from "../Corpus.ts"
import type { Site } from "../Digest.ts"
import * as Names from "../Names.ts"
import { placeOf } from "../Role.ts"
import { Sheet } from "../Sheet.ts"
import { isDangling, isIdentifier, isNew, type Member, type Mention, type Subject } from "../Subject.ts"

const [LEAST_RELATIVES, MOST_RELATIVES, MOST_HOLDERS] = [3, 1_000, 200]
/** Relatives by position, unlike those by prefix, are alike only near the newcomer. */
const MOST_NEIGHBOURS = 24
const [MOST_FILES, MOST_PER_FILE] = [6, 6]
const NEARLY_ALL = 0.9

const blank = () => ({
  prefixShare: 0,
  prefixHeld: 0,
  lineShare: 0,
  lineHeld: 0,
  ownerShare: 0,
  ownerHeld: 0,
  siblingShare: 0,
  siblingHeld: 0,
  familyBest: 0,
  familySum: 0,
  familyAlone: 0,
  familyOfNew: 0,
  familyOfDangling: 0,
  familyDefined: 0,
  /** How many relatives of a new name the file lists, where that is nearly all of them. */
  prefixListed: 0,
  lineListed: 0,
  ownerListed: 0,
  siblingListed: 0,
})
export type Row = ReturnType<typeof blank>

interface Family {
  readonly kind: "prefix" | "line" | "owner" | "sibling"
  readonly label: string
  readonly member: Member
  readonly fresh: string
  readonly mention?: Mention
  /** With `fresh` itself. */
  readonly newcomers: number
  /** Nearest first. */
  readonly relatives: ReadonlyArray<Names.Name>
}

const literal = (text: string): string =>
  text.replace(/[^\w ]/g, (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, "0")}`)
const WORD = "[A-Za-z_](?:\\w|-(?=\\w)){3,59}"

/** The patterns that a new name's relatives match: its prefixes, its place in the line, and what it is a member of. */
const patternsOf = ({ line, start, end }: Site): ReadonlyArray<readonly [Family["kind"], string, string]> => {
  const [lead, word] = [line.slice(0, start), line.slice(start, end)]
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
      const nearestFirst = [...distances].sort(([, left], [, right]) => left - right).map(([word]) => Names.of(word))
      const all = [...new Set(nearestFirst)]
      const relatives = all.filter((name) => !arrived.has(name))
      const newcomers = kind === "prefix" ? Math.max(1, all.length - relatives.length) : 1
      const most = kind === "prefix" ? MOST_RELATIVES : MOST_NEIGHBOURS
      return [
        {
          kind,
          label,
          member,
          mention,
          newcomers,
          fresh: site.line.slice(site.start, site.end),
          relatives: relatives.slice(0, most),
        },
      ]
    })
  })
}

const siblingFamily = (corpus: Corpus, member: Member): Family => {
  const siblings = Array.from(
    corpus.holders(siblingName(member.place)),
    (held) => corpus.pathOf(fileOf(held)) ?? "",
  ).sort()
  const here = siblings.filter((path) => path < member.path).length
  const nearestFirst = siblings
    .map((path, at) => ({ path, distance: Math.abs(at + 0.5 - here) }))
    .sort((left, right) => left.distance - right.distance)
    .slice(0, MOST_RELATIVES)
  const { folder, extension, title } = member.place
  const relatives = [...new Set(nearestFirst.map(({ path }) => Names.of(placeOf(path).title)))]
  return { kind: "sibling", label: `${folder}*${extension}`, member, newcomers: 1, fresh: title, relatives }
}

const tally = (sheet: Sheet<Row>, { corpus, ids }: Subject, family: Family): void => {
  const { kind, label, member, mention, fresh, newcomers, relatives } = family
  const found = new Map<FileId, { held: number; defined: number; weight: number; readonly neighbour: Names.Name }>()
  let size = 0
  for (const name of relatives) {
    const holders = corpus.holders(name)
    if (holders.length > MOST_HOLDERS && kind !== "prefix") continue
    size++
    for (const held of holders) {
      if (countOf(held) === 0) continue
      const entry = found.get(fileOf(held)) ?? { held: 0, defined: 0, weight: 0, neighbour: name }
      found.set(fileOf(held), entry)
      entry.held++
      entry.weight += Math.min(1, 2 / Math.sqrt(holders.length))
      if (flagsOf(held) & Names.DEFINED) entry.defined++
    }
  }
  if (size < LEAST_RELATIVES) return
  for (const held of corpus.holders(Names.of(fresh))) if (countOf(held) > 0) found.delete(fileOf(held))
  const listers = [...found].filter(([file, { held }]) => held >= 2 && held >= 0.15 * size && !ids.has(file))
  for (const [file, { held, defined, weight, neighbour }] of listers) {
    const row = sheet.at(file)
    const [share, score] = [held / (size + 1), weight / (size + 2)]
    const equals = listers.filter(([, other]) => other.held >= 0.8 * held).length
    if (share > row[`${kind}Share`]) [row[`${kind}Share`], row[`${kind}Held`]] = [share, held]
    row.familyBest = Math.max(row.familyBest, score)
    row.familySum += score
    row.familyAlone = Math.max(row.familyAlone, share / equals)
    if (mention === undefined || isNew(mention)) {
      row.familyOfNew = Math.max(row.familyOfNew, score)
      if (held >= NEARLY_ALL * size) row[`${kind}Listed`] = Math.max(row[`${kind}Listed`], held)
    }
    if (mention !== undefined && isDangling(mention)) row.familyOfDangling = Math.max(row.familyOfDangling, score)
    row.familyDefined = Math.max(row.familyDefined, defined / (size + 1))
    sheet.note(file, {
      _tag: "Family",
      file: member.path,
      weight: (kind === "prefix" || kind === "sibling" ? 1.1 : 0.8) * (held / (size + 2)),
      label,
      held,
      size: size + newcomers,
      fresh,
      lineNumber: mention?.use.site?.lineNumber,
      neighbour,
    })
  }
}

export const gather = (subject: Subject): Sheet<Row> => {
  const { corpus, members, mentions } = subject
  const sheet = new Sheet(blank)
  const arrivals = mentions.filter(
    (each) => each.fate === "arrived" && isIdentifier(each) && each.member.status === "modified",
  )
  const byMember = [...MultiMap.groupBy(arrivals, ({ member }) => member)].slice(0, MOST_FILES)
  for (const [member, own] of byMember) for (const family of namesFamilies(member, own)) tally(sheet, subject, family)
  const added = MultiMap.groupBy(
    members.filter(({ status }) => status === "added"),
    ({ place }) => siblingName(place),
  )
  for (const [first] of [...added.values()].slice(0, 4)) if (first) tally(sheet, subject, siblingFamily(corpus, first))
  return sheet
}
