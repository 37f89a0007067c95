/**
 * Recognises records of the past: changelogs, finished plans, decision logs and applied migrations. They describe how
 * things were, and are never brought up to date. The signs are a date or a serial number, a status, and the past tense.
 */
import * as Markdown from "../../Markdown.ts"
import * as Role from "../../paths/Role.ts"

/** A date, a serial number or a version in the name of the file or of a folder above it. */
const DATED_PATH =
  /(^|\/)([a-z]{1,5}[-_]?0\d{2,}|\d{3,})[-_./]|(19|20)\d\d[-_/]?[01]\d(?!\d{1}\D)|(^|[-_/])v?\d+\.\d+([^/]*(\/|\.mdx?$)|\.\d)/i
/** A document such as `pep-484.md`. Code with such a name, as in `sha256.c`, is no record. */
const NUMBERED_DOCUMENT = /(^|\/)[a-z]{1,5}[-_]?\d{3,}[-_./]/i
/** Some records have no other sign than what they are called. */
const CALLED_A_RECORD =
  /(^|[-_/.])(archived?|legacy|deprecat\w+|migrat\w+|upgrad\w+|plans?|proposals?|rfcs?|adrs?|decisions?|post-?mortems?|retros?|reports?|audit|summary|blog|releases|todo|roadmap|epic|spec|research|analysis|investigation)(?=[-_/.])/i
/** These hold records that are not prose: applied migrations, and tables of old names. */
const PLACE_OF_RECORDS = /(^|[-_/.])(migrat(e|ions?)|archived?|attic)\/|(^|\/)(obsolet|deprecat)\w*\.(ya?ml|json)$/i

const LINES_OF_A_HEADER = 20
/** A field such as "Status: accepted" or "Date: 2026-01-02", which fixes a document at one moment. */
const DATED_HEADER = /^\W*((status|implemented|completed)\W*:\W*\w|(\w+ )?(date|created|published)\W*:.*\d{4})/im
const TICKED_TASK = /^\s*[-*] \[x\]/gim
const LEAST_TICKED_TASKS = 3

export const isPastRecord = (name: string, isProse: boolean, text: string): boolean => {
  if (Role.roleOf(name) === "changelog" || DATED_PATH.test(name) || PLACE_OF_RECORDS.test(name)) return true
  if (!isProse) return false
  return (
    NUMBERED_DOCUMENT.test(name) ||
    CALLED_A_RECORD.test(name) ||
    DATED_HEADER.test(text.split("\n", LINES_OF_A_HEADER).join("\n")) ||
    (text.match(TICKED_TASK)?.length ?? 0) >= LEAST_TICKED_TASKS
  )
}

const HEADING = /^(#{1,6}) /
const HEADING_OF_A_RECORD =
  /\bv?\d+\.\d+\.\d+|\bv\d+\.\d|(19|20)\d\d-[01]\d|\b(changelog|history|migrat\w+|upgrad\w+|what's new|release notes|previous|deprecat\w+|removed|legacy)\b/i

/** In reStructuredText, the indented lines under one of these tell what some release changed. */
const NOTE_OF_A_RELEASE = /^\s*\.\. (version(added|changed|removed)|deprecated)::/

/** For each line of prose, whether it stands under a heading such as "Upgrading", or in a note on an old release. */
export const linesAboutThePast = (lines: ReadonlyArray<string>): ReadonlyArray<boolean> => {
  let depthOfRecord = Number.POSITIVE_INFINITY
  const fenced = Markdown.fencedLines(lines)
  let indentOfNote = Number.POSITIVE_INFINITY
  return lines.map((line, index) => {
    const indent = line.search(/\S/)
    if (indent >= 0 && indent <= indentOfNote)
      indentOfNote = NOTE_OF_A_RELEASE.test(line) ? indent : Number.POSITIVE_INFINITY
    const depth = fenced[index] ? undefined : HEADING.exec(line)?.[1]?.length
    if (depth !== undefined && depth <= depthOfRecord)
      depthOfRecord =
        depth > 1 && HEADING_OF_A_RECORD.test(line) && !/latest|current/i.test(line) ? depth : Number.POSITIVE_INFINITY
    return Number.isFinite(depthOfRecord) || Number.isFinite(indentOfNote)
  })
}

const PAST =
  /(?<![\w./-])(removed|deleted|dropped|renamed|replace[ds]|superseded|deprecated|obsolete|legacy|former(ly)?|previous(ly)?|originally|historical(ly)?|old(er)?|no longer|used to|was|were|since|until|prior to|as of|instead of|migrated|(moved|extracted|ported|split|copied|adapted) (out )?(from|to)|added in|new in|introduced|backwards?[- ]compat\w*|version(added|changed))(?![\w/-])|~~/i

/** Whether a line mentions something as a thing of the past, as in "formerly called X". */
export const speaksOfThePast = (line: string): boolean => PAST.test(line)
