/** A judgement as Markdown, for a job summary or a comment on a pull request. */
import * as Text from "../../../domain/Text.ts"
import * as FindingText from "../../../domain/verdict/FindingText.ts"
import * as Folding from "../../../domain/verdict/Folding.ts"
import type { Finding } from "../../../domain/verdict/Verdict.ts"
import * as Wording from "../../../domain/verdict/Wording.ts"
import type { Judgement } from "../../../services/gate/Gate.ts"
import { data, type Lines } from "../Output.ts"
import * as Account from "./Account.ts"

/** The limit for each list. GitHub refuses a comment of more than 65,536 characters. */
const MOST_CHARACTERS = 20_000

const codeSpan = (text: string): string => {
  const fence = "`".repeat(Math.max(0, ...(text.match(/`+/g) ?? []).map(({ length }) => length)) + 1)
  return fence.length === 1 ? `\`${text}\`` : `${fence} ${text} ${fence}`
}

const WORD = /"(?:[^"\\]|\\.)*"|\S+/g
const PARTS = /^(\(?)(.*?)([.,:;)]*)$/
const PLAIN = /^(\p{L}[\p{L}\p{N}'-]*|[\d,.%-]*\w*)$/u

/**
 * Puts every quotation, and every word that is more than letters or a number, in a code span. Escaping with backslashes
 * is not enough: GitHub and GitLab link @names, #numbers and addresses after they have parsed the Markdown.
 */
export const inline = (sentence: string): string =>
  sentence.replace(WORD, (word) => {
    const [, opening = "", core = "", closing = ""] = PARTS.exec(word) ?? []
    return PLAIN.test(core) && !core.includes("_") ? word : opening + codeSpan(core) + closing
  })

const item = (finding: Finding, view: Wording.Viewpoint): string =>
  [
    `- **${FindingText.label(finding)}:** ${inline(FindingText.headline(finding, view.base))}`,
    ...Account.detailsOf(finding, view.base).flatMap(([name, texts]) =>
      texts.map((text) => `  - ${name}: ${inline(text)}`),
    ),
    ...(finding.action === "deny" ? [`  - ${Account.WAY_OUT} ${codeSpan(Wording.waiveCommand(finding, view))}`] : []),
  ].join("\n")

const list = (heading: string | undefined, items: ReadonlyArray<string>): ReadonlyArray<string> => {
  if (items.length === 0) return []
  let length = 0
  const fitting = items.filter((each) => {
    length += each.length
    return length <= MOST_CHARACTERS
  })
  const more = items.length - fitting.length
  return [
    ...(heading === undefined ? [] : [`#### ${heading}`]),
    [...fitting, ...(more > 0 ? [`- and ${Text.number(more)} more, left out for length`] : [])].join("\n"),
  ]
}

export const markdown = (judgement: Judgement): Lines => {
  const { verdict, view, notes } = judgement
  const bullets = (sentences: ReadonlyArray<string>) => sentences.map((sentence) => `- ${inline(sentence)}`)
  const blocks = [
    "### wjson",
    Account.summary(judgement),
    ...list(
      undefined,
      Folding.fold(Account.noteworthy(judgement)).map((finding) => item(finding, view)),
    ),
    ...list("Not checked", bullets(Account.unchecked(judgement))),
    ...list("For the reviewer", bullets(Account.forReviewer(judgement).map(({ text }) => text))),
    ...list(
      "Leads, worth a look but not required",
      bullets(verdict.leads.map((lead) => Wording.lead(lead, view.base))),
    ),
    ...list("Notes", bullets(notes)),
  ]
  return [data(blocks.join("\n\n"))]
}
