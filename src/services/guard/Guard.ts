/** What the hook says to each event, on every host. */

import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Result from "effect/Result"
import type { EventUnusable, HookEvent } from "../../domain/hook/HookEvent.ts"
import * as Reply from "../../domain/hook/Reply.ts"
import type { Assessor, TooManyPaths } from "../assess/Assessor.ts"
import type { RepositoryCache } from "../cache/RepositoryCache.ts"
import { Conversation } from "../conversation/Conversation.ts"
import * as Answers from "../git/Answers.ts"
import type { Git } from "../git/Git.ts"
import type { GitError } from "../git/GitError.ts"
import type { Repository } from "../git/Repository.ts"
import type { Cautions } from "../history/Cautions.ts"
import { Journal } from "../journal/Journal.ts"
import type { Disk } from "../system/Disk.ts"
import type { DiskError } from "../system/DiskError.ts"
import { Settings } from "../system/Settings.ts"
import type { LocalRules } from "../workspace/LocalRules.ts"
import type { RootLocator } from "../workspace/RootLocator.ts"
import { Rulebook } from "../workspace/Rulebook.ts"
import type { ArtifactBroken, WorkspaceLoader } from "../workspace/WorkspaceLoader.ts"
import { afterEdit, beforeEdit } from "./BeforeEdit.ts"
import { contextReset, turnStarted } from "./BeginTurn.ts"
import { turnEnding } from "./EndTurn.ts"
import { silence } from "./Silence.ts"

/** A new kind of failure does not compile until it is listed here, and handled in `programs/hook/FailOpen.ts`. */
export type GuardError = ArtifactBroken | DiskError | EventUnusable | GitError | TooManyPaths

export interface ReportedFailure {
  readonly _tag: GuardError["_tag"] | "Defect" | "Timeout"
  readonly message: string
}

const WIRING_TEST: Reply.Reply = {
  _tag: "Deny",
  text: "BLOCK: WJSON_DENY_ALL=1 is set, so wjson denies every edit to show that its hook is live. Unset it to go on.",
}

const dispatch = Effect.fnUntraced(function* (event: HookEvent) {
  switch (event._tag) {
    case "TurnStarted":
      return yield* turnStarted(event)
    case "BeforeEdit":
      return yield* beforeEdit(event)
    case "AfterEdit":
      return yield* afterEdit
    case "TurnEnding":
      return yield* turnEnding(event)
    case "ContextReset":
      return yield* contextReset(event)
    case "Ignored":
      return yield* silence(event.why)
  }
})

const respond = Effect.fnUntraced(function* (decoded: Result.Result<HookEvent, EventUnusable>) {
  const { sessionFolder, sender, readFailure } = yield* Conversation
  const journal = yield* Journal
  const { denyAll, isOff } = yield* Settings
  if (isOff) return yield* silence("WJSON_OFF=1 is set")
  if (denyAll && (Result.isFailure(decoded) || decoded.success._tag === "BeforeEdit")) return WIRING_TEST
  const event = yield* Effect.fromResult(decoded)
  if (event._tag !== "Ignored") yield* journal.ran(sessionFolder, sender.host ?? "")
  const reply: Reply.Reply = yield* Rulebook.from(sessionFolder)(dispatch(event))
  // A turn whose state could not be read has not been judged, so silence would say too much.
  const failure = event._tag === "TurnEnding" && reply._tag === "Silence" ? yield* readFailure : undefined
  if (failure !== undefined) return yield* failure
  return reply
})

const reportFailure = Effect.fnUntraced(function* (
  event: HookEvent | undefined,
  failure: ReportedFailure,
): Effect.fn.Return<Reply.Reply, never, Conversation | Journal> {
  const conversation = yield* Conversation
  const journal = yield* Journal
  // The defect that is being reported may strike the journal too.
  yield* Effect.catchDefect(
    journal.failedOpen(conversation.sessionFolder, conversation.sender.host ?? "", failure._tag),
    Effect.logDebug,
  )
  const reply = Reply.unavailable(event, failure.message)
  const listener = reply._tag === "Notice" ? conversation.user : conversation.model
  const hasHeard = yield* listener.hasHeard
  if (!(yield* conversation.isOursToAnswer) || hasHeard(failure.message)) return Reply.silence
  yield* listener.hears([failure.message])
  return reply
})

type GuardServices =
  | Assessor
  | Cautions
  | Disk
  | Git
  | Journal
  | LocalRules
  | Repository
  | RepositoryCache
  | RootLocator
  | Settings
  | WorkspaceLoader

export class Guard extends Context.Service<
  Guard,
  {
    /** Answers an event, or fails with the reason why it could not be judged. */
    readonly respond: (
      decoded: Result.Result<HookEvent, EventUnusable>,
    ) => Effect.Effect<Reply.Reply, GuardError, Conversation>
    /** Gives the notice that an event could not be judged. Each cause is told once in a conversation. */
    readonly reportFailure: (
      event: HookEvent | undefined,
      failure: ReportedFailure,
    ) => Effect.Effect<Reply.Reply, never, Conversation>
  }
>()("workspacejson-codex/services/Guard") {
  static readonly layerNoDeps: Layer.Layer<Guard, never, GuardServices> = Layer.effect(
    Guard,
    Effect.map(Effect.context<GuardServices>(), (services) =>
      Guard.of({
        respond: (decoded) => Effect.provideContext(Answers.remembering(respond(decoded)), services),
        reportFailure: (event, failure) => Effect.provideContext(reportFailure(event, failure), services),
      }),
    ),
  )
}
