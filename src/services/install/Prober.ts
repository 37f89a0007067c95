/** Starts programs for `setup` and `doctor`, and talks to them: a hook command, an MCP server, or a host's own program. */
import { createInterface } from "node:readline"
import * as Context from "effect/Context"
import * as Data from "effect/Data"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Option from "effect/Option"
import * as Predicate from "effect/Predicate"
import * as Schema from "effect/Schema"
import type * as Scope from "effect/Scope"
import * as Text from "../../domain/Text.ts"
import { Settings } from "../system/Settings.ts"
import * as Subprocess from "../system/Subprocess.ts"

const PATIENCE_MILLIS = 30_000
const NO_ANSWER = `no answer in ${PATIENCE_MILLIS / 1000} s`
const MOST_OUTPUT = 4 * 1024 * 1024

export class ProbeFailed extends Data.TaggedError("ProbeFailed")<{
  readonly program: string
  readonly isMissing: boolean
  readonly detail: string
}> {
  override get message(): string {
    return `${this.program} ${this.isMissing ? "is not on PATH" : `failed: ${Text.excerpt(this.detail.trim().replace(/\.$/, ""), 300)}`}`
  }
}

const failureOf = (program: string, cause: unknown): ProbeFailed =>
  new ProbeFailed({
    program,
    isMissing: Predicate.hasProperty(cause, "code") && cause.code === "ENOENT",
    detail: String(cause),
  })

export interface ProgramOutput {
  readonly code: number | null
  readonly stdout: string
  readonly stderr: string
}

/** A process that answers lines with lines. */
export interface Dialogue {
  readonly send: (message: object) => Effect.Effect<void>
  /** The next line of output that has this shape. */
  readonly expect: <A>(schema: Schema.Codec<A>) => Effect.Effect<A, ProbeFailed>
  /** Sends one last message with a Content-Length header, and reads the answer that is framed the same way. */
  readonly framed: <A>(message: object, answer: Schema.Codec<A>) => Effect.Effect<A, ProbeFailed>
  /** One JSON-RPC call. */
  readonly request: <A>(method: string, params: object, result: Schema.Codec<A>) => Effect.Effect<A, ProbeFailed>
}

const make = Effect.gen(function* () {
  const settings = yield* Settings

  const open = Effect.fn("Prober.open")(function* ({ program, args, cwd, env }: Subprocess.Launch) {
    const failure = (cause: unknown): ProbeFailed => failureOf(program, cause)
    const child = yield* Subprocess.start({ program, args, cwd, env: { ...settings.env, ...env } }, failure)
    const reader = createInterface({ input: child.stdout })
    const lines = reader[Symbol.asyncIterator]()
    let said = ""
    child.stderr.on("data", (chunk: Buffer) => {
      said = (said + chunk.toString()).slice(-2_000)
    })
    const ended = new Promise<unknown>((resolve) => {
      child.on("error", resolve).on("close", (code) => resolve(said || `it exited with ${code} and no answer`))
    })

    const expect: Dialogue["expect"] = (schema) =>
      Effect.gen(function* () {
        while (true) {
          const line = yield* Effect.promise(() => lines.next())
          if (line.done) return yield* failure(yield* Effect.promise(() => ended))
          const answer = Schema.decodeUnknownOption(Schema.fromJsonString(schema))(line.value)
          if (Option.isSome(answer)) return answer.value
          said = line.value
        }
      }).pipe(
        Effect.timeoutOrElse({
          duration: PATIENCE_MILLIS,
          orElse: () => Effect.fail(failure(NO_ANSWER)),
        }),
      )

    const send: Dialogue["send"] = (message) =>
      Effect.sync(() => void child.stdin.write(`${JSON.stringify(message)}\n`))

    let requests = 0
    const request: Dialogue["request"] = Effect.fnUntraced(function* (method, params, result) {
      const id = ++requests
      yield* send({ jsonrpc: "2.0", id, method, params })
      const optional = Schema.optionalKey(Schema.Unknown)
      const reply = yield* expect(Schema.Struct({ id: Schema.Literal(id), result: optional, error: optional }))
      return yield* Effect.mapError(Schema.decodeUnknownEffect(result)(reply.result), () =>
        failure(`${method} answered ${JSON.stringify(reply.error ?? reply.result)}`),
      )
    })

    const framed: Dialogue["framed"] = (message, answer) =>
      Effect.suspend(() => {
        const body = JSON.stringify(message)
        // The answer ends with no line break, so closing our side is what hands its last line to `expect`.
        child.stdout.on("data", (chunk: Buffer) => {
          if (chunk.toString().endsWith("}")) child.stdin.end()
        })
        child.stdin.write(`Content-Length: ${Buffer.byteLength(body)}\r\n\r\n${body}`)
        return expect(answer)
      })

    return { send, expect, framed, request }
  })

  const run = Effect.fn("Prober.run")(function* (launch: Subprocess.Launch, input = "") {
    const chunks: Array<Buffer> = []
    const ending = yield* Subprocess.run({
      ...launch,
      env: { ...settings.env, ...launch.env },
      input,
      onOutput: (chunk) => chunks.push(chunk),
      millis: PATIENCE_MILLIS,
      bytes: MOST_OUTPUT,
    })
    if (ending._tag === "Exited") return { ...ending, stdout: Buffer.concat(chunks).toString() }
    return yield* failureOf(launch.program, ending._tag === "NotStarted" ? ending.cause : NO_ANSWER)
  })

  return Prober.of({
    open,
    run,
    isOnPath: (program) => Effect.sync(() => Subprocess.isOnPath(program, settings.env)),
  })
})

export class Prober extends Context.Service<
  Prober,
  {
    /** `env` adds to our own environment. */
    readonly open: (launch: Subprocess.Launch) => Effect.Effect<Dialogue, ProbeFailed, Scope.Scope>
    /** Runs a program to its end. Any exit code is an answer. */
    readonly run: (launch: Subprocess.Launch, input?: string) => Effect.Effect<ProgramOutput, ProbeFailed>
    readonly isOnPath: (program: string) => Effect.Effect<boolean>
  }
>()("workspacejson-codex/services/Prober") {
  static readonly layerNoDeps: Layer.Layer<Prober, never, Settings> = Layer.effect(Prober, make)
}
