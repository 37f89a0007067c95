import * as Data from "effect/Data"

/** The command cannot do what was asked. The message names the cause and the remedy. */
export class Refusal extends Data.TaggedError("Refusal")<{ readonly message: string }> {}

/** The result is already printed; only the exit code is left to give. */
export class Unsuccessful extends Data.TaggedError("Unsuccessful")<{ readonly exitCode: 1 | 2 }> {}
