/** One hook event, with the conversation that it belongs to. */
import * as Path from "node:path"
import * as Effect from "effect/Effect"
import type { Event } from "../../domain/codex/Event.ts"
import {
  Conversation,
  type Memory,
  noMemory,
  type Snapshot,
  type Turn,
} from "../../services/conversation/Conversation.ts"
import { Settings } from "../../services/system/Settings.ts"

export interface Occasion {
  readonly event: Event
  /** What the patch's paths are relative to. */
  readonly cwd: string
  /** Where the agent's own commands run by default. */
  readonly sessionFolder: string
  readonly memory: Memory
  /** False if our other install has already answered this very event. */
  readonly isOursToAnswer: Effect.Effect<boolean>
}

export type Speaker = "plugin" | "project"

export const of = Effect.fnUntraced(function* (
  event: Event,
  speaker: Speaker,
): Effect.fn.Return<Occasion, never, Conversation | Settings> {
  const settings = yield* Settings
  const memory = event.session_id ? (yield* Conversation).of(event.session_id) : noMemory
  const cwd = Path.resolve(settings.cwd, event.cwd ?? settings.searchFrom ?? ".")
  const id = event.tool_use_id ?? event.turn_id
  return {
    event,
    cwd,
    sessionFolder: Path.resolve(cwd, event.workspace_cwd ?? "."),
    memory,
    isOursToAnswer: id ? memory.claim(`${event.hook_event_name} ${id}`, speaker) : Effect.succeed(true),
  }
})

export interface Running {
  readonly turn: Turn
  readonly snapshots: ReadonlyArray<Snapshot>
}

/** Subagents have turn ids of their own, and work inside their parent's turn. */
export const currentTurn = Effect.fnUntraced(function* ({
  event,
  memory,
}: Occasion): Effect.fn.Return<Running | undefined> {
  const turn = yield* memory.turn
  const isOver = event.hook_event_name === "Stop" && event.turn_id && turn?.id && event.turn_id !== turn.id
  if (turn === undefined || isOver) return undefined
  return { turn, snapshots: (yield* memory.snapshots).filter((snapshot) => snapshot.turn === turn.id) }
})
