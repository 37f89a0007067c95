/** The two ways in which a command itself ends without success. */
import * as Data from "effect/Data"

/** The command cannot do what was asked. */
export class Refusal extends Data.TaggedError("Refusal")<{
  readonly problem: string
  /** What to do instead, if the problem does not make that plain. */
  readonly remedy?: string
}> {
  override get message(): string {
    return this.remedy === undefined ? this.problem : `${this.problem} ${this.remedy}`
  }
}

/** The result is already printed; only the exit code is left to give. */
export class Unsuccessful extends Data.TaggedError("Unsuccessful")<{ readonly exitCode: 1 | 2 }> {}
