/** The tool that says all that is known of one file. */
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import * as Text from "../../../domain/Text.ts"
import * as Assessment from "../../../domain/verdict/Assessment.ts"
import * as Wording from "../../../domain/verdict/Wording.ts"
import { Assessor } from "../../../services/assess/Assessor.ts"
import { Settings } from "../../../services/system/Settings.ts"
import type { Shortener } from "../Budget.ts"
import * as Query from "../Query.ts"
import * as Tool from "../Tool.ts"

const guidanceFor = (file: {
  readonly regenerate: string
  readonly isFragile: boolean
  readonly partners: number
  readonly rules: number
}): string =>
  [
    file.regenerate && `Note that ${file.regenerate}.`,
    file.isFragile && "This file is fragile: read its evidence, keep the edit small, and test it.",
    file.partners > 0 &&
      `It has ${Text.count(file.partners, "partner")}: check whether your change affects each, and update those that it does.`,
    file.rules > 0 && !file.regenerate && "Recorded rules name it: see whether your change sets one off.",
  ]
    .filter(Boolean)
    .join(" ") || Wording.NOTHING_RECORDED

export const fileContext: Tool.Tool = Tool.define({
  name: "workspace_get_file_context",
  title: "File history",
  description:
    "Call before editing a file. Says whether it is fragile, on what evidence, whether it is generated, and which files change with it. It also takes a file that you are about to create.",
  input: Query.OneFile,
  output: Schema.Struct({
    ...Query.fileFields,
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
    guidance: Schema.String,
    indexed: Schema.Boolean,
    workspaceVersion: Schema.NullOr(Schema.String),
    ...Query.commonFields,
  }),
  answer: Effect.fnUntraced(function* (input, sessionFolder) {
    const assessor = yield* Assessor
    const { verify } = yield* Settings
    const { rules, key, name, partners, recorded, shorten, notes } = yield* Query.aboutFile(input, sessionFolder)
    const fragility = yield* assessor.fragility(rules, key, verify)
    const guidance = guidanceFor({
      regenerate: Wording.regenerate(rules, key),
      isFragile: fragility !== undefined,
      partners: partners.length,
      rules: recorded.length,
    })
    const write = (cut: Shortener) => {
      const { fields, partnerLines, ruleLines } = shorten(cut)
      const evidence = cut.evidence(fragility?.evidence ?? [])
      return {
        structured: {
          ...fields,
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
          coChangePartners: fields.partnerDetails.map(({ path }) => path),
          coChangePartnersTotal: partners.length,
          guidance,
          indexed: rules.workspace.index().has(key),
          workspaceVersion: Query.versionOf(rules),
          notes,
        },
        text: [
          `${name} ${fragility ? `${Wording.fragile(fragility)} [tier ${fragility.tier}]` : "is not listed as fragile"}.`,
          ...(evidence.length > 0 ? ["Evidence:"] : []),
          ...(fragility?.evidence ?? []).slice(0, evidence.length).map((record) => `- ${Wording.evidence(record)}`),
          ...(partnerLines.length > 0 ? ["Changes together with:", ...partnerLines] : []),
          ...ruleLines,
          guidance,
          ...notes,
        ].join("\n"),
      }
    }
    return { entries: partners.length, essential: Math.min(partners.length, 20), write }
  }),
})
