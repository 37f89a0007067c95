/** Problems that only `validate` looks for: they need the text itself, or the clock. */
import * as Result from "effect/Result"
import { getNodeValue, type Node } from "jsonc-parser"
import * as Fragile from "../rules/kinds/Fragile.ts"
import * as Waivers from "../rules/kinds/Waiver.ts"
import * as Text from "../Text.ts"
import * as EvidenceCommand from "../verdict/EvidenceCommand.ts"
import * as JsonEdit from "./JsonEdit.ts"
import * as JsonText from "./JsonText.ts"
import { type Problem, warning } from "./Problem.ts"
import { isInForce, type Workspace } from "./Workspace.ts"

export interface LocatedProblem extends Problem, JsonText.Position {
  readonly pointer: string
}

const SECTIONS = ["manual", "generated", "agents", "health"]

const departuresFromStandard = (text: string, tree: Node): ReadonlyArray<Problem> => {
  const missing = SECTIONS.filter((name) => JsonEdit.nodeAt(tree, [name]) === undefined)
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

const recordedRules = (tree: Node, now: number): ReadonlyArray<Problem> => {
  const entriesOf = (section: string): ReadonlyArray<readonly [unknown, Problem["at"]]> =>
    (JsonEdit.nodeAt(tree, ["manual", section])?.children ?? []).map((node, index) => [
      getNodeValue(node),
      ["manual", section, index],
    ])
  const expired = entriesOf("waivers").flatMap(([raw, at]) => {
    const waiver = Waivers.kind.read(raw, at, [])
    if (waiver === undefined || isInForce(waiver, now)) return []
    const message = `the waiver of ${Text.fileName(waiver.partner)} for ${Text.fileName(waiver.path)} expired on ${waiver.expires.slice(0, 10)}`
    return [warning(at, message, "Remove it, or renew it with wjson waive.")]
  })
  const refused = entriesOf("fragileFiles").flatMap(([raw, at]) =>
    (Fragile.kind.read(raw, at, [])?.evidence ?? []).flatMap(({ command, output = "" }) => {
      const parsed = command === undefined ? undefined : EvidenceCommand.parse(command, output)
      if (parsed === undefined || Result.isSuccess(parsed)) return []
      const message = `${Text.quote(command ?? "", 80)} can never be verified: ${parsed.failure}`
      return [warning([...at, "evidence"], message, "Cite a commit with wjson record --commit.")]
    }),
  )
  return [...expired, ...refused]
}

const pointerTo = (at: Problem["at"]): string =>
  at.map((step) => `/${String(step).replaceAll("~", "~0").replaceAll("/", "~1")}`).join("") || "/"

/** Every problem of an artifact that parses, in the order of the file. */
export const lint = (
  text: string,
  workspace: Workspace,
  others: ReadonlyArray<Problem>,
  now: number,
): ReadonlyArray<LocatedProblem> => {
  const tree = Result.getOrThrow(JsonText.toTree(text))
  const positionOf = JsonText.positionsIn(text)
  const members = new Map<Node, ReadonlyMap<unknown, Node | undefined>>()
  // A file index may have a problem for each of its many keys, so each object is indexed once.
  const step = (node: Node, name: string | number): Node | undefined => {
    if (node.type !== "object") return JsonEdit.nodeAt(node, [name])
    const byName =
      members.get(node) ?? new Map(node.children?.map(({ children }) => [children?.[0]?.value, children?.[1]]))
    members.set(node, byName)
    return byName.get(name)
  }
  return [...workspace.problems(), ...others, ...departuresFromStandard(text, tree), ...recordedRules(tree, now)]
    .map((problem) => {
      const nearest = problem.at.reduce<Node>((node, name) => step(node, name) ?? node, tree)
      return { ...problem, pointer: pointerTo(problem.at), ...positionOf(nearest.offset) }
    })
    .sort((left, right) => left.line - right.line || left.column - right.column)
}
