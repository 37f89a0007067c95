import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import * as Text from "../../../domain/Text.ts"
import * as Assessment from "../../../domain/verdict/Assessment.ts"
import type { Scissors } from "../Budget.ts"
import * as Query from "../Query.ts"
import * as Tool from "../Tool.ts"

export const partners: Tool.Tool = Tool.define({
  name: "workspace_get_cochange_partners",
  title: "Files that change together",
  description:
    "Lists the files that change together with one file: recorded ones first, then mined ones with their counts.",
  input: Query.OneFile,
  output: Schema.Struct({
    path: Schema.String,
    partners: Assessment.Paths,
    count: Schema.Int,
    total: Schema.Int,
    partnerDetails: Schema.Array(Query.PartnerDetail),
    ...Query.commonFields,
  }),
  answer: Effect.fnUntraced(function* (input, sessionFolder) {
    const { partners: all, sent, notes } = yield* Query.aboutFile(input, sessionFolder)
    const heading =
      all.length === 0
        ? `No partner is recorded for ${Text.fileName(sent)}. That is an absence of evidence, not a finding.`
        : `${Text.fileName(sent)} changes together with ${Text.count(all.length, "file")}:`
    const write = (cut: Scissors) => {
      const shown = cut.list(all, cut.entries)
      return {
        structured: {
          path: sent,
          partners: shown.map(({ path }) => path),
          count: shown.length,
          total: all.length,
          partnerDetails: shown,
          notes,
        },
        text: [heading, ...Query.partnerLines(shown), ...notes].join("\n"),
      }
    }
    return { entries: all.length, essential: 0, write }
  }),
})
