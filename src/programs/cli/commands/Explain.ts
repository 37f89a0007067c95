import * as Argument from "effect/cli/Argument"
import * as Command from "effect/cli/Command"
import * as Effect from "effect/Effect"
import type { Partner } from "../../../domain/artifact/Workspace.ts"
import { dateOf } from "../../../domain/git/Log.ts"
import type * as Lineage from "../../../domain/mining/Lineage.ts"
import * as Text from "../../../domain/Text.ts"
import * as Assessment from "../../../domain/verdict/Assessment.ts"
import * as Wording from "../../../domain/verdict/Wording.ts"
import * as LocalMiner from "../../../services/mining/LocalMiner.ts"
import { Miner } from "../../../services/mining/Miner.ts"
import { Assessor } from "../../../services/rules/Assessor.ts"
import { Rulebook } from "../../../services/rules/Rulebook.ts"
import { Settings } from "../../../services/system/Settings.ts"
import * as Arguments from "../Arguments.ts"
import * as Mining from "../Mining.ts"
import { data, type Line, type Lines, print } from "../Output.ts"

const COMMITS_SHOWN = 3

const partnerLines = (partner: Partner, visits: ReadonlyArray<Lineage.Visit>): Lines => {
  const shared = visits
    .filter(({ members }) => members.some(({ path }) => path === partner.key))
    .map(({ commit }) => commit)
  const earlier = shared.slice(COMMITS_SHOWN)
  return [
    { indent: 2, text: `${Text.fileName(partner.key)} (${Wording.basisOf(partner)})` },
    ...shared.slice(0, COMMITS_SHOWN).map(
      (commit): Line => ({
        indent: 4,
        label: `${commit.id.slice(0, 7)} ${dateOf(commit)}`,
        tone: "quiet",
        text: Text.quote(commit.subject, 70),
      }),
    ),
    ...(earlier.length > 0
      ? [
          {
            indent: 4,
            tone: "quiet",
            text: `earlier: ${Text.listSome(earlier, 6, ({ id }) => id.slice(0, 7), " ")}`,
          } as const,
        ]
      : []),
  ]
}

const section = (heading: string, lines: Lines): Lines =>
  lines.length === 0 ? [] : ["", { text: heading, tone: "strong" }, ...lines]

export const explain = Command.make(
  "explain",
  {
    file: Argument.String("file").pipe(Argument.withDescription("The file to explain")),
    verify: Arguments.toggle("verify", "Re-run the git commands in the evidence"),
  },
  Effect.fn("explain")(function* ({ file, verify }) {
    const assessor = yield* Assessor
    const miner = yield* Miner
    const rulebook = yield* Rulebook
    const rules = yield* rulebook.requireRules((yield* Arguments.file(file)).place)
    const key = yield* Arguments.keyIn(rules.root, file)
    const fragility = yield* assessor.fragility(rules, key, verify || (yield* Settings).verify)
    const partners = yield* assessor.livePartners(rules, key)
    if (fragility === undefined && partners.length === 0) {
      yield* Arguments.existingKeyIn(rules.root, file)
      return yield* print([`${Text.fileName(key)}: ${Wording.NOTHING_RECORDED}`])
    }
    const { visits, gaps } = yield* (
      partners.length === 0 ? Effect.succeed([]) : miner.visitsOf(rules, key, yield* Mining.showProgress)
    ).pipe(
      Effect.map((visits) => ({ visits, gaps: [] })),
      Effect.catch(({ message }) => Effect.succeed({ visits: [], gaps: [`The commits cannot be listed: ${message}`] })),
    )
    const evidence = (fragility?.evidence ?? []).flatMap(
      (record): Lines => [
        { indent: 2, text: Wording.claim(record) },
        ...(record.command === undefined
          ? []
          : [{ indent: 4, tone: "quiet", ...data(Text.excerpt(record.command, 400)) } as const]),
      ],
    )
    const notes = [...gaps, ...Assessment.notesOn(rules, yield* assessor.freshnessOf(rules))]
    yield* print([
      `${Text.fileName(key)} ${fragility ? `${Wording.fragile(fragility)} [tier ${fragility.tier}]` : "is not listed as fragile"}.`,
      ...section("Evidence", evidence),
      ...section(
        "Partners",
        partners.flatMap((partner) => partnerLines(partner, visits)),
      ),
      ...section(
        "Waivers",
        rules.workspace.recorded
          .waivers(key)
          .map((waiver) => ({ indent: 2, text: Wording.waiver(waiver.partner, waiver) })),
      ),
      ...(notes.length > 0 ? ["", ...notes] : []),
    ])
  }),
).pipe(
  Command.withDescription("Show one file's tier, evidence and partners, with the commits behind them"),
  Command.provide(LocalMiner.layerNoDeps),
)
