/** The output formats of `check`. */
import * as Key from "../../../domain/Key.ts"
import * as Product from "../../../domain/Product.ts"
import * as Text from "../../../domain/Text.ts"
import * as Assessment from "../../../domain/verdict/Assessment.ts"
import type { Finding } from "../../../domain/verdict/Verdict.ts"
import * as Wording from "../../../domain/verdict/Wording.ts"
import { data, type Line, type Lines } from "../Output.ts"
import { forReviewer, type Judgement, noteworthy, summary } from "./Judgement.ts"

const MOST_EVIDENCE = 10

const findingLines = (finding: Finding, view: Wording.Viewpoint): Lines => {
  const details = (label: string, texts: ReadonlyArray<string>): ReadonlyArray<Line> =>
    texts.map((text, index) => ({ label: (index === 0 ? label : "").padEnd(9), text, tone: "quiet", indent: 2 }))
  const evidence = finding.fragility?.evidence ?? []
  const more = evidence.length - MOST_EVIDENCE
  return [
    {
      label: `${Wording.label(finding)}:`,
      tone: finding.action === "deny" ? "bad" : "caution",
      text: Wording.headline(finding, view.base),
    },
    ...details("missing", Wording.missing(finding, view.base)),
    ...details("waived", Wording.waived(finding, view.base)),
    ...details("evidence", [
      ...evidence.slice(0, MOST_EVIDENCE).map(Wording.claim),
      ...(more > 0 ? [`and ${more} more`] : []),
    ]),
    ...(finding.action === "deny"
      ? [
          { indent: 2, text: "Change the missing partners too. If one truly needs no edit, waive it:" },
          { indent: 4, ...data(Wording.waiveCommand(finding, view)) },
        ]
      : []),
    "",
  ]
}

const text = (judgement: Judgement): Lines => [
  ...noteworthy(judgement).flatMap((finding) => findingLines(finding, judgement.view)),
  ...judgement.verdict.leads.map(
    (lead): Line => ({ label: "LEAD:", tone: "quiet", text: Wording.lead(lead, judgement.view.base) }),
  ),
  ...forReviewer(judgement).map(({ text }): Line => ({ label: "REVIEW:", tone: "caution", text })),
  ...judgement.notes.map((note): Line => ({ text: note, tone: "quiet" })),
  { text: summary(judgement), tone: "strong" },
]

const json = ({ verdict, view, workspaceVersion, notes, ruleChanges }: Judgement): Lines => {
  const assessments = Assessment.all(verdict, view.base)
  const total = assessments.length
  return [
    data(
      Text.printableJson({
        action: verdict.action,
        assessments,
        leads: Assessment.leads(verdict, view.base),
        count: total,
        total,
        workspaceVersion,
        notes,
        ruleChanges,
      }),
    ),
  ]
}

const RULES = {
  "missing-partner": "A file changed without a file that changes with it.",
  "fragile-file": "A fragile file changed.",
  "weakened-rule": "The branch weakens a rule.",
  "added-waiver": "The branch adds a waiver.",
} as const

interface Annotation {
  readonly rule: keyof typeof RULES
  readonly level: "error" | "warning" | "note"
  readonly path: string
  readonly text: string
}

const annotations = (judgement: Judgement): ReadonlyArray<Annotation> => [
  ...noteworthy(judgement).map((finding): Annotation => {
    const { view } = judgement
    const isDenied = finding.action === "deny"
    return {
      rule: finding.gaps.length > 0 ? "missing-partner" : "fragile-file",
      level: isDenied ? "error" : finding.action === "warn" ? "warning" : "note",
      path: Key.relativeTo(view.base, finding.path),
      text: Wording.message(finding, view.base) + (isDenied ? ` ${Wording.waiverOffer(finding, view)}` : ""),
    }
  }),
  ...forReviewer(judgement).map(
    ({ kind, artifact, text }): Annotation => ({ rule: kind, level: "warning", path: artifact, text }),
  ),
]

const github = (judgement: Judgement): Lines => {
  const escaped = (value: string, special: RegExp): string => value.replace(special, encodeURIComponent)
  const command = (level: string, properties: string, message: string): Line =>
    data(`::${level} ${properties}::${escaped(message, /[%\r\n]/g)}`)
  return [
    ...annotations(judgement).map(({ level, path, rule, text }) =>
      command(level === "note" ? "notice" : level, `file=${escaped(path, /[%:,\p{Cc}]/gu)},title=wjson ${rule}`, text),
    ),
    ...judgement.notes.map((note) => command("notice", "title=wjson", note)),
    summary(judgement),
  ]
}

const sarif = (judgement: Judgement): Lines => {
  const driver = {
    name: "wjson",
    version: Product.version,
    rules: Object.entries(RULES).map(([id, text]) => ({ id, shortDescription: { text } })),
  }
  // SARIF reads [text](target) as a link and {0} as a placeholder.
  const message = (text: string): object => ({ text: text.replace(/[\\[\]]/g, "\\$&").replace(/[{}]/g, "$&$&") })
  const results = annotations(judgement).map(({ rule, level, path, text }) => ({
    ruleId: rule,
    level,
    message: message(text),
    locations: [
      {
        physicalLocation: {
          artifactLocation: { uri: path.split("/").map(encodeURIComponent).join("/") },
          region: { startLine: 1 },
        },
      },
    ],
  }))
  const toolExecutionNotifications = judgement.notes.map((note) => ({ level: "note", message: message(note) }))
  const run = { tool: { driver }, invocations: [{ executionSuccessful: true, toolExecutionNotifications }], results }
  return [
    data(
      Text.printableJson({ $schema: "https://json.schemastore.org/sarif-2.1.0.json", version: "2.1.0", runs: [run] }),
    ),
  ]
}

export const FORMATS = { text, json, github, sarif } as const
