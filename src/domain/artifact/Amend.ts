/** The changes that commands make to an artifact's text. */
import * as Predicate from "effect/Predicate"
import * as Result from "effect/Result"
import type { Key } from "../Key.ts"
import * as Product from "../Product.ts"
import * as Fragile from "../rules/kinds/Fragile.ts"
import * as Waivers from "../rules/kinds/Waiver.ts"
import * as Recorded from "../rules/Recorded.ts"
import type { Members } from "./Fields.ts"
import * as JsonEdit from "./JsonEdit.ts"
import * as JsonText from "./JsonText.ts"
import type { Evidence, Waiver } from "./Workspace.ts"

export const BLANK = '{\n  "manual": {}\n}\n'

const membersOf = (raw: unknown): Members => (Predicate.isObject(raw) ? raw : {})
const itemsOf = (raw: unknown): ReadonlyArray<unknown> => (Array.isArray(raw) ? raw : [])

const planned =
  (plan: (root: Members) => ReadonlyArray<JsonEdit.Edit>): JsonEdit.Edit =>
  (text) =>
    Result.flatMap(JsonText.toValue(text), (root) => JsonEdit.inTurn(text, plan(membersOf(root))))

const append =
  (path: JsonEdit.JsonPath, value: unknown): JsonEdit.Edit =>
  (text) =>
    JsonEdit.append(text, path, value)

/** Adds whatever the standard's schema requires and a hand-written file may lack. */
export const complete = (now: string): JsonEdit.Edit =>
  planned((root) => {
    const generated = membersOf(root.generated)
    const header = {
      specVersion: root.version === "0.3" ? "0.3" : "0.4",
      generatedAt: now,
      by: { name: Product.name, version: Product.version },
    }
    const isUsable = root.generated === undefined || generated === root.generated
    return [
      ...Object.entries(isUsable ? header : {}).flatMap(([name, value]) =>
        name in generated ? [] : JsonEdit.setTo(["generated", name], value),
      ),
      ...["manual", "agents", "health"].flatMap((name) => (name in root ? [] : JsonEdit.setTo([name], {}))),
    ]
  })

export interface Rule {
  readonly key: Key
  readonly reason: string
  readonly partners: ReadonlyArray<Key>
  readonly evidence: ReadonlyArray<Evidence>
}

const fragileEdits = (
  entries: ReadonlyArray<unknown>,
  { key, reason, evidence }: Rule,
): ReadonlyArray<JsonEdit.Edit> => {
  const section = ["manual", "fragileFiles"]
  const fresh = { path: key, reason, ...(evidence.length > 0 ? { evidence } : {}) }
  const index = entries.findIndex((raw) => Fragile.kind.read(raw, [], [])?.key === key)
  const [raw, at] = [entries[index], [...section, index]]
  const known = Fragile.kind.read(raw, [], [])
  if (known === undefined) return [append(section, fresh)]
  if (!Predicate.isObject(raw)) return [JsonEdit.setTo(at, fresh)]
  const added = evidence.filter(
    (record) => !known.evidence.some(({ claim, output }) => claim === record.claim && output === record.output),
  )
  const isLoneRecord = added.length > 0 && Predicate.isNotNullish(raw.evidence) && !Array.isArray(raw.evidence)
  return [
    ...(known.reason?.includes(reason)
      ? []
      : [JsonEdit.setTo([...at, "reason"], known.reason ? `${known.reason}; ${reason}` : reason)]),
    ...(isLoneRecord ? [JsonEdit.setTo([...at, "evidence"], [raw.evidence])] : []),
    ...added.map((record) => append([...at, "evidence"], record)),
  ]
}

/** Each partner gets a pair of its own: the partners need the file, not each other. */
export const record = (rule: Rule): JsonEdit.Edit =>
  planned((root) => {
    const manual = membersOf(root.manual)
    const groups = Recorded.read(manual).groups(rule.key)
    const section = ["manual", "coChangePatterns"]
    const pairs = rule.partners
      .filter((partner) => !groups.some(({ files }) => files.includes(partner)))
      .map((partner) =>
        Predicate.isObject(manual.coChangePatterns)
          ? append([...section, rule.key], partner)
          : append(section, { files: [rule.key, partner] }),
      )
    return [...fragileEdits(itemsOf(manual.fragileFiles), rule), ...pairs]
  })

/** Waiving the same partner again renews the waiver in place. */
export const waive = (waiver: Waiver): JsonEdit.Edit =>
  planned((root) => {
    const section = ["manual", "waivers"]
    const index = itemsOf(membersOf(root.manual).waivers).findIndex((raw) => {
      const known = Waivers.kind.read(raw, [], [])
      return known?.path === waiver.path && known.partner === waiver.partner
    })
    return index < 0
      ? [append(section, waiver)]
      : [
          JsonEdit.setTo([...section, index, "reason"], waiver.reason),
          JsonEdit.setTo([...section, index, "expires"], waiver.expires),
        ]
  })
