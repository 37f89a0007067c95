/** Asks Codex itself what it would run here. */
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import * as Values from "../../domain/config/Values.ts"
import { type Check, fail, ok, unknown } from "../../domain/install/Check.ts"
import * as Runtime from "../../domain/install/Runtime.ts"
import * as Product from "../../domain/Product.ts"
import * as Text from "../../domain/Text.ts"
import type { HostChecks, Installed } from "../../services/install/HostRegistry.ts"
import { Prober } from "../../services/install/Prober.ts"
import * as Log from "../../services/system/Log.ts"
import { optionalText } from "../WireFormat.ts"
import { aboutDeclared, aboutPluginHooks, ListedHook } from "./Approvals.ts"
import * as Entries from "./Entries.ts"
import * as Folders from "./Folders.ts"
import * as Project from "./Project.ts"
import { SETUP_PLUGIN } from "./Wiring.ts"

const HookList = Schema.Struct({
  data: Schema.NonEmptyArray(
    Schema.Struct({ hooks: Schema.Array(ListedHook), errors: Schema.optionalKey(Schema.Array(Schema.Unknown)) }),
  ),
})
const Server = Schema.Struct({ enabled: Schema.optionalKey(Schema.Boolean), cwd: optionalText })
const Effective = Schema.Struct({
  config: Schema.Struct({
    mcp_servers: Schema.optionalKey(Schema.Record(Schema.String, Server)),
    features: Schema.optionalKey(Schema.NullOr(Schema.Record(Schema.String, Schema.Unknown))),
  }),
  layers: Schema.Array(Schema.Struct({ name: Schema.Struct({ type: Schema.String }), disabledReason: optionalText })),
})
type Effective = typeof Effective.Type

const connect = Effect.fn("Codex.connect")(function* (cwd: string) {
  const prober = yield* Prober
  const { request, send } = yield* prober.open({ program: "codex", args: ["app-server"], cwd, env: {} })
  yield* request("initialize", { clientInfo: { name: "wjson-doctor", version: Product.version } }, Schema.Unknown)
  yield* send({ method: "initialized" })
  const [{ hooks, errors = [] }] = (yield* request("hooks/list", { cwds: [cwd] }, HookList)).data
  return { hooks, errors, effective: request("config/read", { cwd, includeLayers: true }, Effective) }
})

/** Fails if any of these features is switched off in Codex's config. */
const aboutSwitches = ({ config }: Effective, names: ReadonlyArray<string>): ReadonlyArray<Check> =>
  names
    .filter((name) => config.features?.[name] === false)
    .slice(0, 1)
    .map((name) => fail("trust", `a Codex config sets features.${name} = false, so no hook runs.`, "Remove that line."))

const HOOK_SWITCHES = ["hooks", "codex_hooks"]

/**
 * Fails if the project's server inherits a key that keeps it from starting. Codex merges a block of the same name from
 * the user's own config into the project's.
 */
const aboutInheritedKeys = (own: Values.Table, { config }: Effective): ReadonlyArray<Check> => {
  const { enabled, cwd } = config.mcp_servers?.[Runtime.SERVER_NAME] ?? {}
  const inherited = Object.entries({ enabled: enabled === false, cwd: typeof cwd === "string" })
    .filter(([key, isSet]) => isSet && Values.get(own, [...Entries.SERVER_PATH, key]) === undefined)
    .map(([key]) => key)
  if (inherited.length === 0) return []
  const detail = `it inherits ${inherited.join(" and ")} from another Codex config, so Codex does not start it here.`
  return [fail("server", detail, `Remove [${Values.printKey(Entries.SERVER_PATH)}] from your user-level config.`)]
}

const aboutProject = Effect.fn("Codex.aboutProject")(function* (
  checkout: string,
  listed: ReadonlyArray<ListedHook>,
  effective: Effective,
) {
  if (!effective.layers.some(({ name, disabledReason }) => name.type === "project" && !disabledReason)) {
    const remedy = "Start codex here, trust the project, and approve any hooks in /hooks."
    return [fail("trust", "Codex loads none of this project's config: the project is not trusted.", remedy)]
  }
  const { hooksFrom, config } = yield* Project.read(checkout)
  const hooks = aboutDeclared(yield* Project.hooksIn(Folders.projectFolder(hooksFrom)), "project", listed)
  const switches = aboutSwitches(effective, hooks.length > 0 ? HOOK_SWITCHES : [])
  return [
    ok("trust", "the project is trusted."),
    ...(switches.length > 0 ? switches : hooks),
    ...aboutInheritedKeys(config, effective),
  ]
})

const aboutUser = Effect.fn("Codex.aboutUser")(function* (
  { site, pluginFolder }: Installed,
  listed: ReadonlyArray<ListedHook>,
  effective: Effective,
) {
  const switches = aboutSwitches(effective, pluginFolder === undefined ? HOOK_SWITCHES : [...HOOK_SWITCHES, "plugins"])
  if (switches.length > 0) return switches
  if (pluginFolder === undefined) return aboutDeclared(yield* Project.hooksIn(Folders.userFolder(site)), "user", listed)
  const hooks = aboutPluginHooks(listed.filter(({ pluginId }) => pluginId === SETUP_PLUGIN))
  const remedy = "Enable it in Codex, or run wjson setup --remove and wjson setup."
  return hooks.length > 0 ? hooks : [fail("trust", `Codex lists no hook of the plugin ${SETUP_PLUGIN}.`, remedy)]
})

export const ask = (installed: Installed): HostChecks =>
  Effect.gen(function* () {
    const { hooks, errors, effective } = yield* connect(installed.cwd)
    if (errors.length > 0)
      return [
        fail(
          "trust",
          `Codex cannot load its config: ${Text.excerpt(JSON.stringify(errors[0]), 400)}`,
          "Fix that file.",
        ),
      ]
    return installed.site.scope === "project"
      ? yield* aboutProject(installed.site.root, hooks, yield* effective)
      : yield* aboutUser(installed, hooks, yield* effective)
  }).pipe(
    Effect.scoped,
    Effect.catchTag("ProbeFailed", ({ message }) =>
      Effect.succeed([
        unknown(
          "trust",
          `trust is unknown, because ${message}.`,
          "Run this again where codex works, or look in its /hooks.",
        ),
      ]),
    ),
  )

export const askAboutPackage = (cwd: string): HostChecks =>
  connect(cwd).pipe(
    Effect.map(({ hooks }) =>
      aboutPluginHooks(
        hooks.filter(({ pluginId }) => pluginId !== SETUP_PLUGIN && pluginId?.startsWith(`${Runtime.PLUGIN_NAME}@`)),
      ),
    ),
    Effect.scoped,
    Effect.catchTag("ProbeFailed", Log.noting("asking Codex for plugins", [])),
  )
