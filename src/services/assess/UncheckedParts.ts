/** Collects what could not be checked while one change was judged, so that no failure ends in a silent pass. */
import * as Effect from "effect/Effect"
import * as MultiMap from "../../domain/MultiMap.ts"
import { worst } from "../../domain/verdict/Decision.ts"
import { type Action, type Unchecked, worstFirst } from "../../domain/verdict/Verdict.ts"

export interface UncheckedParts {
  readonly add: (part: Unchecked) => void
  /** Returns a handler for a failure. It records that `what` was not checked, and goes on with `fallback`. */
  readonly noting: <const B>(
    what: string,
    atWorst: () => Action,
    fallback: B,
  ) => (failure: { readonly message: string }) => Effect.Effect<B>
  /** Returns the worst few, each message once. */
  readonly all: () => ReadonlyArray<Unchecked>
}

/** One cause may strike every file of a change. The first few sentences say enough. */
const MOST_SENTENCES = 5

export const make = (): UncheckedParts => {
  const parts: Array<Unchecked> = []
  return {
    add: (part) => void parts.push(part),
    noting:
      (what, atWorst, fallback) =>
      ({ message }) =>
        Effect.sync(() => {
          parts.push({ message: `${what} could not be checked: ${message}`, atWorst: atWorst() })
          return fallback
        }),
    all: () => {
      const distinct = Array.from(
        MultiMap.groupBy(parts, ({ message }) => message),
        ([message, same]) => ({
          message,
          action: worst(same.map(({ atWorst }) => ({ action: atWorst }))),
        }),
      )
      return worstFirst(distinct)
        .slice(0, MOST_SENTENCES)
        .map(({ message, action }) => ({ message, atWorst: action }))
    },
  }
}
