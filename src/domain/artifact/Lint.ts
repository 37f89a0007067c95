/** Finds the warnings that only `validate` gives, and the line of each problem in the artifact's text. */
import * as Result from "effect/Result"
import type { Node } from "jsonc-parser"
import * as EvidenceCommand from "../evidence/EvidenceCommand.ts"
import * as JsonText from "../json/JsonText.ts"
import * as JsonTree from "../json/JsonTree.ts"
import { type Problem, warning } from "../json/Problem.ts"
import { everyKind } from "../rules/Kinds.ts"
import { isInForce } from "../rules/kinds/Waiver.ts"
import type { Recorded } from "../rules/Recorded.ts"
import * as Text from "../Text.ts"

export interface LocatedProblem extends Problem, JsonText.Position {
  readonly pointer: string
}

const SECTIONS = ["manual", "generated", "agents", "health"]

const departuresFromStandard = (text: string, tree: Node): ReadonlyArray<Problem> => {
  const missing = SECTIONS.filter((name) => JsonTree.nodeAt(tree, [name]) === undefined)
  return [
    ...(missing.length > 0
      ? [
          warning(
            [],
            `lacks ${missing.join(", ")}, which the standard requires`,
            "wjson mine and wjson record add them.",
          ),
        ]
      : []),
    ...(Result.isFailure(JsonText.toStrictValue(text))
      ? [warning([], "has comments or trailing commas", "wjson reads them; remove them if other tools read this file.")]
      : []),
  ]
}

const expiredWaivers = ({ sections }: Recorded, now: number): ReadonlyArray<Problem> =>
  sections.waiver.inventory().entries.flatMap(({ entry, at }) => {
    const message = `the waiver of ${Text.fileName(entry.partner)} for ${Text.fileName(entry.path)} expired on ${entry.expires.slice(0, 10)}`
    return isInForce(entry, now) ? [] : warning(at, message, "Remove it, or renew it with wjson waive.")
  })

const unverifiableEvidence = ({ sections }: Recorded): ReadonlyArray<Problem> =>
  everyKind((name) =>
    sections[name].inventory().entries.flatMap(({ entry, at }) =>
      sections[name].kind.outline(entry).evidence.flatMap(({ command, output = "" }) => {
        const parsed = command === undefined ? undefined : EvidenceCommand.parse(command, output)
        if (parsed === undefined || Result.isSuccess(parsed)) return []
        const message = `${Text.quote(command ?? "", 80)} can never be verified: ${parsed.failure}`
        return warning([...at, "evidence"], message, "Cite a commit with wjson record --commit.")
      }),
    ),
  )

const pointerTo = (at: Problem["at"]): string =>
  at.map((step) => `/${String(step).replaceAll("~", "~0").replaceAll("/", "~1")}`).join("") || "/"

/**
 * Adds this file's warnings to `problems`, gives each its line and column, and sorts them by position. `text` must
 * parse.
 */
export const lint = (
  text: string,
  recorded: Recorded,
  problems: ReadonlyArray<Problem>,
  now: number,
): ReadonlyArray<LocatedProblem> => {
  const tree = JsonTree.parse(text)
  const members = new Map<number, ReadonlyMap<unknown, Node>>()
  // A file index may have a problem for each of its many keys, so each object is indexed once.
  const step = (node: Node, name: string | number): Node | undefined => {
    if (node.type !== "object") return JsonTree.nodeAt(node, [name])
    const byName = members.get(node.offset) ?? new Map(JsonTree.membersOf(node))
    members.set(node.offset, byName)
    return byName.get(name)
  }
  const positionOf = JsonText.positionsIn(text)
  return [
    ...problems,
    ...departuresFromStandard(text, tree),
    ...expiredWaivers(recorded, now),
    ...unverifiableEvidence(recorded),
  ]
    .map((problem) => ({ problem, nearest: problem.at.reduce<Node>((node, name) => step(node, name) ?? node, tree) }))
    .sort((left, right) => left.nearest.offset - right.nearest.offset)
    .map(({ problem, nearest }) => ({ ...problem, pointer: pointerTo(problem.at), ...positionOf(nearest.offset) }))
}
