/** Rewrites the paths in recorded entries, after their files have been renamed. */
import * as Result from "effect/Result"
import type { Node } from "jsonc-parser"
import * as JsonEdit from "../json/JsonEdit.ts"
import * as JsonTree from "../json/JsonTree.ts"
import * as Key from "../Key.ts"
import { SECTION_NAMES } from "../rules/Recorded.ts"
import type { Amendment } from "./Amend.ts"

/** The members of an entry, of any kind, that hold paths. */
const PATH_MEMBERS = ["path", "file", "files", "partner", "partners"]

/** A path that is written in the artifact, and where it is. */
interface StoredPath {
  readonly at: JsonTree.JsonPath
  readonly typed: string
  /** The path is the name of the member at `at`, and not its value. That happens in the map form of groups. */
  readonly isName: boolean
}

const pathsIn = (node: Node, at: JsonTree.JsonPath): ReadonlyArray<StoredPath> => {
  if (node.type === "string") return [{ at, typed: String(node.value), isName: false }]
  if (node.type === "array") return (node.children ?? []).flatMap((item, index) => pathsIn(item, [...at, index]))
  // A section, at ["manual", name], is an object only in the map form of groups.
  const isMap = at.length === 2
  return [...new Map(JsonTree.membersOf(node))].flatMap(([name, value]) => [
    ...(isMap || PATH_MEMBERS.includes(name) ? pathsIn(value, [...at, name]) : []),
    ...(isMap ? [{ at: [...at, name], typed: name, isName: true }] : []),
  ])
}

const rename =
  (at: JsonTree.JsonPath, name: string): JsonEdit.TextEdit =>
  (text) => {
    const old = JsonTree.find(text, at)?.parent?.children?.[0]
    return Result.succeed(
      old ? text.slice(0, old.offset) + JSON.stringify(name) + text.slice(old.offset + old.length) : text,
    )
  }

/** Replaces each stored path that is a key of `newNames` with its new name. */
export const to =
  (newNames: ReadonlyMap<string, string>): Amendment =>
  (usual) =>
  (text) => {
    const manual = JsonTree.find(text, ["manual"])
    const edits = [...new Map(JsonTree.membersOf(manual))]
      .flatMap(([name, section]) => (SECTION_NAMES.includes(name) ? pathsIn(section, ["manual", name]) : []))
      .flatMap(({ at, typed, isName }) => {
        const name = newNames.get(Key.asMeant(typed))
        if (name === undefined) return []
        return isName ? rename(at, name) : JsonEdit.setTo(at, name, usual)
      })
    return JsonEdit.inTurn(text, edits)
  }
