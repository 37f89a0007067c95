/** Turns Codex's list of hooks into checks: whether it lists each of ours, and whether the user has approved it. */
import * as Path from "node:path"
import * as Schema from "effect/Schema"
import { type Check, fail, ok } from "../../domain/install/Check.ts"
import * as MultiMap from "../../domain/MultiMap.ts"
import * as Text from "../../domain/Text.ts"
import { optionalText } from "../WireFormat.ts"
import type * as Project from "./Project.ts"

export const ListedHook = Schema.Struct({
  key: Schema.String,
  source: Schema.String,
  enabled: Schema.Boolean,
  trustStatus: Schema.String,
  pluginId: optionalText,
})
export type ListedHook = typeof ListedHook.Type

/** One of our hooks, with Codex's entry for it, or undefined if Codex does not list it. */
interface Ours {
  readonly event: string
  readonly listed: ListedHook | undefined
}

const stateOf = ({ listed }: Ours): string => {
  if (listed === undefined) return "unlisted"
  if (!listed.enabled) return "switched off"
  return listed.trustStatus === "managed" ? "trusted" : Text.excerpt(listed.trustStatus, 20)
}

/** One check for all the hooks in the same state, since one step in Codex puts them all right. */
const aboutHooks = (ours: ReadonlyArray<Ours>, owner: string, repair: string): ReadonlyArray<Check> =>
  [...MultiMap.groupBy(ours, stateOf)].map(([state, hooks]) => {
    const events = hooks.map(({ event }) => Text.excerpt(event, 40)).join(", ")
    const isOne = hooks.length === 1
    const named = `the ${owner} ${isOne ? "hook" : "hooks"} for ${events}`
    const them = isOne ? "it" : "them"
    const detail = `${named} ${isOne ? "is" : "are"} ${state}`
    if (state === "trusted") return ok("trust", `${detail}.`)
    if (state === "unlisted") return fail("trust", `Codex does not list ${named}.`, `Run ${repair}.`)
    if (state === "switched off") return fail("trust", `${detail}.`, `Start codex here and enable ${them} in /hooks.`)
    const remedy = `Start codex here and approve ${them} in /hooks.`
    return fail("trust", `${detail}, so Codex skips ${them} without a word.`, remedy)
  })

export const aboutPluginHooks = (hooks: ReadonlyArray<ListedHook>): ReadonlyArray<Check> =>
  aboutHooks(
    hooks.map((listed) => ({ event: listed.key.split(":").at(-3) ?? "", listed })),
    "plugin's",
    "wjson setup",
  )

/** Looks up each hook of ours in Codex's list. Codex's key for a hook ends in its file, its event and its position. */
export const aboutDeclared = (
  declared: ReadonlyArray<Project.DeclaredHooks>,
  source: string,
  listed: ReadonlyArray<ListedHook>,
): ReadonlyArray<Check> => {
  const hooks = declared.flatMap(({ file, ours }) =>
    ours.map(({ event, group, path }): Ours => {
      const key = [Path.basename(file), event.replace(/\B[A-Z]/g, "_$&").toLowerCase(), group, path.at(-1)].join(":")
      return { event, listed: listed.find((each) => each.source === source && each.key.endsWith(key)) }
    }),
  )
  return aboutHooks(hooks, "wjson", source === "user" ? "wjson setup" : "wjson install --with-hook")
}
