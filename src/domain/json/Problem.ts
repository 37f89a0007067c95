/** A flaw in one part of an artifact. The rest of the artifact still works. */
import type * as Schema from "effect/Schema"
import * as SchemaParser from "effect/SchemaParser"

export interface Problem {
  /** An error means that something written there has no effect. */
  readonly severity: "error" | "warning"
  readonly at: ReadonlyArray<string | number>
  readonly message: string
  readonly remedy: string
}

export const error = (at: Problem["at"], message: string, remedy: string): Problem => ({
  severity: "error",
  at,
  message,
  remedy,
})

export const warning = (at: Problem["at"], message: string, remedy: string): Problem => ({
  ...error(at, message, remedy),
  severity: "warning",
})

export type FieldReader<A> = (raw: unknown, at: Problem["at"], problems: Array<Problem>) => A | undefined

/** Reads an optional value. One of the wrong shape is reported and left out, so that its neighbours survive. */
export const field = <A>(schema: Schema.Codec<A>, expected: string): FieldReader<A> => {
  const matches = SchemaParser.is(schema)
  return (raw, at, problems) => {
    if (raw === undefined || raw === null) return undefined
    if (matches(raw)) return raw
    problems.push(error(at, `is ignored: it is not ${expected}`, `Write ${expected} here.`))
    return undefined
  }
}

export const countErrors = (problems: ReadonlyArray<Problem>): number =>
  problems.filter(({ severity }) => severity === "error").length
