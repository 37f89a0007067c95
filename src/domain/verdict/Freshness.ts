/** How far mined evidence lags behind the checkout. */
import * as Text from "../Text.ts"
import * as Wording from "./Wording.ts"

/** The backtest finds the fragile files anew this often, so its figures hold up to this age. */
export const REFRESH_AFTER_COMMITS = 100
const STALE_AFTER_COMMITS = 400

export type Freshness =
  { readonly _tag: "Behind"; readonly commits: number } | { readonly _tag: "Unrelated" } | { readonly _tag: "Unknown" }

export const mayDeny = (freshness: Freshness): boolean =>
  freshness._tag === "Behind" && freshness.commits <= STALE_AFTER_COMMITS

export const isRefreshDue = (freshness: Freshness): boolean =>
  freshness._tag !== "Behind" || freshness.commits > REFRESH_AFTER_COMMITS

/** Words the age, and says how to refresh the evidence if that is due. */
export const describe = (freshness: Freshness, reader: Wording.Invocation = Wording.ON_PATH): string => {
  const mine = Wording.command(reader, "mine")
  const remedy = `so findings that rest on it only advise. Refresh it with ${mine}.`
  if (freshness._tag === "Unknown")
    return "Git could not tell the age of the mined evidence, so findings that rest on it only advise."
  if (freshness._tag === "Unrelated")
    return `The mined evidence is stale: its basis is not an ancestor of HEAD, ${remedy}`
  const age = `The mined evidence is ${Text.count(freshness.commits, "commit")} behind HEAD`
  if (!mayDeny(freshness)) return `${age}: stale, ${remedy}`
  return isRefreshDue(freshness) ? `${age}; a refresh is due (${mine}).` : `${age}.`
}
