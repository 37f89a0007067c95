/**
 * Answers calls in a second thread. A tool call may mine a history or search a whole tree, and a resident hook in the
 * same thread would have to wait for it. Each call has a channel of its own, which carries its answer or its cancellation.
 */
import type * as Threads from "node:worker_threads"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import type * as Mcp from "./Mcp.ts"

/** The function that this whole bundle is. scripts/build/Forms.ts gives it this name. */
declare const wjsonBundle: unknown

/** Loaded on first use, since many sessions never call a tool. */
const threads = (): typeof Threads => process.getBuiltinModule("node:worker_threads")

interface Request {
  readonly call: Mcp.Call
  readonly port: Threads.MessagePort
}

const CANCEL = "cancel"

const STOPPED: Mcp.CallOutcome = {
  text: "wjson hit an internal error: the thread that answers tools stopped. The next call starts a new one.",
  isError: true,
}

/**
 * Starts the thread from the source that is running here. It does not load the files again, since they may have changed
 * since their digests were checked.
 */
const startThread = (args: ReadonlyArray<string>): Threads.Worker => {
  const location = [import.meta.filename, import.meta.dirname].map((path) => JSON.stringify(path))
  const script = `const bundle={};(${wjsonBundle})(bundle,require,${location});bundle.answerTools(${JSON.stringify(args)})`
  const thread = new (threads().Worker)(script, { eval: true, execArgv: [] })
  thread.on("error", (error) => console.error(`wjson: ${error}`))
  // Only the channel of an unanswered call keeps the process alive.
  thread.unref()
  return thread
}

/** Gives a function that has the thread answer a call. It starts the thread, with these arguments, if none is running. */
export const caller = (args: ReadonlyArray<string>): ((call: Mcp.Call) => Effect.Effect<Mcp.CallOutcome>) => {
  let running: Threads.Worker | undefined
  return (call) =>
    Effect.callback((resume) => {
      // A thread that has stopped has no id.
      const thread = running !== undefined && running.threadId >= 0 ? running : startThread(args)
      running = thread
      const stopped = Effect.sync(() => {
        if (running === thread) running = undefined
        return STOPPED
      })
      const { port1: here, port2: there } = new (threads().MessageChannel)()
      here.on("message", (outcome: Mcp.CallOutcome) => resume(Effect.succeed(outcome)))
      // This counts only if the channel closes before the answer comes.
      here.on("close", () => resume(stopped))
      thread.postMessage({ call, port: there } satisfies Request, [there])
      return Effect.sync(() => here.postMessage(CANCEL))
    })
}

/** Runs in the thread, and answers its calls. A cancelled call is interrupted, which ends any git that it started. */
export const answerCalls = (answer: (call: Mcp.Call) => Effect.Effect<Mcp.CallOutcome>): void => {
  threads().parentPort?.on("message", ({ call, port }: Request) => {
    const fiber = Effect.runFork(answer(call))
    port.on("message", () => fiber.interruptUnsafe())
    fiber.addObserver((exit) => {
      if (Exit.isSuccess(exit)) port.postMessage(exit.value)
      port.close()
    })
  })
}
