/** Help that fits the terminal, and usage errors that stay off standard output. */
import type * as CliError from "effect/cli/CliError"
import * as CliOutput from "effect/cli/CliOutput"
import type { HelpDoc } from "effect/cli/HelpDoc"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Option from "effect/Option"
import * as Text from "../../domain/Text.ts"
import { type Line, type Lines, Output, section } from "./Output.ts"

const table = (heading: string, rows: ReadonlyArray<readonly [name: string, description: string]>): Lines => {
  const width = Math.max(...rows.map(([name]) => name.length)) + 1
  const lines = rows.map(([name, text]): Line => ({ indent: 2, label: name.padEnd(width), text }))
  return section(heading, lines)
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

/** Matches the shape of all our flags. Any other word that starts with a dash can only be a value. */
const FLAG = /^(--[a-z][a-z-]*(=|$)|--$|-[hv]$)/

/** Joins a flag to a value that starts with a dash, as in `--reason "-1 regress"`, which the parser would split up. */
export const withDashedValuesJoined = (args: ReadonlyArray<string>): ReadonlyArray<string> => {
  const end = args.includes("--") ? args.indexOf("--") : args.length
  const isDashedValue = (at: number): boolean =>
    at < end && /^-./s.test(args[at] ?? "") && !FLAG.test(args[at] ?? "") && /^--[a-z-]+$/.test(args[at - 1] ?? "")
  return args.flatMap((arg, at) => (isDashedValue(at) ? [] : isDashedValue(at + 1) ? `${arg}=${args[at + 1]}` : arg))
}

/**
 * Words the causes of a usage error. The parser often reports one mistake several times, as when it reads a flag's
 * value as more flags, so only the first of those is kept.
 */
const causesOf = (errors: ReadonlyArray<CliError.CliError>): ReadonlyArray<string> => {
  const bare = errors.find((error) => error._tag === "InvalidValue" && error.kind === "flag" && error.value === "")
  if (bare?._tag === "InvalidValue")
    return [`--${bare.option} needs a value. Write one that looks like a flag as --${bare.option}=--value.`]
  const firstUnknown = errors.find(({ _tag }) => _tag === "UnrecognizedOption")
  return errors
    .filter((error) => error._tag !== "UnrecognizedOption" || error === firstUnknown)
    .map(({ message }) => Text.visible(Text.squeeze(message)))
}

export const layer: Layer.Layer<never, never, Output> = Layer.unwrap(
  Effect.map(Output, ({ result, aside }) =>
    CliOutput.layerPresenter({
      present: (event) => {
        if (event._tag === "Version") return result([event.version])
        if (event._tag === "Help") return result(page(event.helpDoc))
        return aside([
          ...causesOf(event.errors).map((text): Line => ({ label: "wjson:", tone: "bad", text })),
          `See ${event.commandPath.join(" ")} --help.`,
        ])
      },
    }),
  ),
)
