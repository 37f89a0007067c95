/** Collects what could not be checked while one change was judged, so that no failure ends in a silent pass. */
import * as Effect from "effect/Effect"
import * as MultiMap from "../../domain/MultiMap.ts"
import { worst } from "../../domain/verdict/Decision.ts"
import { type Action, type Unchecked, worstFirst } from "../../domain/verdict/Verdict.ts"

export interface Losses {
  readonly add: (loss: Unchecked) => void
  /** A handler for a failure: it records that `what` was not checked, and goes on with `fallback`. */
  readonly noting: <const B>(
    what: string,
    atWorst: () => Action,
    fallback: B,
  ) => (failure: { readonly message: string }) => Effect.Effect<B>
  readonly all: () => ReadonlyArray<Unchecked>
}

/** One cause may strike every file of a change. The first few sentences say enough. */
const MOST_SENTENCES = 5

export const make = (): Losses => {
  const losses: Array<Unchecked> = []
  return {
    add: (loss) => void losses.push(loss),
    noting:
      (what, atWorst, fallback) =>
      ({ message }) =>
        Effect.sync(() => {
          losses.push({ message: `${what} could not be checked: ${message}`, atWorst: atWorst() })
          return fallback
        }),
    all: () => {
      const distinct = Array.from(
        MultiMap.groupBy(losses, ({ message }) => message),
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
