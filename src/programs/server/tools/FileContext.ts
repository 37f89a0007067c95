import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import * as Text from "../../../domain/Text.ts"
import * as Assessment from "../../../domain/verdict/Assessment.ts"
import * as Wording from "../../../domain/verdict/Wording.ts"
import { Assessor } from "../../../services/rules/Assessor.ts"
import { Settings } from "../../../services/system/Settings.ts"
import type { Scissors } from "../Budget.ts"
import * as Query from "../Query.ts"
import * as Tool from "../Tool.ts"

const guidanceFor = (isFragile: boolean, partners: number): string => {
  const advice = [
    ...(isFragile ? ["This file is fragile: read its evidence, keep the edit small, and test it."] : []),
    ...(partners > 0
      ? [
          `It has ${Text.count(partners, "partner")}: check whether your change affects each, and update those that it does.`,
        ]
      : []),
  ]
  return advice.join(" ") || Wording.NOTHING_RECORDED
}

export const fileContext: Tool.Tool = Tool.define({
  name: "workspace_get_file_context",
  title: "File history",
  description:
    "Call before editing a file. Says whether it is fragile, on what evidence, and which files change with it.",
  input: Query.OneFile,
  output: Schema.Struct({
    path: Schema.String,
    fragile: Schema.Boolean,
    fragility: Schema.NullOr(
      Schema.Struct({
        tier: Assessment.Tier,
        source: Assessment.Source,
        reason: Schema.optionalKey(Schema.String),
        score: Schema.optionalKey(Schema.Finite),
        evidence: Schema.Array(Assessment.Evidence),
        evidenceTotal: Schema.Int,
      }),
    ),
    coChangePartners: Assessment.Paths,
    coChangePartnersTotal: Schema.Int,
    partnerDetails: Schema.Array(Query.PartnerDetail),
    guidance: Schema.String,
    indexed: Schema.Boolean,
    workspaceVersion: Schema.NullOr(Schema.String),
    ...Query.commonFields,
  }),
  answer: Effect.fnUntraced(function* (input, sessionFolder) {
    const { rules, key, partners, sent, notes } = yield* Query.aboutFile(input, sessionFolder)
    const fragility = yield* (yield* Assessor).fragility(rules, key, (yield* Settings).verify)
    const guidance = guidanceFor(fragility !== undefined, partners.length)
    const write = (cut: Scissors) => {
      const shown = cut.list(partners, cut.entries)
      const evidence = cut.evidence(fragility?.evidence ?? [])
      return {
        structured: {
          path: sent,
          fragile: fragility !== undefined,
          fragility:
            fragility === undefined
              ? null
              : {
                  tier: fragility.tier,
                  source: Assessment.sourceOf(fragility.origin),
                  ...(fragility.reason === undefined ? {} : { reason: cut.text(fragility.reason) }),
                  ...(fragility.score === undefined ? {} : { score: fragility.score }),
                  evidence,
                  evidenceTotal: fragility.evidence.length,
                },
          coChangePartners: shown.map(({ path }) => path),
          coChangePartnersTotal: partners.length,
          partnerDetails: shown,
          guidance,
          indexed: rules.workspace.index().has(key),
          workspaceVersion: Query.versionOf(rules),
          notes,
        },
        text: [
          `${Text.fileName(sent)} ${fragility ? `${Wording.fragile(fragility)} [tier ${fragility.tier}]` : "is not listed as fragile"}.`,
          ...(evidence.length > 0 ? ["Evidence:"] : []),
          ...(fragility?.evidence ?? []).slice(0, evidence.length).map((record) => `- ${Wording.evidence(record)}`),
          ...(shown.length > 0 ? ["Changes together with:", ...Query.partnerLines(shown)] : []),
          guidance,
          ...notes,
        ].join("\n"),
      }
    }
    return { entries: partners.length, essential: Math.min(partners.length, 20), write }
  }),
})
