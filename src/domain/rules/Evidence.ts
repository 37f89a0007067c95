/** Reads a rule's reason and evidence. A rule with evidence denies, and one without only warns. */
import * as Predicate from "effect/Predicate"
import * as Fields from "../json/Fields.ts"
import { error, type FieldReader, type Problem } from "../json/Problem.ts"
import * as Text from "../Text.ts"

export interface Evidence {
  readonly claim: string
  readonly command?: string
  readonly output?: string
}

/** Why a rule exists. */
export interface Grounds {
  readonly reason: string | undefined
  readonly evidence: ReadonlyArray<Evidence>
}

const readRecord: FieldReader<Evidence> = (raw, at, problems) => {
  const entry: Fields.Members = Predicate.isObject(raw) ? raw : { claim: raw }
  const claim = entry.claim
  if (!Predicate.isString(claim) || Text.isBlank(claim)) {
    problems.push(error(at, "is not evidence: it has no claim", 'Write a sentence, or {"claim": "what happened"}.'))
    return undefined
  }
  const command = Fields.text(entry.command, [...at, "command"], problems)
  const output = Fields.text(entry.output, [...at, "output"], problems)
  return { claim, ...(command === undefined ? {} : { command }), ...(output === undefined ? {} : { output }) }
}

export const list: FieldReader<ReadonlyArray<Evidence>> = (raw, at, problems) => {
  if (raw === undefined || raw === null) return undefined
  const records = Array.isArray(raw)
    ? raw.map((each, index) => readRecord(each, [...at, index], problems))
    : [readRecord(raw, at, problems)]
  return records.filter(Predicate.isNotUndefined)
}

export const groundsIn = (entry: Fields.Members, at: Problem["at"], problems: Array<Problem>): Grounds => ({
  reason: Fields.words(entry.reason ?? entry.description, [...at, "reason"], problems),
  evidence: list(entry.evidence, [...at, "evidence"], problems) ?? [],
})

export const isEvidenced = ({ evidence }: Pick<Grounds, "evidence">): boolean => evidence.length > 0
