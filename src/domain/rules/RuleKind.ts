/**
 * The interface for one kind of entry in `manual`, such as a waiver. To add a kind, write one such record in kinds/,
 * and list it in Kinds.ts. It is then read, indexed, listed, validated, renamed and guarded against weakening like
 * the rest.
 */
import * as Predicate from "effect/Predicate"
import * as Fields from "../json/Fields.ts"
import { error, type FieldReader, warning } from "../json/Problem.ts"
import * as Text from "../Text.ts"
import type { Evidence } from "./Evidence.ts"
import * as Pattern from "./Pattern.ts"

/** The entries of one kind in one artifact. */
export interface Lookup<R> {
  /** The entries that apply to a change of this file. */
  readonly about: (key: string) => ReadonlyArray<R>
  readonly all: () => ReadonlyArray<R>
}

/** The parts that every entry has, whatever its kind. */
export interface Outline {
  /** The files whose change sets the entry off, as they were typed. */
  readonly subjects: ReadonlyArray<Pattern.Pattern>
  readonly partners: ReadonlyArray<Pattern.Pattern>
  readonly reason: string | undefined
  readonly evidence: ReadonlyArray<Evidence>
}

/** Turns a pattern into printable text for the reader at hand. */
export type Show = (pattern: Pattern.Pattern) => string

/** The name that a pattern has after a change. */
export type NameNow = (pattern: Pattern.Pattern) => Pattern.Pattern

export interface RuleKind<R> {
  /**
   * The name of its list under `manual`. Do not start a new one with fragil, cochange, waive or exclude: the first
   * release would report it as a misspelling.
   */
  readonly section: string
  readonly noun: string
  /** A rule asks for something. An exception excuses a partner, so a dead path in one does no harm. */
  readonly role: "rule" | "exception"
  /** Whether its subjects may be folders and globs. */
  readonly takesPatterns: boolean
  /** Picks the subjects out of an entry without validating it, for the index. `read` may still reject the entry. */
  readonly subjectsIn: (raw: unknown) => ReadonlyArray<unknown>
  readonly read: FieldReader<R>
  readonly outline: (entry: R) => Outline
  /** Whether the entry is still valid when this pattern of its own matches no file. By default it is not. */
  readonly mayMatchNothing?: (entry: R, pattern: Pattern.Pattern) => boolean
  /** Words an entry as a sentence, without its reason or a full stop. */
  readonly describe: (entry: R, show: Show, now: number) => string
  /** Returns a sentence for each thing that the earlier entries ask for and the later ones do not. */
  readonly weakened: (earlier: Lookup<R>, later: Lookup<R>, nameNow: NameNow) => ReadonlyArray<string>
}

/** A `subjectsIn` for the kinds whose one subject is under `path` or `file`, or is the entry itself. */
export const ownPath = (raw: unknown): ReadonlyArray<unknown> => [
  Predicate.isObject(raw) ? (raw.path ?? raw.file) : raw,
]

export const membersOf = (raw: unknown): Fields.Members => (Predicate.isObject(raw) ? raw : {})

/** Reads a hand-typed file, folder or glob, and reports a spelling that is wrong or had to be corrected. */
export const typedPattern: FieldReader<Pattern.Pattern> = (raw, at, problems) => {
  if (!Predicate.isString(raw)) return Fields.storedKey(raw, at, problems)
  const meant = Pattern.asMeant(raw)
  if (!Pattern.isPattern(meant)) {
    const remedy = 'Name a file, a folder or a glob, relative to the folder that holds .agents, such as "db/".'
    problems.push(error(at, `${Text.quote(raw)} matches nothing: it ${Pattern.flawOf(meant)}`, remedy))
    return undefined
  }
  if (meant !== raw)
    problems.push(warning(at, `${Text.quote(raw)} is read as ${Text.quote(meant)}`, "Write it that way."))
  return meant
}
