/** What a host tells the hook, in our own terms. No field of any host's wire format gets past this. */
import * as Data from "effect/Data"
import type { ProposedEdit } from "../change/ProposedEdit.ts"

/** Who is working, and where. */
export interface Sender {
  /** Which host sent the event, for the journal. */
  readonly host?: string
  /** Names the conversation. A subagent gives its parent's. */
  readonly session?: string | undefined
  /** When the conversation began, in milliseconds, if its name tells. */
  readonly began?: number | undefined
  /** Names the subagent, which has a context of its own and has not heard what its parent was told. */
  readonly agent?: string | undefined
  /** Names the turn, on a host that does. */
  readonly turn?: string | undefined
  /** When that turn began, in milliseconds, if its name tells. */
  readonly turnBegan?: number | undefined
  /** Names this very event, so that only one of two installs answers it. */
  readonly id?: string | undefined
  /** What the event's paths are relative to. */
  readonly cwd?: string | undefined
  /** Where the agent's own commands run, if that is not `cwd`. */
  readonly sessionFolder?: string | undefined
}

export interface TurnStarted extends Sender {
  readonly _tag: "TurnStarted"
  /** Some hosts send our own continuation back as a prompt, which must not start a turn. */
  readonly prompt?: string | undefined
  /** The host raised it by itself, perhaps in mid-turn, so it starts a turn only if none is under way. */
  readonly isAutomatic?: boolean
  /** The folders of an editor's workspace other than `cwd`. The agent may change files in any of them. */
  readonly otherRoots?: ReadonlyArray<string>
}

export interface BeforeEdit extends Sender {
  readonly _tag: "BeforeEdit"
  readonly edits: ReadonlyArray<ProposedEdit>
  /** Whether the tool could have changed several files in this one call. */
  readonly tool: "batch" | "one file"
  /** The host drops advice that is given now, so it is kept for `AfterEdit`. */
  readonly defersAdvice?: boolean
  /** The host asks about every edit of a message before it applies any, so one that we let through is not on disk yet. */
  readonly landsLater?: boolean
}

export interface AfterEdit extends Sender {
  readonly _tag: "AfterEdit"
}

/** The end of a turn or, with `agent`, of a subagent's work. */
export interface TurnEnding extends Sender {
  readonly _tag: "TurnEnding"
  /** Subagents are still at work, so the change is not whole and the turn is not over. */
  readonly hasBackgroundWork?: boolean
}

/** The model's context is new: earlier messages are gone, or belong to the conversation that this one forked from. */
export interface ContextReset extends Sender {
  readonly _tag: "ContextReset"
  readonly cause: "started" | "compacted" | "forked"
  /** A file of the host's that names the conversation which this one forked from, and how to find the name in it. */
  readonly parent?: { readonly file: string; readonly nameIn: (text: string) => string | undefined } | undefined
}

export interface Ignored extends Sender {
  readonly _tag: "Ignored"
  readonly why: string
}

export type HookEvent = TurnStarted | BeforeEdit | AfterEdit | TurnEnding | ContextReset | Ignored

export class EventUnusable extends Data.TaggedError("EventUnusable")<{
  readonly detail: string
  /** Whose event it was, if that much could be read. */
  readonly sender?: Sender
}> {
  override get message(): string {
    return `the hook's input ${this.detail}.`
  }
}
