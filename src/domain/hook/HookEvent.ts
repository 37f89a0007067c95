/** What a host tells the hook, in our own terms. No field of any host's wire format gets past this. */
import * as Data from "effect/Data"
import type { ProposedEdit } from "../change/ProposedEdit.ts"

/** Who is working, and where. */
export interface Sender {
  /** Which host sent the event, for the journal. */
  readonly host?: string
  /** The conversation's id. A subagent gives its parent's. */
  readonly session?: string | undefined
  /** When the conversation began, in milliseconds, if its id contains a time. */
  readonly began?: number | undefined
  /** The subagent's id. It has a context of its own, and has not heard what its parent was told. */
  readonly agent?: string | undefined
  /** The turn's id, if the host gives one. */
  readonly turn?: string | undefined
  /** When the turn began, in milliseconds, if its id contains a time. */
  readonly turnBegan?: number | undefined
  /** The event's id. If two installs both receive the event, it lets only one of them answer. */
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
  /**
   * The host sent this prompt, and not the user. It may come in mid-turn, so it starts a turn only if none is under
   * way.
   */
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
  /**
   * The host asks about every edit of a message before it applies any, so one that we let through is not on disk yet.
   */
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
  /** For a fork: a file of the host's that holds the parent conversation's id, and how to find that id in its text. */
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
