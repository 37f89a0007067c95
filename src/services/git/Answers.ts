/** Remembers git's answers for the length of one hook event, whose parts often ask the same question. */
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"

/** A longer answer is not kept, so that reading a whole tree from git does not hold it in memory. */
const MOST_BYTES = 1024 * 1024

/** Git's output for each question. Undefined outside `remembering`, where git is always asked. */
const Answers = Context.Reference<Map<string, Buffer> | undefined>("workspacejson-codex/services/git/Answers", {
  defaultValue: () => undefined,
})

/** Runs work that changes nothing in any repository, and starts git only once for each question that it asks. */
export const remembering = <A, E, R>(work: Effect.Effect<A, E, R>): Effect.Effect<A, E, R> =>
  Effect.suspend(() => Effect.provideService(work, Answers, new Map()))

/** Drops what this event has remembered, for a caller whose next answer must be newer than this moment. */
export const forget: Effect.Effect<void> = Effect.map(Effect.service(Answers), (answers) => answers?.clear())

/** Sends the remembered answer to `onOutput`, or else runs `ask` and remembers its answer. A failure is not remembered. */
export const recallOrAsk = Effect.fnUntraced(function* <E>(
  question: ReadonlyArray<unknown>,
  onOutput: (chunk: Buffer) => void,
  ask: (onOutput: (chunk: Buffer) => void) => Effect.Effect<void, E>,
): Effect.fn.Return<void, E> {
  const answers = yield* Answers
  if (answers === undefined) return yield* ask(onOutput)
  const key = JSON.stringify(question)
  const known = answers.get(key)
  if (known !== undefined) return onOutput(known)
  const chunks: Array<Buffer> = []
  let bytes = 0
  yield* ask((chunk) => {
    bytes += chunk.length
    if (bytes <= MOST_BYTES) chunks.push(chunk)
    onOutput(chunk)
  })
  if (bytes <= MOST_BYTES) answers.set(key, Buffer.concat(chunks))
})
