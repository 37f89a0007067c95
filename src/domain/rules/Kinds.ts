/** Every kind of recorded entry. To add one, write a `RuleKind` record in kinds/ and list it here. */
import * as Dismissal from "./kinds/Dismissal.ts"
import * as Fragile from "./kinds/Fragile.ts"
import * as Generated from "./kinds/Generated.ts"
import * as Group from "./kinds/Group.ts"
import * as Needs from "./kinds/Needs.ts"
import * as Waiver from "./kinds/Waiver.ts"
import type { RuleKind } from "./RuleKind.ts"

export interface EntryOf {
  fragile: Fragile.Fragile
  group: Group.Group
  needs: Needs.Needs
  generated: Generated.Generated
  waiver: Waiver.Waiver
  dismissal: Dismissal.Dismissal
}

export type KindName = keyof EntryOf

export const KINDS: { readonly [Name in KindName]: RuleKind<EntryOf[Name]> } = {
  fragile: Fragile.kind,
  group: Group.kind,
  needs: Needs.kind,
  generated: Generated.kind,
  waiver: Waiver.kind,
  dismissal: Dismissal.kind,
}

const KIND_NAMES = Object.keys(KINDS).filter((name): name is KindName => name in KINDS)

/** Calls `visit` for each kind, and joins the results. */
export const everyKind = <A>(visit: <Name extends KindName>(name: Name) => ReadonlyArray<A>): ReadonlyArray<A> =>
  KIND_NAMES.flatMap((name) => visit(name))
