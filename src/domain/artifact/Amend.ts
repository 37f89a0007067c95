/** The edits that commands make to an artifact's text. */
import * as Predicate from "effect/Predicate"
import * as Result from "effect/Result"
import type { Members } from "../json/Fields.ts"
import * as JsonEdit from "../json/JsonEdit.ts"
import * as JsonText from "../json/JsonText.ts"
import * as JsonTree from "../json/JsonTree.ts"
import type { Style } from "../json/Layout.ts"
import type { Key } from "../Key.ts"
import * as Product from "../Product.ts"
import type { Grounds } from "../rules/Evidence.ts"
import * as Dismissal from "../rules/kinds/Dismissal.ts"
import * as Fragile from "../rules/kinds/Fragile.ts"
import * as Generated from "../rules/kinds/Generated.ts"
import * as Group from "../rules/kinds/Group.ts"
import * as Needs from "../rules/kinds/Needs.ts"
import * as Waiver from "../rules/kinds/Waiver.ts"
import * as Pattern from "../rules/Pattern.ts"
import * as Recorded from "../rules/Recorded.ts"
import { membersOf, type RuleKind } from "../rules/RuleKind.ts"

/** An edit to an artifact. `usual` is the formatter's style, used where the existing text shows none to copy. */
export type Amendment = (usual: Style) => JsonEdit.TextEdit

export const BLANK = '{\n  "manual": {}\n}\n'

/** Gives a new artifact the indentation that the repository's formatter wants. */
export const indentBlank: Amendment = (usual) => (text) =>
  Result.succeed(text === BLANK ? text.replace("  ", usual.unit) : text)

/** Adds whatever the standard's schema requires and a hand-written file may lack. */
export const complete =
  (now: string): JsonEdit.TextEdit =>
  (text) => {
    const root = new Map(JsonTree.membersOf(JsonTree.parseSection(text, "manual")))
    const generated = root.get("generated")
    const header = {
      specVersion: root.get("version")?.value === "0.3" ? "0.3" : "0.4",
      generatedAt: now,
      by: { name: Product.name, version: Product.version },
    }
    const isUsable = generated === undefined || generated.type === "object"
    return JsonEdit.inTurn(text, [
      ...Object.entries(isUsable ? header : {}).flatMap(([name, value]) =>
        JsonTree.nodeAt(generated, [name]) ? [] : JsonEdit.setTo(["generated", name], value),
      ),
      ...["manual", "agents", "health"].flatMap((name) => (root.has(name) ? [] : JsonEdit.setTo([name], {}))),
    ])
  }

/** Makes an amendment that first reads the artifact's `manual`, and then applies the amendments that `plan` returns. */
const fromManual =
  (plan: (manual: Members) => ReadonlyArray<Amendment>): Amendment =>
  (usual) =>
  (text) => {
    const node = JsonTree.find(text, ["manual"])
    return Result.flatMap(JsonText.toValue(node ? JsonTree.textOf(text, node) : "{}"), (manual) =>
      JsonEdit.inTurn(
        text,
        plan(membersOf(manual)).map((amendment) => amendment(usual)),
      ),
    )
  }

const set =
  (path: JsonTree.JsonPath, value: unknown): Amendment =>
  (usual) =>
    JsonEdit.setTo(path, value, usual)
const append =
  (path: JsonTree.JsonPath, value: unknown): Amendment =>
  (usual) =>
    JsonEdit.appendTo(path, value, usual)

interface Existing<R> {
  readonly known: R
  readonly raw: Members
  readonly at: JsonTree.JsonPath
}

/**
 * Adds the entry `fresh`, unless `isSame` accepts an existing one, which is then updated. An existing entry in a short
 * form, such as a bare string, is replaced.
 */
const upsert = <R>(
  kind: RuleKind<R>,
  fresh: object,
  isSame: (known: R) => boolean,
  update: (existing: Existing<R>) => ReadonlyArray<Amendment>,
): Amendment =>
  fromManual((manual) => {
    const listed = manual[kind.section]
    const raws: ReadonlyArray<unknown> = Array.isArray(listed) ? listed : []
    for (const [index, raw] of raws.entries()) {
      const known = kind.read(raw, [], [])
      const at = ["manual", kind.section, index]
      if (known !== undefined && isSame(known))
        return Predicate.isObject(raw) ? update({ known, raw, at }) : [set(at, fresh)]
    }
    return [append(["manual", kind.section], fresh)]
  })

const groundsToStore = ({ reason, evidence }: Grounds): object => ({
  reason,
  evidence: evidence.length > 0 ? evidence : undefined,
})

/** Adds a reason and evidence to an existing entry, and keeps those that it has. */
const addGrounds = ({ reason, evidence }: Grounds, { known, raw, at }: Existing<Grounds>): ReadonlyArray<Amendment> => {
  const added = evidence.filter(
    (record) => !known.evidence.some(({ claim, output }) => claim === record.claim && output === record.output),
  )
  const isLoneRecord = added.length > 0 && Predicate.isNotNullish(raw.evidence) && !Array.isArray(raw.evidence)
  const isNewReason = reason !== undefined && !known.reason?.includes(reason)
  return [
    ...(isNewReason ? [set([...at, "reason"], known.reason ? `${known.reason}; ${reason}` : reason)] : []),
    ...(isLoneRecord ? [set([...at, "evidence"], [raw.evidence])] : []),
    ...added.map((record) => append([...at, "evidence"], record)),
  ]
}

export const fragile = (key: Key, grounds: Grounds): Amendment =>
  upsert(
    Fragile.kind,
    { path: key, ...groundsToStore(grounds) },
    (known) => known.key === key,
    (old) => addGrounds(grounds, old),
  )

/** Pairs the file with each partner that no group joins it to yet. One group would also tie the partners together. */
export const pairs = (key: Key, partners: ReadonlyArray<Key>): Amendment =>
  fromManual((manual) => {
    const groups = Recorded.read(manual).groups(key)
    const section = ["manual", Group.kind.section]
    return partners
      .filter((partner) => !groups.some(({ files }) => files.includes(partner)))
      .map((partner) =>
        Predicate.isObject(manual[Group.kind.section])
          ? append([...section, key], partner)
          : append(section, { files: [key, partner] }),
      )
  })

/** Adds a one-way rule. A rule with other partners stays separate, so evidence for one partner cannot deny another. */
export const needs = (rule: Needs.Needs): Amendment => {
  const { path, partners, ifNew, ifAdded } = rule
  const fresh = { path, partners, ifNew: ifNew || undefined, ifAdded, ...groundsToStore(rule) }
  return upsert(
    Needs.kind,
    fresh,
    (known) => Needs.isSame(known, rule),
    (old) => addGrounds(rule, old),
  )
}

export const generated = (rule: Generated.Generated): Amendment =>
  upsert(
    Generated.kind,
    { path: rule.path, command: rule.command, ...groundsToStore(rule) },
    (known) => Pattern.isSame(known.path, rule.path),
    (old) => [
      ...(old.known.command === rule.command ? [] : [set([...old.at, "command"], rule.command)]),
      ...addGrounds(rule, old),
    ],
  )

/**
 * Adds a waiver, or renews the one for the same partner. A folder is stored as a glob, since the first release reads
 * only that.
 */
export const waiver = ({ path, partner, reason, expires }: Waiver.Waiver): Amendment =>
  upsert(
    Waiver.kind,
    { path: Pattern.canonical(path), partner: Pattern.canonical(partner), reason, expires },
    (known) => Pattern.isSame(known.path, path) && Pattern.isSame(known.partner, partner),
    ({ at }) => [set([...at, "reason"], reason), set([...at, "expires"], expires)],
  )

export const dismissal = (fresh: Dismissal.Dismissal): Amendment =>
  upsert(
    Dismissal.kind,
    fresh,
    (known) => Dismissal.separates(known, fresh.path, fresh.partner),
    ({ known, at }) => (known.reason === fresh.reason ? [] : [set([...at, "reason"], fresh.reason)]),
  )
