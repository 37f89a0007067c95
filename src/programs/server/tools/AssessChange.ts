import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import * as Text from "../../../domain/Text.ts"
import * as Assessment from "../../../domain/verdict/Assessment.ts"
import { worstFirst } from "../../../domain/verdict/Verdict.ts"
import * as Wording from "../../../domain/verdict/Wording.ts"
import * as Listed from "../../../services/change/Listed.ts"
import { Assessor } from "../../../services/rules/Assessor.ts"
import * as Viewpoint from "../../../services/rules/Viewpoint.ts"
import { Settings } from "../../../services/system/Settings.ts"
import * as NamedFiles from "../../NamedFiles.ts"
import type { Scissors } from "../Budget.ts"
import * as Query from "../Query.ts"
import * as Tool from "../Tool.ts"

const Counted = Schema.Struct({
  ...Assessment.Assessment.fields,
  evidenceTotal: Schema.optionalKey(Schema.Int),
  coChangePartnersTotal: Schema.optionalKey(Schema.Int),
  missingPartnersTotal: Schema.optionalKey(Schema.Int),
})

/** A list that is cut gains its total. */
const shorten = (whole: Assessment.Assessment, cut: Scissors): typeof Counted.Type => {
  const evidence = cut.evidence(whole.evidence)
  const coChangePartners = cut.list(whole.coChangePartners, cut.detail.partners)
  const missingPartners = cut.list(whole.missingPartners, cut.detail.missing)
  return {
    ...whole,
    ...(whole.reason === undefined ? {} : { reason: cut.text(whole.reason) }),
    evidence,
    coChangePartners,
    missingPartners,
    waivedPartners: cut.list(whole.waivedPartners, cut.detail.partners),
    message: cut.text(whole.message, 4),
    ...(evidence.length < whole.evidence.length ? { evidenceTotal: whole.evidence.length } : {}),
    ...(coChangePartners.length < whole.coChangePartners.length
      ? { coChangePartnersTotal: whole.coChangePartners.length }
      : {}),
    ...(missingPartners.length < whole.missingPartners.length
      ? { missingPartnersTotal: whole.missingPartners.length }
      : {}),
  }
}

export const assessChange: Tool.Tool = Tool.define({
  name: "workspace_assess_change",
  title: "Assess a change",
  description:
    "Call with every path of a change, those already edited included, before you finish. Names the partners that it leaves behind. The action is deny, warn, annotate or none; none is not an approval.",
  input: Schema.Struct({
    paths: Schema.Array(Query.path)
      .annotate({ description: "Every file of the change" })
      .check(Schema.isMinLength(1), Schema.isMaxLength(200)),
    cwd: Query.cwd,
  }),
  output: Schema.Struct({
    action: Assessment.Action,
    assessments: Schema.Array(Counted),
    leads: Schema.Array(Assessment.Lead).annotate({
      description: "Up to three further files worth a look, best first",
    }),
    count: Schema.Int,
    total: Schema.Int,
    workspaceVersion: Schema.NullOr(Schema.String),
    ...Query.commonFields,
  }),
  answer: Effect.fnUntraced(function* (input, sessionFolder) {
    const { place, home, base, locate } = yield* Query.open(sessionFolder, input.cwd)
    const paths = yield* Effect.forEach(input.paths, locate)
    const assessor = yield* Assessor
    const { verify } = yield* Settings
    const assessed = yield* assessor.assess(yield* Listed.change(paths))
    const verdict = verify ? yield* assessor.verified(assessed) : assessed
    const rules = home ?? verdict.findings[0]?.rules ?? (yield* Query.requireRules(place))
    const denied = verdict.findings.find(({ action }) => action === "deny")
    const view = yield* Viewpoint.from(sessionFolder)
    const notes = [
      ...(denied ? [Text.cap(Wording.waiverOffer(denied, view), 1_500)] : []),
      ...(yield* NamedFiles.doubts(verdict, base)),
      ...Assessment.notes(verdict, base).slice(0, 6),
    ]
    const inOrder = Assessment.all(verdict, base)
    const ranked = worstFirst(inOrder)
    const write = (cut: Scissors) => {
      const kept = cut.list(ranked, cut.entries)
      const assessments = (kept.length === inOrder.length && cut.isFullDetail ? inOrder : kept).map((each) =>
        shorten(each, cut),
      )
      return {
        structured: {
          action: verdict.action,
          assessments,
          leads: Assessment.leads(verdict, base),
          count: assessments.length,
          total: inOrder.length,
          workspaceVersion: Query.versionOf(rules),
          notes,
        },
        text: [
          `Action: ${verdict.action}, over ${Text.count(inOrder.length, "file")}.`,
          ...assessments.map(({ action, path, message }) =>
            action === "none" ? `${Text.fileName(path)}: ${message}` : message,
          ),
          ...verdict.leads.map((lead) => `Lead: ${Wording.lead(lead, base)}`),
          ...notes,
        ].join("\n"),
      }
    }
    return { entries: ranked.length, essential: ranked.filter(({ action }) => action !== "none").length, write }
  }),
})
