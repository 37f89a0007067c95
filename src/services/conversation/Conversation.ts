/** The conversation that one hook event belongs to: who sent the event, and what earlier events recorded. */
import * as Path from "node:path"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Hash from "../../domain/Hash.ts"
import type { Sender } from "../../domain/hook/HookEvent.ts"
import { Backlog, NO_BACKLOG } from "../../domain/look/Backlog.ts"
import type { Disk } from "../system/Disk.ts"
import type { DiskError } from "../system/DiskError.ts"
import { Settings } from "../system/Settings.ts"
import { Baseline } from "./Baseline.ts"
import * as Claim from "./Claim.ts"
import * as Conversations from "./Conversations.ts"
import * as Memory from "./Memory.ts"
import * as StateFolder from "./StateFolder.ts"
import { Turn } from "./Turn.ts"
import type { Watch } from "./Watch.ts"

const TURN_FILE = "turn.json"
const BACKLOG_FILE = "backlog.json"
const baselineFileOf = (checkout: string): string => `${Hash.toConversationName(checkout)}.baseline`

const open = Effect.fnUntraced(function* (sender: Sender, install: string) {
  const settings = yield* Settings
  const withServices = Effect.provideContext(yield* Effect.context<Disk | Settings>())
  const folder = sender.session ? yield* Conversations.folderOf(sender.session) : undefined
  const state = folder === undefined ? StateFolder.none : yield* StateFolder.at(folder)
  const cwd = Path.resolve(settings.cwd, sender.cwd ?? settings.searchFrom ?? ".")
  const isOursToAnswer =
    folder === undefined || sender.id === undefined
      ? Effect.succeed(true)
      : yield* Effect.cached(withServices(Claim.isFirst(folder, sender.id, install)))

  return Conversation.of({
    sender,
    cwd,
    sessionFolder: Path.resolve(cwd, sender.sessionFolder ?? "."),
    turn: state.readJson(TURN_FILE, Turn),
    saveTurn: (turn) => state.writeJson(TURN_FILE, turn),
    backlog: Effect.map(state.readJson(BACKLOG_FILE, Backlog), (backlog = NO_BACKLOG) => backlog),
    saveBacklog: (backlog) => state.writeJson(BACKLOG_FILE, backlog),
    watches: Conversations.watchesIn(state),
    saveWatch: (watch) => state.writeJson(Conversations.watchFileOf(watch.checkout), watch),
    baseline: (checkout) => state.readJson(baselineFileOf(checkout), Baseline),
    saveBaseline: (checkout, baseline) => state.writeJson(baselineFileOf(checkout), baseline),
    removeBaseline: (checkout) => state.remove(baselineFileOf(checkout)),
    readFailure: state.readFailure,
    topic: (name) => Memory.topic(state, name),
    model: Memory.listener(Memory.topic(state, `said to the model ${sender.agent ?? ""}`)),
    user: Memory.listener(Memory.topic(state, "said to the user")),
    isOursToAnswer,
  })
})

/** It lasts for one event, so it is provided by `Conversation.with` and has no layer. */
export class Conversation extends Context.Service<
  Conversation,
  {
    readonly sender: Sender
    /** What the event's paths are relative to. */
    readonly cwd: string
    /** Where the agent's own commands run by default. */
    readonly sessionFolder: string
    readonly turn: Effect.Effect<Turn | undefined>
    readonly saveTurn: (turn: Turn) => Effect.Effect<void, DiskError>
    /** The agent's work that has had no second look yet. */
    readonly backlog: Effect.Effect<Backlog>
    readonly saveBacklog: (backlog: Backlog) => Effect.Effect<void, DiskError>
    readonly watches: Effect.Effect<ReadonlyArray<Watch>>
    readonly saveWatch: (watch: Watch) => Effect.Effect<void, DiskError>
    readonly baseline: (checkout: string) => Effect.Effect<Baseline | undefined>
    readonly saveBaseline: (checkout: string, baseline: Baseline) => Effect.Effect<void, DiskError>
    readonly removeBaseline: (checkout: string) => Effect.Effect<void, DiskError>
    /** The first of this event's reads that failed, and so counted as not recorded. */
    readonly readFailure: Effect.Effect<DiskError | undefined>
    /** Notes that a later event of the conversation can read under the same name. */
    readonly topic: (name: string) => Memory.Topic
    /** The agent or subagent that sent the event. Each has a context of its own, and so its own memory. */
    readonly model: Memory.Listener
    readonly user: Memory.Listener
    /** False if another install of wjson has claimed this event first. */
    readonly isOursToAnswer: Effect.Effect<boolean>
  }
>()("workspacejson-codex/services/Conversation") {
  /** Runs some work in the sender's conversation. `install` names this install, such as "project" or "plugin". */
  static readonly with =
    (sender: Sender, install: string) =>
    <A, E, R>(work: Effect.Effect<A, E, R>): Effect.Effect<A, E, Exclude<R, Conversation> | Disk | Settings> =>
      Effect.provideServiceEffect(work, Conversation, open(sender, install))
}
