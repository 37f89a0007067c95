/** The formats that pin each finding to a line: GitHub's workflow commands, and SARIF. */

import * as Effect from "effect/Effect"
import type { Hunk } from "../../../domain/change/Hunk.ts"
import * as Key from "../../../domain/Key.ts"
import * as Product from "../../../domain/Product.ts"
import * as Text from "../../../domain/Text.ts"
import * as FindingText from "../../../domain/verdict/FindingText.ts"
import { type Finding, leftoversOf } from "../../../domain/verdict/Verdict.ts"
import * as Wording from "../../../domain/verdict/Wording.ts"
import { READ_FAILURES } from "../../../services/change/Change.ts"
import type { Judgement } from "../../../services/gate/Gate.ts"
import * as Log from "../../../services/system/Log.ts"
import { data, type Line, type Lines } from "../Output.ts"
import * as Account from "./Account.ts"
import { REMARK_KINDS } from "./RemarkKinds.ts"

interface Remark {
  readonly rule: keyof typeof REMARK_KINDS
  readonly level: "error" | "warning" | "note"
  readonly file: string
  readonly text: string
  /** The line to pin it to, if that is known. */
  readonly line?: number | undefined
  /** Otherwise, some text by which to find that line among those that the change added. */
  readonly clue?: string | undefined
}

const ruleOf = ({ gaps, leftovers }: Finding): Remark["rule"] => {
  if (gaps.length > 0) return "missing-partner"
  return leftovers.length > 0 ? "leftover" : "fragile-file"
}

/**
 * Picks the line for an annotation: the first added line with the clue, or else the first added line, or else the line
 * where the first removed one was. GitHub shows a pull request's annotations only on lines of its diff.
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
        text: FindingText.message(finding, view.base) + (isDenied ? ` ${Wording.waiverOffer(finding, view)}` : ""),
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
  const rules = Object.entries(REMARK_KINDS).map(([id, { short, full, help }]) => ({
    id,
    shortDescription: { text: short },
    fullDescription: { text: full },
    help: { text: help(judgement.view) },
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
