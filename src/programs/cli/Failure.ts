/** The two ways in which a command itself ends without success. */
import * as Data from "effect/Data"

/** The command cannot do what was asked. */
export class Refusal extends Data.TaggedError("Refusal")<{
  readonly message: string
  /** What to do instead, if the message does not make that plain. It is printed after the message. */
  readonly remedy?: string
}> {}

/** The result is already printed; only the exit code is left to give. */
export class Unsuccessful extends Data.TaggedError("Unsuccessful")<{ readonly exitCode: 1 | 2 }> {}
