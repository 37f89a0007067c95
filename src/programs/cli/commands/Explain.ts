/** `wjson explain` says what is known about one file, and why. */
import * as Clock from "effect/Clock"
import * as Argument from "effect/cli/Argument"
import * as Command from "effect/cli/Command"
import * as Effect from "effect/Effect"
import * as Result from "effect/Result"
import type { Partner } from "../../../domain/artifact/Workspace.ts"
import { dateOf, titleOf } from "../../../domain/git/LogParser.ts"
import type { Key } from "../../../domain/Key.ts"
import { changesFile, type TrackedCommit } from "../../../domain/mining/Lineage.ts"
import type { KindName } from "../../../domain/rules/Kinds.ts"
import * as Listing from "../../../domain/rules/Listing.ts"
import * as NameLists from "../../../domain/suggest/NameLists.ts"
import * as Text from "../../../domain/Text.ts"
import type { CheckedEvidence, RuleSet } from "../../../domain/verdict/Verdict.ts"
import * as Wording from "../../../domain/verdict/Wording.ts"
import { Assessor } from "../../../services/assess/Assessor.ts"
import { EvidenceVerifier } from "../../../services/evidence/EvidenceVerifier.ts"
import * as Commits from "../../../services/explain/Commits.ts"
import * as Traits from "../../../services/explain/Traits.ts"
import { Settings } from "../../../services/system/Settings.ts"
import * as Notes from "../../../services/workspace/Notes.ts"
import { Rulebook } from "../../../services/workspace/Rulebook.ts"
import * as Arguments from "../Arguments.ts"
import * as Mining from "../Mining.ts"
import { data, type Line, type Lines, print, section } from "../Output.ts"
import * as TypedPath from "../TypedPath.ts"

const COMMITS_SHOWN = 3
const EARLIER_COMMITS_SHOWN = 6
const LISTS_SHOWN = 8

/** The opening line and the partners show these two kinds. Every other kind is listed as it words itself. */
const SHOWN_APART: ReadonlyArray<KindName> = ["fragile", "group"]

const partnerLines = (partner: Partner, latest: ReadonlyArray<TrackedCommit>): Lines => {
  const shared = latest.filter((each) => changesFile(each, partner.key)).map(({ commit }) => commit)
  const earlier = Text.listSome(shared.slice(COMMITS_SHOWN), EARLIER_COMMITS_SHOWN, ({ id }) => id.slice(0, 7), " ")
  return [
    { indent: 2, text: `${Text.fileName(partner.key)} (${Wording.basisOf(partner)})` },
    ...shared.slice(0, COMMITS_SHOWN).map(
      (commit): Line => ({
        indent: 4,
        label: `${commit.id.slice(0, 7)} ${dateOf(commit)}`,
        tone: "quiet",
        text: Text.quote(titleOf(commit), 70),
      }),
    ),
    ...(earlier === "" ? [] : [{ indent: 4, tone: "quiet", text: `earlier: ${earlier}` } as const]),
  ]
}

const evidenceLines = (evidence: ReadonlyArray<CheckedEvidence>, indent: number): Lines =>
  evidence.flatMap(
    (record): Lines => [
      { indent, text: Wording.claim(record) },
      ...(record.command === undefined
        ? []
        : [{ indent: indent + 2, tone: "quiet", ...data(Text.excerpt(record.command, 400)) } as const]),
    ],
  )

const entriesAbout = Effect.fn("explain.entriesAbout")(function* (rules: RuleSet, key: Key, verifies: boolean) {
  const listed = Listing.about(rules.workspace.recorded, key, yield* Clock.currentTimeMillis)
  const entries = listed.filter(({ kind }) => !SHOWN_APART.includes(kind))
  if (!verifies) return entries
  const verify = yield* EvidenceVerifier.use(({ begin }) => begin)
  return yield* Effect.forEach(entries, (entry) =>
    Effect.map(verify(rules.root, key, entry.evidence, [...entry.subjects, ...entry.partners]), (evidence) => ({
      ...entry,
      evidence,
    })),
  )
})

const entryLines = (entry: Listing.ListedRule): Lines => [
  { indent: 2, text: Listing.sentence(entry) },
  ...evidenceLines(entry.evidence, 4),
]

const listLines = (lists: ReadonlyArray<NameLists.NameList>): Lines => [
  ...lists.slice(0, LISTS_SHOWN).map((list): Line => ({ indent: 2, text: NameLists.describe(list) })),
  ...(lists.length > LISTS_SHOWN ? [{ indent: 2, text: "and more" }] : []),
]

export const explain = Command.make(
  "explain",
  {
    file: Argument.String("file").pipe(Argument.withDescription("The file to explain")),
    verify: Arguments.toggle("verify", "Re-run the git commands in the evidence"),
  },
  Effect.fn("explain")(function* ({ file, verify }) {
    const assessor = yield* Assessor
    const rulebook = yield* Rulebook
    const settings = yield* Settings
    const found = yield* rulebook.requireRules((yield* TypedPath.file(file)).place)
    const key = yield* TypedPath.keyIn(found.root, file)
    const { rules, latest, gaps } = yield* Commits.behindPartners(found, key, yield* Mining.showProgress)
    const verifies = verify || settings.verify
    const fragility = yield* assessor.fragility(rules, key, verifies)
    const partners = yield* assessor.livePartners(rules, key)
    const entries = yield* entriesAbout(rules, key, verifies)
    const traits = yield* Traits.read(rules, key)
    const generated = traits.generated === undefined ? [] : [`It is generated: ${traits.generated}.`]
    const lists = Result.match(traits.lists, {
      onSuccess: (found) => section("Files that list its names", listLines(found)),
      onFailure: ({ message }) => ["", `The files that list its names were not looked for: ${message}`],
    })
    if (fragility === undefined && partners.length === 0 && entries.length === 0) {
      yield* TypedPath.existingKeyIn(rules.root, file)
      return yield* print([`${Text.fileName(key)}: ${Wording.NOTHING_RECORDED}`, ...generated, ...lists])
    }
    const notes = [...gaps, ...(yield* Notes.onRules(rules, yield* assessor.freshnessOf(rules)))]
    yield* print([
      `${Text.fileName(key)} ${fragility ? `${Wording.fragile(fragility)} [tier ${fragility.tier}]` : "is not listed as fragile"}.`,
      ...generated,
      ...section("Evidence", evidenceLines(fragility?.evidence ?? [], 2)),
      ...section("Rules", entries.filter(({ role }) => role === "rule").flatMap(entryLines)),
      ...section(
        "Partners",
        partners.flatMap((partner) => partnerLines(partner, latest)),
      ),
      ...lists,
      ...section("Waivers", entries.filter(({ kind }) => kind === "waiver").flatMap(entryLines)),
      ...section("Dismissed", entries.filter(({ kind }) => kind === "dismissal").flatMap(entryLines)),
      ...(notes.length > 0 ? ["", ...notes] : []),
    ])
  }),
).pipe(Command.withDescription("Show one file's rules, evidence and partners, with the commits behind them"))
