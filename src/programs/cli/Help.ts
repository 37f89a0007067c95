/** Help that fits the terminal, and usage errors that stay off standard output. */
import * as CliOutput from "effect/cli/CliOutput"
import type { HelpDoc } from "effect/cli/HelpDoc"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Option from "effect/Option"
import * as Text from "../../domain/Text.ts"
import { type Line, type Lines, Output } from "./Output.ts"

const table = (heading: string, rows: ReadonlyArray<readonly [name: string, description: string]>): Lines => {
  const width = Math.max(...rows.map(([name]) => name.length)) + 1
  const lines = rows.map(([name, text]): Line => ({ indent: 2, label: name.padEnd(width), text }))
  return rows.length === 0 ? [] : ["", { text: heading, tone: "strong" }, ...lines]
}

const page = ({ description, usage, args = [], flags, globalFlags = [], subcommands = [] }: HelpDoc): Lines => [
  description,
  "",
  { label: "Usage:", tone: "strong", text: usage },
  ...table(
    "Commands",
    subcommands.flatMap(({ commands }) => commands.map(({ name, description }) => [name, description] as const)),
  ),
  ...table(
    "Arguments",
    args.map(({ name, description }) => [name, Option.getOrElse(description, () => "")]),
  ),
  ...table(
    "Options",
    [...flags, ...globalFlags].map(({ name, type, description }) => [
      `--${name}${type === "boolean" ? "" : ` <${type}>`}`,
      Option.getOrElse(description, () => ""),
    ]),
  ),
]

export const layer: Layer.Layer<never, never, Output> = Layer.unwrap(
  Effect.map(Output, ({ result, aside }) =>
    CliOutput.layerPresenter({
      present: (event) => {
        if (event._tag === "Version") return result([event.version])
        if (event._tag === "Help") return result(page(event.helpDoc))
        return aside([
          ...event.errors.map(
            ({ message }): Line => ({ label: "wjson:", tone: "bad", text: Text.visible(message.replace(/\s+/g, " ")) }),
          ),
          `See ${event.commandPath.join(" ")} --help.`,
        ])
      },
    }),
  ),
)
