/** Decodes one entry of `manual`, in any of the shapes that people and earlier tools write. */
import * as Predicate from "effect/Predicate"
import * as Schema from "effect/Schema"
import type { Key } from "../Key.ts"
import * as Limits from "../Limits.ts"
import * as Text from "../Text.ts"
import * as Fields from "./Fields.ts"
import { error, type FieldReader, field, warning } from "./Problem.ts"
import type { Evidence, Fragility, Group, Waiver } from "./Workspace.ts"

const expiry = field(
  Schema.String.check(
    Schema.makeFilter((text) => /^\d{4}-\d\d-\d\d(T.+)?$/.test(text) && !Number.isNaN(Date.parse(text))),
  ),
  'a date such as "2030-01-31"',
)

const SHORTHAND = "is read, but the standard's schema allows only an object here"

const evidenceRecord: FieldReader<Evidence> = (raw, at, problems) => {
  const record: Fields.Members = Predicate.isObject(raw) ? raw : { claim: raw }
  const claim = record.claim
  if (!Predicate.isString(claim) || Text.isBlank(claim)) {
    problems.push(error(at, "is not evidence: it has no claim", 'Write a sentence, or {"claim": "what happened"}.'))
    return undefined
  }
  const command = Fields.text(record.command, [...at, "command"], problems)
  const output = Fields.text(record.output, [...at, "output"], problems)
  return { claim, ...(command === undefined ? {} : { command }), ...(output === undefined ? {} : { output }) }
}

export const evidenceList: FieldReader<ReadonlyArray<Evidence>> = (raw, at, problems) => {
  if (raw === undefined || raw === null) return undefined
  const records = Array.isArray(raw)
    ? raw.map((record, index) => evidenceRecord(record, [...at, index], problems))
    : [evidenceRecord(raw, at, problems)]
  return records.filter(Predicate.isNotUndefined)
}

export const fragileEntry: FieldReader<Fragility & { readonly key: Key }> = (raw, at, problems) => {
  const isShorthand = !Predicate.isObject(raw)
  const entry: Fields.Members = Predicate.isObject(raw) ? raw : { path: raw }
  const key = Fields.typedKey(entry.path ?? entry.file, at, problems)
  if (key === undefined) return undefined
  if (isShorthand) problems.push(warning(at, SHORTHAND, 'Write {"path": "...", "reason": "..."}.'))
  const reason = Fields.text(entry.reason ?? entry.description, [...at, "reason"], problems)
  return {
    key,
    origin: "recorded",
    reason: reason === undefined || Text.isBlank(reason) ? undefined : reason,
    score: Fields.number(entry.score ?? entry.fragility, [...at, "score"], problems),
    evidence: evidenceList(entry.evidence, [...at, "evidence"], problems) ?? [],
  }
}

export const groupEntry: FieldReader<Group> = (raw, at, problems) => {
  const remedy = 'Write {"files": ["src/a.ts", "src/b.ts"]}.'
  const entry: Fields.Members = Predicate.isObject(raw) ? raw : { files: raw }
  const filesAt = entry === raw ? [...at, "files"] : at
  const listed: ReadonlyArray<unknown> = Array.isArray(entry.files) ? entry.files : []
  if (listed.length > Limits.groupSize) {
    const message = `is ignored: it is past the limit of ${Text.count(Limits.groupSize, "file")} in a group`
    problems.push(error(at, message, "Split it into the groups that really change together."))
    return undefined
  }
  const keys = listed.map((file, index) => Fields.typedKey(file, [...filesAt, index], problems))
  const files = [...new Set(keys.filter(Predicate.isNotUndefined))]
  if (files.length < 2) {
    problems.push(error(at, "is ignored: it does not list two different files", remedy))
    return undefined
  }
  if (entry !== raw) problems.push(warning(at, SHORTHAND, remedy))
  return { files, strength: Fields.number(entry.strength ?? entry.confidence, [...at, "strength"], problems) }
}

export const waiverEntry: FieldReader<Waiver> = (raw, at, problems) => {
  const entry: Fields.Members = Predicate.isObject(raw) ? raw : {}
  const path = Fields.typedKey(entry.path, [...at, "path"], problems)
  const partner = Fields.typedKey(entry.partner, [...at, "partner"], problems)
  const reason = Fields.text(entry.reason, [...at, "reason"], problems)
  const expires = expiry(entry.expires, [...at, "expires"], problems)
  if (path && partner && reason && !Text.isBlank(reason) && expires) return { path, partner, reason, expires }
  const message = "is ignored: a waiver needs a path, a partner, a reason and a date under expires"
  problems.push(error(at, message, "Remove it, and use wjson waive."))
  return undefined
}

/** Two entries for one file, read as one, with nothing of either lost. */
export const mergeFragility = (entries: ReadonlyArray<Fragility>): Fragility | undefined => {
  if (entries.length < 2) return entries[0]
  const scores = entries.map(({ score }) => score).filter(Predicate.isNotUndefined)
  const reasons = new Set(entries.map(({ reason }) => reason).filter(Predicate.isNotUndefined))
  const evidence = new Map(entries.flatMap((entry) => entry.evidence).map((record) => [JSON.stringify(record), record]))
  return {
    origin: "recorded",
    reason: [...reasons].join("; ") || undefined,
    score: scores.length === 0 ? undefined : scores.reduce((left, right) => Math.max(left, right)),
    evidence: [...evidence.values()],
  }
}
