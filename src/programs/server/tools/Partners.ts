/** The tool that lists the files that change together with one file. */
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import * as Text from "../../../domain/Text.ts"
import * as Assessment from "../../../domain/verdict/Assessment.ts"
import type { Shortener } from "../Budget.ts"
import * as Query from "../Query.ts"
import * as Tool from "../Tool.ts"

export const partners: Tool.Tool = Tool.define({
  name: "workspace_get_cochange_partners",
  title: "Files that change together",
  description:
    "Lists the files that change together with one file: recorded ones first, then mined ones with their counts, and any one-way rule that names it. For the files that one particular edit affects, make the edit and call workspace_assess_change.",
  input: Query.OneFile,
  output: Schema.Struct({
    ...Query.fileFields,
    partners: Assessment.Paths,
    count: Schema.Int,
    total: Schema.Int,
    ...Query.commonFields,
  }),
  answer: Effect.fnUntraced(function* (input, sessionFolder) {
    const { name, partners: all, recorded, shorten, ...about } = yield* Query.aboutFile(input, sessionFolder)
    const none = `No partner is recorded for ${name}. That is an absence of evidence, not a finding.`
    const notes = all.length + recorded.length === 0 ? [...about.notes, none] : about.notes
    const heading = all.length > 0 ? [`${name} changes together with ${Text.count(all.length, "file")}:`] : []
    const write = (cut: Shortener) => {
      const { fields, partnerLines, ruleLines } = shorten(cut)
      const shown = fields.partnerDetails.map(({ path }) => path)
      return {
        structured: { ...fields, partners: shown, count: shown.length, total: all.length, notes },
        text: [...heading, ...partnerLines, ...ruleLines, ...notes].join("\n"),
      }
    }
    return { entries: all.length, essential: 0, write }
  }),
})
