/** Results go to standard output; progress, notes and errors to standard error. */
import { styleText } from "node:util"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"

export type Tone = "bad" | "caution" | "good" | "quiet" | "strong"

export interface Line {
  readonly text: string
  /** Printed before the text. If there is a label, the tone colours it and not the text. */
  readonly label?: string
  readonly tone?: Tone
  readonly indent?: number
  /** A command to copy, or data: never wrapped. */
  readonly verbatim?: boolean
}

export type Lines = ReadonlyArray<Line | string>

const STYLES = { bad: "red", caution: "yellow", good: "green", quiet: "dim", strong: "bold" } as const
const WIDEST = 110

const wrap = (text: string, room: number): ReadonlyArray<string> =>
  text.match(new RegExp(`\\S.{0,${Math.max(room, 20) - 1}}(?=\\s|$)|\\S+`, "g")) ?? [""]

/** Wraps text whose first line has a different width from the others. */
const wrapHanging = (text: string, firstRoom: number, room: number): ReadonlyArray<string> => {
  const [first = ""] = wrap(text, firstRoom)
  const rest = text.trimStart().slice(first.length).trim()
  return rest === "" ? [first] : [first, ...wrap(rest, room)]
}

const render = (stream: NodeJS.WriteStream, line: Line | string): string => {
  const { text, label, tone, indent = 0, verbatim }: Line = typeof line === "string" ? { text: line } : line
  const paint = (words: string): string =>
    tone !== undefined && stream.isTTY && stream.hasColors()
      ? styleText(STYLES[tone], words, { validateStream: false })
      : words
  const margin = indent + (label === undefined ? 0 : label.length + 1)
  const width = Math.min(stream.columns || WIDEST, WIDEST)
  const hang = margin > width / 3 ? indent + 2 : margin
  const rows = stream.isTTY && !verbatim ? wrapHanging(text, width - margin, width - hang) : [text]
  const body = rows.join(`\n${" ".repeat(hang)}`)
  return `${" ".repeat(indent)}${label === undefined ? paint(body) : `${paint(label)} ${body}`}\n`
}

const writer =
  (stream: NodeJS.WriteStream) =>
  (lines: Lines): Effect.Effect<void> =>
    Effect.sync(() => {
      if (process.stderr.isTTY) process.stderr.write("\r\x1b[K")
      stream.write(lines.map((line) => render(stream, line)).join(""))
    })

export class Output extends Context.Service<
  Output,
  {
    readonly result: (lines: Lines) => Effect.Effect<void>
    readonly aside: (lines: Lines) => Effect.Effect<void>
    /**
     * Shows a line that the next output replaces, only on a terminal. It is not an Effect, since stream callbacks call
     * it.
     */
    readonly progress: (text: string) => void
  }
>()("workspacejson-codex/programs/Output") {
  static readonly layer: Layer.Layer<Output> = Layer.sync(Output, () => {
    // A reader such as head may close the pipe early; the exit code still carries the verdict.
    for (const stream of [process.stdout, process.stderr]) {
      stream.on("error", ({ code }: NodeJS.ErrnoException) => {
        if (code !== "EPIPE") process.exitCode ||= 1
      })
    }
    return {
      result: writer(process.stdout),
      aside: writer(process.stderr),
      progress: (text) => {
        if (process.stderr.isTTY) process.stderr.write(`\r\x1b[K${text.slice(0, (process.stderr.columns || 80) - 1)}`)
      },
    }
  })
}

export const print = (lines: Lines): Effect.Effect<void, never, Output> => Output.use(({ result }) => result(lines))
export const printAside = (lines: Lines): Effect.Effect<void, never, Output> => Output.use(({ aside }) => aside(lines))

/** Prints each sentence on standard error, after "Note:". */
export const printNotes = (notes: ReadonlyArray<string>): Effect.Effect<void, never, Output> =>
  printAside(notes.map((text) => ({ label: "Note:", tone: "caution", text })))

export const data = (text: string): Line => ({ text, verbatim: true })

/** A blank line, a heading and its lines; nothing if there are no lines. */
export const section = (heading: string, lines: Lines): Lines =>
  lines.length === 0 ? [] : ["", { text: heading, tone: "strong" }, ...lines]
