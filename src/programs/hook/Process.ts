/** Runs a hook program as a whole process, which exits 0, or 2 for a deny, and nothing else. */
import * as Fs from "node:fs"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Result from "effect/Result"
import * as Hash from "../../domain/Hash.ts"
import * as RunKind from "../launch/RunKind.ts"
import { type HookAnswer, unavailable } from "./FailOpen.ts"

/**
 * Writes a line, and says whether that worked. A reply is far smaller than a pipe's buffer, so the write does not
 * block, and the exit does not cut it short.
 */
const print = (descriptor: 1 | 2, text: string): boolean =>
  Result.isSuccess(Result.try(() => Fs.writeFileSync(descriptor, `${text}\n`)))

/**
 * How a deny is given. A host ignores standard output after exit code 2, and so loses the added context, which is the
 * only part of a deny that a model's script cannot catch and hide. So our own installs ask for JSON alone. Everyone
 * else gets the exit code that scripts rely on.
 */
export type DenyStyle = "json" | "exit code"

/**
 * Names this kind of run for the code cache. The folder and the day are part of the name, since which functions run
 * also depends on a checkout's rules and history, and those change.
 */
const kindOf = ({ event, reply }: HookAnswer): string =>
  [event?.host, event?._tag, reply._tag, Hash.toName(event?.cwd ?? ""), new Date().getUTCDate()].join(" ")

/**
 * Whether `tuneFor` set flags. Such a run is not cached, since V8 rejects a code cache that was made under other flags.
 */
let hasOwnFlags = false

const finish = (answer: HookAnswer, style: DenyStyle): never => {
  const { reply, json } = answer
  const isPrinted = json !== undefined && print(1, json)
  if (!hasOwnFlags) RunKind.announce(kindOf(answer))
  if (reply._tag !== "Deny" || (style === "json" && isPrinted)) return process.exit(0)
  print(2, reply.text)
  return process.exit(2)
}

const HUGE_EVENT_BYTES = 100_000

/**
 * Tunes V8 for a huge patch. Its optimising compiler's threads cost so short a process more than they save it, and its
 * young heap, growing at the usual pace, would be collected many times over. Without these flags, the hook takes 1.4
 * times as long over the 5,000-file patch of `npm run bench hook` on Node 20.
 */
export const tuneFor = (eventBytes: number): Effect.Effect<void> =>
  Effect.sync(() => {
    hasOwnFlags = eventBytes > HUGE_EVENT_BYTES
    if (hasOwnFlags) process.getBuiltinModule("node:v8").setFlagsFromString("--no-opt --semi-space-growth-factor=16")
  })

export const run = (program: Effect.Effect<HookAnswer>, style: DenyStyle): void => {
  const crashed = unavailable("wjson hit an internal error.")
  process.on("uncaughtException", () => finish(crashed, style))
  // On a signal, interrupt the work, which also ends any git that is running. The handlers are set first, since
  // `runFork` may start git before it returns.
  for (const signal of ["SIGTERM", "SIGINT", "SIGHUP"]) process.on(signal, () => fiber.interruptUnsafe())
  const fiber = Effect.runFork(program)
  fiber.addObserver((exit) => finish(Exit.isSuccess(exit) ? exit.value : crashed, style))
}
