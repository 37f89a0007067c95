/** Asks Codex itself what it would run here. */
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import type * as Scope from "effect/Scope"
import * as Entries from "../../../domain/install/Entries.ts"
import * as Runtime from "../../../domain/install/Runtime.ts"
import * as Product from "../../../domain/Product.ts"
import * as Text from "../../../domain/Text.ts"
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
const EffectiveConfig = Schema.Struct({
  config: Schema.Struct({ mcp_servers: Schema.optionalKey(Schema.Record(Schema.String, Schema.Unknown)) }),
})

const REVIEW = "Start codex here and approve it in /hooks."

const aboutHook = (name: string, { enabled, trustStatus }: typeof Hook.Type): Check => {
  if (!enabled) return fail("trust", `the ${name} hook is switched off.`, "Start codex here and enable it in /hooks.")
  return trustStatus === "trusted" || trustStatus === "managed"
    ? ok("trust", `the ${name} hook is trusted.`)
    : fail("trust", `the ${name} hook is ${Text.excerpt(trustStatus, 20)}, so Codex skips it without a word.`, REVIEW)
}

export interface Trust {
  readonly checks: ReadonlyArray<Check>
  readonly usesPluginAlone?: boolean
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
  function* ({ checkout, config, mainConfig }: Site): Effect.fn.Return<Trust, ProbeFailed, Prober | Scope.Scope> {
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

    const fromPlugin = hooks.filter(({ pluginId }) => pluginId?.startsWith(`${Runtime.PLUGIN_NAME}@`))
    const ours = Entries.handlersIn(mainConfig)
    if (ours.length === 0 && !Entries.hasOurServer(config)) {
      const checks = fromPlugin.map((hook) =>
        aboutHook(`plugin's ${Text.excerpt(hook.key.split(":").at(-3) ?? "", 40)}`, hook),
      )
      return { checks, usesPluginAlone: checks.length > 0 }
    }

    // An untrusted project looks like one with nothing installed: none of its config is loaded.
    const isTrusted =
      ours.length > 0
        ? hooks.some(({ source }) => source === "project")
        : (yield* request("config/read", { cwd: checkout }, EffectiveConfig)).config.mcp_servers?.[
            Runtime.SERVER_NAME
          ] !== undefined
    if (!isTrusted) {
      return {
        checks: [
          fail(
            "trust",
            "Codex loads none of this project's config: the project is not trusted.",
            "Start codex here, trust the project, and approve any hooks in /hooks.",
          ),
        ],
      }
    }
    const checks = [
      ok("trust", "the project is trusted."),
      ...ours.map(({ event, group, index }) => {
        const key = `config.toml:${event.replace(/\B[A-Z]/g, "_$&").toLowerCase()}:${group}:${index}`
        const listed = hooks.find((hook) => hook.source === "project" && hook.key.endsWith(key))
        return listed
          ? aboutHook(event, listed)
          : fail("trust", `Codex does not list the ${event} hook.`, "Run wjson install --with-hook.")
      }),
    ]
    return { checks }
  },
  Effect.scoped,
  Effect.catchTag("ProbeFailed", unknown),
)
