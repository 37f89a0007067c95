/** A one-way rule: a change to these files needs a change to each partner, perhaps only under a condition. */
import * as Predicate from "effect/Predicate"
import * as Hunk from "../../change/Hunk.ts"
import { cancelling, withoutWhiteSpace } from "../../change/Substance.ts"
import * as Fields from "../../json/Fields.ts"
import { error } from "../../json/Problem.ts"
import * as Text from "../../Text.ts"
import * as Evidence from "../Evidence.ts"
import * as Pattern from "../Pattern.ts"
import { membersOf, ownPath, type RuleKind, type Show, typedPattern } from "../RuleKind.ts"

export interface Condition {
  /** Only when a matching file is added. */
  readonly ifNew: boolean
  /** Only when an added line holds this text, in which `*` stands for anything. */
  readonly ifAdded: string | undefined
}

export interface Needs extends Condition, Evidence.Grounds {
  readonly path: Pattern.Pattern
  readonly partners: ReadonlyArray<Pattern.Pattern>
}

const PARTNERS_SHOWN = 12

/**
 * Returns a test for lines that contain the text, in which `*` stands for anything. It takes linear time, unlike a
 * regex.
 */
const holds = (text: string): ((line: string) => boolean) => {
  const parts = text.split("*")
  return (line) => {
    let from = 0
    return parts.every((part) => {
      const at = line.indexOf(part, from)
      from = at + part.length
      return at >= 0
    })
  }
}

export interface AddedLine {
  /** Its number after the change. */
  readonly line: number
  readonly text: string
}

/**
 * Returns the added lines that contain the text. A line does not count if the change also removes it, from this file or
 * from a deleted one: it was only moved or re-indented.
 */
export const addedLinesWith = (
  text: string,
  hunks: ReadonlyArray<Hunk.Hunk>,
  ofDeletedFiles: ReadonlyArray<string> = [],
): ReadonlyArray<AddedLine> => {
  const isHeld = holds(text)
  const added = hunks.flatMap(({ afterStart, lines }) =>
    lines
      .filter((line) => line[0] !== "-")
      .flatMap((line, index) =>
        line[0] === "+" && isHeld(line.slice(1)) ? { line: afterStart + index, text: line.slice(1) } : [],
      ),
  )
  if (added.length === 0) return added
  const isNew = cancelling([...hunks.flatMap(Hunk.removed), ...ofDeletedFiles].map(withoutWhiteSpace))
  return added.filter((each) => isNew(withoutWhiteSpace(each.text)))
}

/** Words the kind of change that sets the rule off, such as "a new file in db/". */
export const trigger = ({ path, ifNew, ifAdded }: Needs, show: Show = Text.fileName): string => {
  const place = `${Pattern.isFolder(path) ? "in" : "matching"} ${show(path)}`
  const file = Pattern.isFile(path) ? `${ifNew ? "a new " : ""}${show(path)}` : `a ${ifNew ? "new " : ""}file ${place}`
  if (ifAdded !== undefined) return `a line with ${Text.quote(ifAdded, 80)} added to ${file}`
  return ifNew ? file : `a change to ${file}`
}

/** Whether two rules ask for the same, whatever their reasons. */
export const isSame = (left: Needs, right: Needs): boolean =>
  Pattern.isSame(left.path, right.path) &&
  left.ifNew === right.ifNew &&
  left.ifAdded === right.ifAdded &&
  left.partners.length === right.partners.length &&
  left.partners.every((partner) => right.partners.some((each) => Pattern.isSame(each, partner)))

/** Whether every change that meets the `earlier` condition also meets the `later` one. */
const firesWhenever = (later: Condition, earlier: Condition): boolean =>
  (earlier.ifNew || !later.ifNew) && (later.ifAdded === undefined || holds(later.ifAdded)(earlier.ifAdded ?? ""))

export const kind: RuleKind<Needs> = {
  section: "needs",
  noun: "one-way rule",
  role: "rule",
  takesPatterns: true,
  subjectsIn: ownPath,

  read: (raw, at, problems) => {
    const entry = membersOf(raw)
    const path = typedPattern(entry.path ?? entry.file, [...at, "path"], problems)
    const listed: ReadonlyArray<unknown> = [entry.partners ?? entry.partner ?? []].flat()
    const typed = listed.map((partner, index) => typedPattern(partner, [...at, "partners", index], problems))
    const partners = [...new Set(typed.filter(Predicate.isNotUndefined))]
    const ifNew = Fields.flag(entry.ifNew ?? false, [...at, "ifNew"], problems)
    const ifAdded = Fields.words(entry.ifAdded, [...at, "ifAdded"], problems)
    // Without its condition, the rule would fire on changes that it was never meant for.
    const isConditionRead = ifNew !== undefined && (ifAdded !== undefined || Predicate.isNullish(entry.ifAdded))
    if (path !== undefined && partners.length > 0 && isConditionRead)
      return { path, partners, ifNew, ifAdded, ...Evidence.groundsIn(entry, at, problems) }
    const message = "is ignored: it needs a path and partners, and any condition must be readable"
    problems.push(error(at, message, 'Write {"path": "db/", "partners": ["schema.sql"], "ifNew": true}.'))
    return undefined
  },

  outline: ({ path, partners, reason, evidence }) => ({ subjects: [path], partners, reason, evidence }),

  mayMatchNothing: ({ path, ifNew }, pattern) => (pattern === path ? ifNew : !Pattern.isFile(pattern)),

  describe: (rule, show) =>
    `A${trigger(rule, show).slice(1)} needs ${Text.listSome(rule.partners, PARTNERS_SHOWN, show, " and ")}`,

  weakened: (earlier, later, nameNow) =>
    earlier.all().flatMap((rule) => {
      const path = nameNow(rule.path)
      const successors = later
        .about(path)
        .filter((next) => Pattern.covers(next.path, path) && firesWhenever(next, rule))
      return rule.partners.flatMap((partner) => {
        const kept = successors.filter((next) => next.partners.some((each) => Pattern.covers(nameNow(partner), each)))
        if (kept.length === 0) return `${trigger(rule)} no longer needs ${Text.fileName(partner)}`
        const lostEvidence = Evidence.isEvidenced(rule) && !kept.some(Evidence.isEvidenced)
        return lostEvidence ? `the rule that ${trigger(rule)} needs ${Text.fileName(partner)} lost its evidence` : []
      })
    }),
}
