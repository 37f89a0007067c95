/** A tool is one value. Its schemas drive decoding, the list that clients see, and the manual. */
import * as Data from "effect/Data"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import * as Text from "../../domain/Text.ts"
import type { AssessError } from "../../services/assess/Assessor.ts"
import type { ArtifactHidden } from "../../services/gate/HiddenArtifact.ts"
import type { Judging } from "../../services/Judging.ts"
import type { Disk } from "../../services/system/Disk.ts"
import type { Settings } from "../../services/system/Settings.ts"
import type { LocalRules } from "../../services/workspace/LocalRules.ts"
import { Rulebook } from "../../services/workspace/Rulebook.ts"
import * as Viewpoint from "../../services/workspace/Viewpoint.ts"
import type { LoadError } from "../../services/workspace/WorkspaceLoader.ts"
import * as Budget from "./Budget.ts"

export class BadToolInput extends Data.TaggedError("BadToolInput")<{ readonly detail: string }> {
  override get message(): string {
    return `Invalid input: ${Text.excerpt(this.detail, 600)}`
  }
}

type AnswerError = LoadError | AssessError | ArtifactHidden

/** Why a tool has no answer, with any command in it as this reader can run it. */
export class Unanswered extends Data.TaggedError("Unanswered")<{ readonly message: string }> {}

const unanswered = Effect.fnUntraced(function* (error: AnswerError, sessionFolder: string) {
  if (error._tag !== "ArtifactAbsent") return yield* new Unanswered({ message: error.message })
  const reader = yield* Viewpoint.from(sessionFolder)
  return yield* new Unanswered({ message: `${error.problem} ${error.remedyFor(reader)}` })
})

export type ToolError = BadToolInput | Unanswered
export type ToolServices = LocalRules | Judging | Disk | Settings

export interface Tool {
  readonly name: string
  readonly title: string
  readonly description: string
  readonly input: Schema.Top
  readonly output: Schema.Top
  readonly call: (
    input: unknown,
    sessionFolder: string,
  ) => Effect.Effect<Budget.ToolAnswer<object>, ToolError, ToolServices>
}

export const define = <Input, Output extends object>(tool: {
  readonly name: string
  readonly title: string
  readonly description: string
  readonly input: Schema.Codec<Input>
  readonly output: Schema.Codec<Output>
  readonly answer: (
    input: Input,
    sessionFolder: string,
  ) => Effect.Effect<Budget.AnswerDraft<Output>, AnswerError, ToolServices | Rulebook>
}): Tool => ({
  ...tool,
  call: (input, sessionFolder) =>
    Schema.decodeUnknownEffect(tool.input)(input).pipe(
      Effect.mapError(({ message }) => new BadToolInput({ detail: message.replace(/\s*\n\s*/g, " ") })),
      Effect.flatMap((decoded) =>
        tool.answer(decoded, sessionFolder).pipe(
          Effect.catch((error) => unanswered(error, sessionFolder)),
          Rulebook.from(sessionFolder),
        ),
      ),
      Effect.map(Budget.fit),
    ),
})

export const jsonSchema = (schema: Schema.Top): { readonly type: "object" } & Readonly<Record<string, unknown>> => ({
  ...Schema.toJsonSchemaDocument(schema).schema,
  type: "object",
})
