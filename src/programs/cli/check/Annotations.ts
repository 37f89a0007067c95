/** The formats that pin each finding to a line: GitHub's workflow commands, and SARIF. */

import * as Effect from "effect/Effect"
import type { Hunk } from "../../../domain/change/Hunk.ts"
import * as Key from "../../../domain/Key.ts"
import * as Product from "../../../domain/Product.ts"
import * as Text from "../../../domain/Text.ts"
import * as Runnable from "../../../domain/verdict/Runnable.ts"
import { type Finding, leftoversOf } from "../../../domain/verdict/Verdict.ts"
import * as Wording from "../../../domain/verdict/Wording.ts"
import { READ_FAILURES } from "../../../services/change/Change.ts"
import type { Judgement } from "../../../services/gate/Gate.ts"
import * as Log from "../../../services/system/Log.ts"
import { data, type Line, type Lines } from "../Output.ts"
import * as Account from "./Account.ts"

const RULES = {
  "missing-partner": {
    short: "A file changed without a file that changes with it.",
    full: "A rule in .agents/workspace.json, or the repository's history, says that another file changes along with this one, and the change leaves that file out.",
    help: "Update the partner if the change affects it. If it truly needs no edit, record why with wjson waive, and commit the waiver on this branch.",
  },
  leftover: {
    short: "A line was left behind.",
    full: "The line still has a name, a path or a value that the change removed, moved or replaced, or the file lacks what the change added to its twin.",
    help: "Update the line. If it should stay as it is, record why with wjson waive or wjson dismiss.",
  },
  "fragile-file": {
    short: "A fragile file changed.",
    full: "This file is recorded as fragile, or its history has many fixes and reverts.",
    help: "Read the evidence in the message, and check that the change does not repeat what went wrong before.",
  },
  lead: {
    short: "Another file may be affected.",
    full: "The diff and the history suggest a further file. A lead is a guess, and never fails a change.",
    help: "Check the fact in the message, and update that file only if the change affects it.",
  },
  "weakened-rule": {
    short: "The branch weakens a rule.",
    full: "The branch removes or weakens a rule, or leaves one naming a file that is gone. The branch itself is still judged by the rules of its base.",
    help: "Check that the team means to lose this rule. If a file was renamed, wjson validate --fix follows it.",
  },
  "added-waiver": {
    short: "The branch adds a waiver.",
    full: "The branch excuses a partner from changing with a file, until the waiver expires.",
    help: "Check that the reason holds, and that the partner truly needs no edit.",
  },
  "added-dismissal": {
    short: "The branch dismisses a mined pair.",
    full: "The branch says for good that two files do not belong together, which silences mined findings and leads between them.",
    help: "Check that the reason holds. Unlike a waiver, a dismissal never expires.",
  },
} as const

interface Remark {
  readonly rule: keyof typeof RULES
  readonly level: "error" | "warning" | "note"
  readonly file: string
  readonly text: string
  /** The line that set a rule off, or else some text on the line in question. */
  readonly line?: number | undefined
  readonly clue?: string | undefined
}

const ruleOf = ({ gaps, leftovers }: Finding): Remark["rule"] => {
  if (gaps.length > 0) return "missing-partner"
  return leftovers.length > 0 ? "leftover" : "fragile-file"
}

/**
 * GitHub shows a pull request only the annotations on its diff. So this is the first added line, preferably one that
 * holds the clue, or else the line that stands where the first removed one stood.
 */
export const editedLine = (hunks: ReadonlyArray<Hunk>, clue = ""): number | undefined => {
  const added: Array<{ readonly at: number; readonly text: string }> = []
  let firstGap: number | undefined
  for (const { afterStart, lines } of hunks) {
    const last = afterStart + lines.filter((line) => line[0] !== "-").length - 1
    let at = afterStart
    for (const line of lines) {
      if (line[0] === "+") added.push({ at, text: line })
      if (line[0] === "-") firstGap ??= Math.max(1, Math.min(at, last))
      else at++
    }
  }
  return (added.find(({ text }) => text.includes(clue)) ?? added[0])?.at ?? firstGap
}

/** GitHub shows only the first ten annotations of each level, so what the reviewer must not miss comes first. */
const remarksOn = (judgement: Judgement): ReadonlyArray<Remark> => {
  const { verdict, view, movedTo } = judgement
  return [
    ...Account.forReviewer(judgement).map(
      ({ kind, artifact, text, clue }): Remark => ({ rule: kind, level: "warning", file: artifact, text, clue }),
    ),
    // This remark names a file's leftovers too, since their own lines may lie outside the diff that a reviewer sees.
    ...Account.noteworthy(judgement).map((finding): Remark => {
      const isDenied = finding.action === "deny"
      return {
        rule: ruleOf(finding),
        level: isDenied ? "error" : finding.action === "warn" ? "warning" : "note",
        file: movedTo.get(finding.path) ?? finding.path,
        line: finding.gaps.find(({ line }) => line !== undefined)?.line,
        text: Wording.message(finding, view.base) + (isDenied ? ` ${Wording.waiverOffer(finding, view)}` : ""),
      }
    }),
    ...leftoversOf(verdict).map(
      ({ path, line, text, why }): Remark => ({
        rule: "leftover",
        level: "warning",
        file: path,
        line,
        text: `Left over: ${Text.quote(text, 160)} (${why}).`,
      }),
    ),
    ...verdict.leads.map(
      (lead): Remark => ({
        rule: "lead",
        level: "note",
        file: Key.toHost(lead.rules.root, lead.file),
        text: `Worth a look, but not required: ${Wording.lead(lead, view.base)}`,
      }),
    ),
  ]
}

const annotationsOf = (judgement: Judgement) =>
  Effect.forEach(remarksOn(judgement), ({ file, clue, ...remark }) =>
    judgement.change.hunks(file).pipe(
      Effect.catchTag(READ_FAILURES, Log.noting("the line for an annotation", undefined)),
      Effect.map((hunks = []) => ({
        ...remark,
        path: Key.relativeTo(judgement.view.base, file),
        line: remark.line ?? editedLine(hunks, clue),
      })),
    ),
  )

export const github = Effect.fnUntraced(function* (judgement: Judgement): Effect.fn.Return<Lines> {
  const escaped = (value: string, special: RegExp): string => value.replace(special, encodeURIComponent)
  const command = (level: string, properties: string, message: string): Line =>
    data(`::${level} ${properties}::${escaped(message, /[%\r\n]/g)}`)
  const uncheckedLevel = judgement.isUndecided ? "error" : "warning"
  return [
    ...Account.unchecked(judgement).map((text) => command(uncheckedLevel, "title=wjson unchecked", text)),
    ...(yield* annotationsOf(judgement)).map(({ level, path, line, rule, text }) => {
      const place = `file=${escaped(path, /[%:,\p{Cc}]/gu)}${line === undefined ? "" : `,line=${line}`}`
      return command(level === "note" ? "notice" : level, `${place},title=wjson ${rule}`, text)
    }),
    ...judgement.notes.map((note) => command("notice", "title=wjson", note)),
    Account.summary(judgement),
  ]
})

export const sarif = Effect.fnUntraced(function* (judgement: Judgement): Effect.fn.Return<Lines> {
  const rules = Object.entries(RULES).map(([id, { short, full, help }]) => ({
    id,
    shortDescription: { text: short },
    fullDescription: { text: full },
    help: { text: Runnable.sentence(judgement.view, help) },
  }))
  // SARIF reads [text](target) as a link and {0} as a placeholder.
  const message = (text: string): object => ({ text: text.replace(/[\\[\]]/g, "\\$&").replace(/[{}]/g, "$&$&") })
  const results = (yield* annotationsOf(judgement)).map(({ rule, level, path, line = 1, text }) => ({
    ruleId: rule,
    level,
    message: message(text),
    locations: [
      {
        physicalLocation: {
          artifactLocation: { uri: path.split("/").map(encodeURIComponent).join("/") },
          region: { startLine: line },
        },
      },
    ],
  }))
  const toolExecutionNotifications = [
    ...Account.unchecked(judgement).map((text) => ({ level: "warning", message: message(text) })),
    ...judgement.notes.map((note) => ({ level: "note", message: message(note) })),
  ]
  const run = {
    tool: { driver: { name: "wjson", version: Product.version, rules } },
    invocations: [{ executionSuccessful: !judgement.isUndecided, toolExecutionNotifications }],
    results,
  }
  const log = { $schema: "https://json.schemastore.org/sarif-2.1.0.json", version: "2.1.0", runs: [run] }
  return [data(Text.printableJson(log))]
})
