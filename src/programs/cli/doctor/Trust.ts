/** Asks Codex itself what it would run here. */
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import type * as Scope from "effect/Scope"
import * as Entries from "../../../domain/install/Entries.ts"
import * as Runtime from "../../../domain/install/Runtime.ts"
import * as Product from "../../../domain/Product.ts"
import * as Text from "../../../domain/Text.ts"
import * as Values from "../../../domain/toml/Values.ts"
import { type ProbeFailed, Prober } from "../../../services/install/Prober.ts"
import { type Check, fail, ok } from "./Checks.ts"
import type { Site } from "./Local.ts"

const optionalText = Schema.optionalKey(Schema.NullOr(Schema.String))
const Hook = Schema.Struct({
  key: Schema.String,
  source: Schema.String,
  enabled: Schema.Boolean,
  trustStatus: Schema.String,
  pluginId: optionalText,
})
const HookList = Schema.Struct({
  data: Schema.NonEmptyArray(
    Schema.Struct({ hooks: Schema.Array(Hook), errors: Schema.optionalKey(Schema.Array(Schema.Unknown)) }),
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

const REVIEW = "Start codex here and approve it in /hooks."

const aboutHook = (name: string, { enabled, trustStatus }: typeof Hook.Type): Check => {
  if (!enabled) return fail("trust", `the ${name} hook is switched off.`, "Start codex here and enable it in /hooks.")
  return trustStatus === "trusted" || trustStatus === "managed"
    ? ok("trust", `the ${name} hook is trusted.`)
    : fail("trust", `the ${name} hook is ${Text.excerpt(trustStatus, 20)}, so Codex skips it without a word.`, REVIEW)
}

const aboutPluginHook = (hook: typeof Hook.Type): Check =>
  aboutHook(`plugin's ${Text.excerpt(hook.key.split(":").at(-3) ?? "", 40)}`, hook)

const aboutProjectHooks = (
  { hookConfig }: Site,
  hooks: ReadonlyArray<typeof Hook.Type>,
  { config }: Effective,
): ReadonlyArray<Check> => {
  const ours = Entries.handlersIn(hookConfig)
  const switchedOff = ["hooks", "codex_hooks"].find((name) => config.features?.[name] === false)
  if (ours.length > 0 && switchedOff !== undefined)
    return [fail("trust", `a Codex config sets features.${switchedOff} = false, so no hook runs.`, "Remove that line.")]
  return ours.map(({ event, group, index }) => {
    const key = `config.toml:${event.replace(/\B[A-Z]/g, "_$&").toLowerCase()}:${group}:${index}`
    const listed = hooks.find((hook) => hook.source === "project" && hook.key.endsWith(key))
    return listed
      ? aboutHook(event, listed)
      : fail("trust", `Codex does not list the ${event} hook.`, "Run wjson install --with-hook.")
  })
}

/** Codex merges a block of the same name from the user's own config into ours. */
const aboutInheritedKeys = (site: Site, { config }: Effective): ReadonlyArray<Check> => {
  const { enabled, cwd } = config.mcp_servers?.[Runtime.SERVER_NAME] ?? {}
  const inherited = Object.entries({ enabled: enabled === false, cwd: typeof cwd === "string" })
    .filter(([key, isSet]) => isSet && Values.get(site.config, [...Entries.SERVER_PATH, key]) === undefined)
    .map(([key]) => key)
  if (inherited.length === 0) return []
  const detail = `it inherits ${inherited.join(" and ")} from another Codex config, so Codex does not start it here.`
  return [fail("server", detail, `Remove [${Values.printKey(Entries.SERVER_PATH)}] from your user-level config.`)]
}

export interface Trust {
  readonly checks: ReadonlyArray<Check>
  /** What the plugin stands in for, where the project does not have its own. */
  readonly pluginProvides?: "everything" | "hooks" | undefined
}

const unknown = ({ message }: ProbeFailed): Effect.Effect<Trust> =>
  Effect.succeed({
    checks: [
      {
        name: "trust",
        status: "unknown",
        detail: `trust is unknown, because ${message}.`,
        remedy: "Run this again where codex works, or look in its /hooks.",
      },
    ],
  })

export const ask = Effect.fn("doctor.trust")(
  function* (site: Site): Effect.fn.Return<Trust, ProbeFailed, Prober | Scope.Scope> {
    const { checkout, config, hookConfig } = site
    const { request, send } = yield* (yield* Prober).open({
      program: "codex",
      args: ["app-server"],
      cwd: checkout,
      env: {},
    })
    yield* request("initialize", { clientInfo: { name: "wjson-doctor", version: Product.version } }, Schema.Unknown)
    yield* send({ method: "initialized" })
    const [{ hooks, errors = [] }] = (yield* request("hooks/list", { cwds: [checkout] }, HookList)).data
    if (errors.length > 0)
      return {
        checks: [
          fail(
            "trust",
            `Codex cannot load its config: ${Text.excerpt(JSON.stringify(errors[0]), 400)}`,
            "Fix that file.",
          ),
        ],
      }

    const hasOwnHooks = Entries.hookModeIn(hookConfig) !== undefined
    const fromPlugin = hooks
      .filter(({ pluginId }) => !hasOwnHooks && pluginId?.startsWith(`${Runtime.PLUGIN_NAME}@`))
      .map(aboutPluginHook)
    const hasPlugin = fromPlugin.length > 0
    if (!hasOwnHooks && !Entries.hasOurServer(config))
      return { checks: fromPlugin, pluginProvides: hasPlugin ? "everything" : undefined }

    const effective = yield* request("config/read", { cwd: checkout, includeLayers: true }, Effective)
    const project = effective.layers.some(({ name, disabledReason }) => name.type === "project" && !disabledReason)
      ? [
          ok("trust", "the project is trusted."),
          ...aboutProjectHooks(site, hooks, effective),
          ...aboutInheritedKeys(site, effective),
        ]
      : [
          fail(
            "trust",
            "Codex loads none of this project's config: the project is not trusted.",
            "Start codex here, trust the project, and approve any hooks in /hooks.",
          ),
        ]
    return { checks: [...project, ...fromPlugin], pluginProvides: hasPlugin ? "hooks" : undefined }
  },
  Effect.scoped,
  Effect.catchTag("ProbeFailed", unknown),
)
