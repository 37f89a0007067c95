/** Says why a file could not be read or written, and what the user can do about it. */
import * as Data from "effect/Data"
import * as Effect from "effect/Effect"
import * as Predicate from "effect/Predicate"
import * as Text from "../../domain/Text.ts"

/** What stands in the way of using a file. Both parts are clauses, which start in lower case. */
export interface Obstacle {
  readonly detail: string
  readonly remedy?: string | undefined
}

export const NOT_UTF8: Obstacle = {
  detail: "it is not UTF-8 text (it may be UTF-16 or Latin-1)",
  remedy: "save it as UTF-8",
}

export const inWords = ({ detail, remedy }: Obstacle): string =>
  remedy === undefined ? detail : `${detail}; ${remedy}`

export class DiskError extends Data.TaggedError("DiskError")<
  Obstacle & { readonly operation: "read" | "write"; readonly path: string; readonly code: string | undefined }
> {
  override get message(): string {
    return `Cannot ${this.operation} ${Text.fileName(this.path)}: ${inWords(this)}.`
  }
}

/** Thrown inside `attempt`, for a file that the system would use but that wjson will not. */
export class Refused extends Data.Error<Obstacle> {}

const BY_CODE: Readonly<Record<string, Obstacle>> = {
  ENOENT: { detail: "it does not exist" },
  EACCES: { detail: "permission is denied" },
  EPERM: { detail: "permission is denied" },
  EROFS: {
    detail: "the file system is read-only",
    remedy: "in an agent's sandbox, ask for approval to run outside it",
  },
  ENOSPC: { detail: "the disk is full" },
  ENOTDIR: { detail: "a file stands where a folder should be" },
}

const obstacleOf = (cause: unknown, code: string | undefined): Obstacle =>
  cause instanceof Refused
    ? { detail: cause.detail, remedy: cause.remedy }
    : (BY_CODE[code ?? ""] ?? { detail: Text.excerpt(cause instanceof Error ? cause.message : String(cause)) })

/** Runs calls to `node:fs`, and turns whatever they throw into a DiskError. */
export const attempt = <A>(
  operation: DiskError["operation"],
  path: string,
  run: () => A,
): Effect.Effect<A, DiskError> =>
  Effect.try({
    try: run,
    catch: (cause) => {
      const code = Predicate.hasProperty(cause, "code") ? String(cause.code) : undefined
      return new DiskError({ operation, path, code, ...obstacleOf(cause, code) })
    },
  })
