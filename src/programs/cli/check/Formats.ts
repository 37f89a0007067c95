/** The output formats of `check`. */
import * as Effect from "effect/Effect"
import * as Text from "../../../domain/Text.ts"
import * as Assessment from "../../../domain/verdict/Assessment.ts"
import * as FindingText from "../../../domain/verdict/FindingText.ts"
import * as Folding from "../../../domain/verdict/Folding.ts"
import type { Finding } from "../../../domain/verdict/Verdict.ts"
import * as Wording from "../../../domain/verdict/Wording.ts"
import type { Judgement } from "../../../services/gate/Gate.ts"
import { data, type Line, type Lines } from "../Output.ts"
import * as Account from "./Account.ts"
import * as Annotations from "./Annotations.ts"
import { markdown } from "./Markdown.ts"

const findingLines = (finding: Finding, view: Wording.Viewpoint): Lines => [
  {
    label: `${FindingText.label(finding)}:`,
    tone: finding.action === "deny" ? "bad" : "caution",
    text: FindingText.headline(finding, view.base),
  },
  ...Account.detailsOf(finding, view.base).flatMap(([name, texts]) =>
    texts.map((text, index): Line => ({ label: (index === 0 ? name : "").padEnd(9), text, tone: "quiet", indent: 2 })),
  ),
  ...(finding.action === "deny"
    ? [
        { indent: 2, text: Account.WAY_OUT },
        { indent: 4, ...data(Wording.waiveCommand(finding, view)) },
      ]
    : []),
  "",
]

const leadLines = ({ verdict: { leads }, view }: Judgement): Lines =>
  leads.length === 0
    ? []
    : [
        { text: "Leads, worth a look but not required:", tone: "quiet" },
        ...leads.map((lead): Line => ({ indent: 2, label: "-", text: Wording.lead(lead, view.base) })),
        "",
      ]

const text = (judgement: Judgement): Lines => [
  ...Folding.fold(Account.noteworthy(judgement)).flatMap((finding) => findingLines(finding, judgement.view)),
  ...leadLines(judgement),
  ...Account.forReviewer(judgement).map(({ text }): Line => ({ label: "REVIEW:", tone: "caution", text })),
  ...Account.unchecked(judgement).map((text): Line => ({ label: "UNCHECKED:", tone: "caution", text })),
  ...judgement.notes.map((note): Line => ({ text: note, tone: "quiet" })),
  { text: Account.summary(judgement), tone: "strong" },
]

const json = (judgement: Judgement): Lines => {
  const { verdict, view, workspaceVersion, notes } = judgement
  const assessments = Assessment.all(verdict, view.base)
  const result = {
    action: verdict.action,
    assessments,
    leftovers: Assessment.leftovers(verdict, view.base),
    unchecked: Account.unchecked(judgement),
    leads: Assessment.leads(verdict, view.base),
    count: assessments.length,
    total: assessments.length,
    workspaceVersion,
    notes,
    ruleChanges: Account.ruleChangesAsData(judgement),
  }
  return [data(Text.printableJson(result))]
}

interface OutputFormat {
  /**
   * The output goes on a page that others read, such as a pull request, so its commands must work on their machines.
   */
  readonly isPublished: boolean
  readonly render: (judgement: Judgement) => Effect.Effect<Lines>
}

export const NAMES = ["text", "json", "github", "sarif", "markdown"] as const

export const FORMATS: Readonly<Record<(typeof NAMES)[number], OutputFormat>> = {
  text: { isPublished: false, render: (judgement) => Effect.succeed(text(judgement)) },
  json: { isPublished: false, render: (judgement) => Effect.succeed(json(judgement)) },
  github: { isPublished: true, render: Annotations.github },
  sarif: { isPublished: true, render: Annotations.sarif },
  markdown: { isPublished: true, render: (judgement) => Effect.succeed(markdown(judgement)) },
}
