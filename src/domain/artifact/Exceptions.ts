/** Finds the ways in which a new waiver or dismissal may not do what its author expects. */
import type { Key } from "../Key.ts"
import * as Pattern from "../rules/Pattern.ts"
import * as Text from "../Text.ts"
import type { Workspace } from "./Workspace.ts"

/**
 * Returns a sentence for each reason why a waiver may have no effect. It can compare partners only with recorded rules,
 * since a mined finding or an IfChange comment may name any file.
 */
export const doubtsAboutWaiver = (
  { recorded, mined }: Workspace,
  path: Pattern.Pattern,
  partners: ReadonlyArray<Pattern.Pattern>,
): ReadonlyArray<string> => {
  if (partners.length === 0 || !Pattern.isFile(path)) return []
  const asked = recorded.needs(path).flatMap((rule) => rule.partners)
  const mayBeMined = mined.origin === "mined" || recorded.wantsMined || mined.pairedFiles().includes(path)
  if (asked.length + recorded.groups(path).length === 0 && !mayBeMined)
    return [`no rule here gives ${Text.fileName(path)} a partner. Is that the right file?`]
  return partners.flatMap((partner) => {
    const wider = asked.find((each) => Pattern.covers(each, partner))
    return wider === undefined || asked.some((each) => Pattern.isSame(each, partner))
      ? []
      : `the rule asks for ${Text.fileName(wider)} as a whole, so waive that to excuse it.`
  })
}

/** Returns a sentence for each partner that a recorded rule asks for, since a dismissal does not silence those. */
export const doubtsAboutDismissal = (
  { recorded }: Workspace,
  path: Key,
  partners: ReadonlyArray<Pattern.Pattern>,
): ReadonlyArray<string> => {
  const asked = [
    ...recorded.groups(path).flatMap(({ files }) => files),
    ...recorded.needs(path).flatMap((rule) => rule.partners),
  ]
  return partners
    .filter((partner) => asked.some((pattern) => Pattern.covers(pattern, partner)))
    .map(
      (partner) =>
        `a recorded rule also asks for ${Text.fileName(partner)}, and still applies. Waive it, or edit the artifact.`,
    )
}
