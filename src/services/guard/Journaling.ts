/** Writes what the hook said into the journal, and reads back which findings this user keeps ignoring. Nothing here fails. */
import * as Path from "node:path"
import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import type { Briefing } from "../../domain/hook/Briefing.ts"
import type { Settled } from "../../domain/journal/Note.ts"
import type { FileAndPartner } from "../../domain/journal/Outcomes.ts"
import * as Key from "../../domain/Key.ts"
import { isInForce } from "../../domain/rules/kinds/Waiver.ts"
import * as Pattern from "../../domain/rules/Pattern.ts"
import { untouchedFiles } from "../../domain/verdict/Leftover.ts"
import type { Finding, Gap } from "../../domain/verdict/Verdict.ts"
import { type Change, pathsOf, READ_FAILURES, type ReadError } from "../change/Change.ts"
import { Conversation } from "../conversation/Conversation.ts"
import type { Turn } from "../conversation/Turn.ts"
import { Journal, type Told } from "../journal/Journal.ts"
import * as Log from "../system/Log.ts"
import { Rulebook } from "../workspace/Rulebook.ts"
import { type ArtifactBroken, BROKEN } from "../workspace/WorkspaceLoader.ts"

/** A message names no more of one file's partners than this. */
const MOST_PARTNERS = 12

/**
 * The files that a finding asks for. A generated file that was to be edited by hand stands as its own partner, since it
 * is to be regenerated. A leftover in a file that is already changed is left out: that file would always count as edited.
 */
const pairsIn = (finding: Finding): ReadonlyArray<Told> => {
  const { path, rules, gaps, action, handEdit } = finding
  const level = action === "deny" ? "deny" : "warn"
  const pair = (source: Told["source"], partner: string): Told => ({ file: path, partner, level, source })
  return [
    ...gaps.flatMap(({ partners, origin }) =>
      partners
        .slice(0, MOST_PARTNERS)
        .map((partner) => pair(origin === "recorded" ? "recorded" : "mined", Key.toHost(rules.root, partner))),
    ),
    ...(handEdit ? [pair("recorded", path)] : []),
    ...untouchedFiles(finding).map((partner): Told => ({ ...pair("leftover", partner), level: "warn" })),
  ].slice(0, MOST_PARTNERS)
}

export const told = Effect.fnUntraced(function* ({ findings, leads }: Briefing) {
  const { sender } = yield* Conversation
  const journal = yield* Journal
  yield* journal.told(sender.session ?? "", [
    ...findings.flatMap(pairsIn),
    ...leads.map(({ rules, file, partner }) => ({
      file: Key.toHost(rules.root, file),
      partner: Key.toHost(rules.root, partner),
      level: "lead" as const,
      source: "mined" as const,
    })),
  ])
})

export const judged = (folders: ReadonlyArray<string>, interrupted: boolean): Effect.Effect<void, never, Journal> =>
  Journal.use((journal) => journal.judged(folders, { interrupted }))

/** Drops the mined partners and the leftovers that this user has left several times in a row. Recorded rules stay. */
export const withoutOftenLeft = Effect.fnUntraced(function* (findings: ReadonlyArray<Finding>) {
  const journal = yield* Journal
  const oftenLeft = yield* journal.oftenLeft(findings.flatMap(pairsIn).filter(({ source }) => source !== "recorded"))
  if (oftenLeft.length === 0) return findings
  yield* Effect.logDebug(`ignored: ${oftenLeft.length} pairs that were often left`)
  return findings.map((finding) => {
    const isOftenLeft = (path: string): boolean =>
      oftenLeft.some(({ file, partner }) => file === finding.path && partner === path)
    const isWanted = ({ origin, partners }: Gap): boolean =>
      origin === "recorded" || !partners.every((key) => isOftenLeft(Key.toHost(finding.rules.root, key)))
    return {
      ...finding,
      gaps: finding.gaps.filter(isWanted),
      leftovers: finding.leftovers.filter(({ path }) => !isOftenLeft(path)),
    }
  })
})

/** Whether the turn has changed more than white space in a file, a folder or a glob, given as an absolute path. */
const wasEdited = Effect.fnUntraced(function* (change: Change, partner: string) {
  const pattern = partner.replaceAll("\\", "/")
  const base = Pattern.baseOf(pattern)
  const matches = Pattern.matcher(pattern.slice(base.length) || "**")
  for (const path of pathsOf(change)) {
    const below = Key.fromHost(Path.resolve(base), path)
    const isMatch = path === partner || (below !== undefined && matches(below))
    if (isMatch && !(yield* change.isCosmetic(path))) return true
  }
  return false
})

const wasWaived = Effect.fnUntraced(function* ({ file, partner }: FileAndPartner) {
  const rulebook = yield* Rulebook
  const now = yield* Clock.currentTimeMillis
  const rules = yield* rulebook.rulesAt((yield* rulebook.resolve(file)).place)
  const key = rules && Key.fromHost(rules.root, file)
  if (rules === undefined || key === undefined) return false
  return rules.workspace.recorded
    .waivers(key)
    .some((waiver) => isInForce(waiver, now) && Pattern.isSame(Key.toHost(rules.root, waiver.partner), partner))
})

/** Notes what came of everything that the model was told in this turn, and which silenced pairs it edited together. */
export const settle = Effect.fnUntraced(function* (turn: Turn, folders: ReadonlyArray<string>, change: Change) {
  const { sender } = yield* Conversation
  const journal = yield* Journal
  const outcomeOf = Effect.fnUntraced(
    function* (pair: FileAndPartner): Effect.fn.Return<Settled | undefined, ArtifactBroken | ReadError, Rulebook> {
      if (yield* wasEdited(change, pair.partner)) return "edited"
      return (yield* wasWaived(pair)) ? "waived" : "left"
    },
    Effect.catchTag([...BROKEN, ...READ_FAILURES], Log.noting("what came of a finding", undefined)),
  )
  yield* journal.settle({ session: sender.session ?? "", began: turn.began }, folders, outcomeOf)
  yield* journal.editedTogether(pathsOf(change))
})
