/** Standard input, with a size limit and a deadline: a caller may leave it open. */

import * as Fs from "node:fs"
import * as Effect from "effect/Effect"
import * as Result from "effect/Result"
import { EventUnusable } from "../../domain/hook/HookEvent.ts"
import * as Limits from "../../domain/Limits.ts"
import { withoutBom } from "../../domain/Text.ts"
import { inWords, NOT_UTF8 } from "../../services/system/DiskError.ts"

/**
 * Opens the pipe on standard input a second time, in a mode in which a read never waits. That works only on Linux, and
 * not for a socket. Elsewhere this throws, and the input is read as a stream.
 */
const reopenPipe = (): number => Fs.openSync("/proc/self/fd/0", Fs.constants.O_RDONLY | Fs.constants.O_NONBLOCK)

/** What has arrived already, which is usually the whole event. Reading it directly saves loading Node's streams. */
const alreadyArrived = (): Array<Buffer> =>
  Result.try(() => {
    const input = Fs.fstatSync(0)
    if (!input.isFIFO() && !input.isFile()) return []
    const buffer = Buffer.allocUnsafe(65_536)
    return [buffer.subarray(0, Fs.readSync(input.isFIFO() ? reopenPipe() : 0, buffer))]
  }).pipe(Result.getOrElse(() => []))

/** Reads until the input ends, and gives it to `atEnd`. It stops sooner if `early` finds a whole value in the chunks. */
const read = <A>(
  millis: number,
  atEnd: (bytes: Buffer) => Effect.Effect<A, EventUnusable>,
  early?: (chunks: ReadonlyArray<Buffer>) => Effect.Effect<A> | undefined,
): Effect.Effect<A, EventUnusable> =>
  Effect.callback<A, EventUnusable>((resume) => {
    const chunks = alreadyArrived()
    const ready = early?.(chunks)
    if (ready !== undefined) return resume(ready)
    let size = chunks[0]?.length ?? 0
    process.stdin.on("data", (chunk: Buffer) => {
      size += chunk.length
      if (size > Limits.eventBytes) {
        return resume(
          Effect.fail(new EventUnusable({ detail: `is past the limit of ${Limits.inMebibytes(Limits.eventBytes)}` })),
        )
      }
      chunks.push(chunk)
      const done = early?.(chunks)
      if (done !== undefined) resume(done)
    })
    process.stdin.on("end", () => resume(atEnd(Buffer.concat(chunks))))
    process.stdin.on("error", () => resume(Effect.fail(new EventUnusable({ detail: "cannot be read" }))))
  }).pipe(
    Effect.timeoutOrElse({
      duration: millis,
      orElse: () => Effect.fail(new EventUnusable({ detail: `did not arrive whole within ${millis / 1000} s` })),
    }),
  )

export interface Received {
  readonly json: unknown
  readonly size: number
}

const parse = (bytes: Buffer): Result.Result<Received, EventUnusable> =>
  Result.try({
    try: () => ({ json: JSON.parse(withoutBom(bytes.toString())), size: bytes.length }),
    catch: () => new EventUnusable({ detail: "is not JSON" }),
  })

/**
 * How often an unfinished event may be parsed to see whether it is whole. A large one arrives in many chunks, and
 * trying after each that ends in a brace could take quadratic time.
 */
const MOST_ATTEMPTS = 8

const endsInBrace = (chunk: Buffer | undefined): boolean =>
  /\}\s*$/.test(chunk?.toString("latin1", Math.max(0, chunk.length - 3)) ?? "")

/** The event, as soon as it is whole JSON, even if the caller leaves the input open. */
export const event: Effect.Effect<Received, EventUnusable> = read(
  Limits.eventMillis,
  (bytes) => Effect.fromResult(parse(bytes)),
  (chunks) => {
    const isWorthTrying = endsInBrace(chunks.at(-1)) && chunks.filter(endsInBrace).length <= MOST_ATTEMPTS
    const parsed = isWorthTrying ? parse(Buffer.concat(chunks)) : undefined
    return parsed !== undefined && Result.isSuccess(parsed) ? Effect.succeed(parsed.success) : undefined
  },
)

export const text: Effect.Effect<string, EventUnusable> = read(Limits.hookMillis, (bytes) =>
  Effect.try({
    try: () => new TextDecoder("utf-8", { fatal: true }).decode(bytes),
    catch: () => new EventUnusable({ detail: `is unreadable: ${inWords(NOT_UTF8)}` }),
  }),
)
