/** The tool that judges a change. */
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import * as Text from "../../../domain/Text.ts"
import * as Assessment from "../../../domain/verdict/Assessment.ts"
import { worstFirst } from "../../../domain/verdict/Verdict.ts"
import * as Wording from "../../../domain/verdict/Wording.ts"
import { Assessor } from "../../../services/assess/Assessor.ts"
import * as Listed from "../../../services/change/Listed.ts"
import * as WorkingTree from "../../../services/change/WorkingTree.ts"
import * as MistypedPaths from "../../../services/gate/MistypedPaths.ts"
import { Settings } from "../../../services/system/Settings.ts"
import * as Notes from "../../../services/workspace/Notes.ts"
import type { Shortener } from "../Budget.ts"
import * as Query from "../Query.ts"
import * as Tool from "../Tool.ts"

const Counted = Schema.Struct({
  ...Assessment.Assessment.fields,
  evidenceTotal: Schema.optionalKey(Schema.Int),
  coChangePartnersTotal: Schema.optionalKey(Schema.Int),
  missingPartnersTotal: Schema.optionalKey(Schema.Int),
})

/** This goes in the answer itself, since some hosts show the model no schema and no instructions. */
const USING_LEADS = "Leads are guesses. Check the fact that each gives, and edit a file only if your change affects it."

/** More would crowd the assessments out of the answer, and their messages name each file anyway. */
const MOST_LEFTOVERS = 25

/** Shortens one file's assessment. Each list that is cut gets a field with its full length. */
const shorten = (whole: Assessment.Assessment, cut: Shortener): typeof Counted.Type => {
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
    "Call after editing and before you finish. It reads the uncommitted diff of the working tree, or of the paths that you give, and names what the change may have forgotten. Leftovers are lines that still have what the change removed, moved or replaced. They and missing partners need an edit, or a reason that you give the user. Leads are guesses, each with a fact: check the fact, and edit the file only if your change affects it. The action is deny, warn, annotate or none; none is not an approval.",
  input: Schema.Struct({
    paths: Schema.optionalKey(
      Schema.Array(Query.path)
        .annotate({ description: "Every file of the change (default: all that is uncommitted)" })
        .check(Schema.isMinLength(1), Schema.isMaxLength(200)),
    ),
    cwd: Query.cwd,
  }),
  output: Schema.Struct({
    action: Assessment.Action,
    assessments: Schema.Array(Counted),
    leftovers: Schema.Array(Assessment.Leftover).annotate({
      description: "Lines that the change has left behind, in any file. They warn, and never deny",
    }),
    unchecked: Schema.Array(Schema.String).annotate({ description: "What could not be checked, and why" }),
    leads: Schema.Array(Assessment.Lead).annotate({
      description: "Up to three further files worth a look, best first. They never change the action",
    }),
    count: Schema.Int,
    total: Schema.Int,
    workspaceVersion: Schema.NullOr(Schema.String),
    ...Query.commonFields,
  }),
  answer: Effect.fnUntraced(function* (input, sessionFolder) {
    const { place, home, base, view, locate, notesWith } = yield* Query.open(sessionFolder, input.cwd)
    const assessor = yield* Assessor
    const { verify } = yield* Settings
    const change = yield* input.paths === undefined
      ? WorkingTree.change(place.checkout ?? place.folder)
      : Effect.flatMap(Effect.forEach(input.paths, locate), Listed.change)
    const assessed = yield* assessor.assess(change)
    const verdict = verify ? yield* assessor.verified(assessed) : assessed
    const rules = home ?? verdict.findings[0]?.rules ?? (yield* Query.requireRules(place))
    const denied = verdict.findings.find(({ action }) => action === "deny")
    const notes = notesWith(
      ...(verdict.leads.length > 0 ? [USING_LEADS] : []),
      ...(denied ? [Text.cap(Wording.waiverOffer(denied, view), 1_500)] : []),
      ...(yield* MistypedPaths.notesOn(change, verdict, base)),
      ...(yield* Notes.onVerdict(verdict, { ...view, base })).slice(0, 6),
    )
    const unchecked = verdict.unchecked.map(({ message }) => message)
    const inOrder = Assessment.all(verdict, base)
    const ranked = worstFirst(inOrder)
    const write = (cut: Shortener) => {
      const kept = cut.list(ranked, cut.entries)
      const assessments = (kept.length === inOrder.length && cut.isFullDetail ? inOrder : kept).map((each) =>
        shorten(each, cut),
      )
      const leads = cut.list(Assessment.leads(verdict, base), cut.detail.partners)
      return {
        structured: {
          action: verdict.action,
          assessments,
          leftovers: cut
            .list(Assessment.leftovers(verdict, base), Math.min(cut.detail.missing, MOST_LEFTOVERS))
            .map((leftover) => ({ ...leftover, text: cut.text(leftover.text), why: cut.text(leftover.why, 2) })),
          unchecked,
          leads: leads.map(({ path, why }) => ({ path, why: cut.text(why, 2) })),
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
          ...verdict.leads.slice(0, leads.length).map((lead) => `Lead: ${cut.text(Wording.lead(lead, base), 3)}`),
          ...unchecked,
          ...notes,
        ].join("\n"),
      }
    }
    return { entries: ranked.length, essential: ranked.filter(({ action }) => action !== "none").length, write }
  }),
})
