/** What a conversation remembers between events: short notes by topic, and the advice that has been given already. */
import * as Effect from "effect/Effect"
import * as Hash from "../../domain/Hash.ts"
import type { DiskError } from "../system/DiskError.ts"
import * as Log from "../system/Log.ts"
import type { StateFolder } from "./StateFolder.ts"

const LOG = "notes.log"

/** The log is only appended to, so a topic is cleared by noting this value. */
const CLEARED = ""

/** A list of texts that only grows, until it is cleared. */
export interface Topic {
  /** Oldest first. */
  readonly values: Effect.Effect<ReadonlyArray<string>>
  readonly add: (values: ReadonlyArray<string>) => Effect.Effect<void, DiskError>
  readonly clear: Effect.Effect<void, DiskError>
}

/** Puts any text on one line. The Buffer replaces a lone surrogate, on which `encodeURIComponent` would throw. */
const encode = (value: string): string => encodeURIComponent(Buffer.from(value).toString())

export const topic = (state: StateFolder, name: string): Topic => {
  const prefix = `${Hash.toConversationName(name)} `
  const add: Topic["add"] = (values) =>
    values.length === 0 ? Effect.void : state.append(LOG, values.map((value) => `${prefix}${encode(value)}\n`).join(""))
  return {
    values: Effect.map(state.readText(LOG), (log = "") => {
      const all = log.split("\n").flatMap((line) => (line.startsWith(prefix) ? line.slice(prefix.length) : []))
      return all.slice(all.lastIndexOf(CLEARED) + 1).map(decodeURIComponent)
    }),
    add,
    clear: Effect.suspend(() => add([CLEARED])),
  }
}

/** The model or the user. Each is told a piece of advice only once. */
export interface Listener {
  readonly hasHeard: Effect.Effect<(advice: string) => boolean>
  readonly hears: (advice: ReadonlyArray<string>) => Effect.Effect<void>
  /** Lets all earlier advice be given again. */
  readonly forgets: Effect.Effect<void>
}

/** If the memory cannot be written, advice is only repeated, so that is no reason to withhold it. */
const orRepeatLater = (write: Effect.Effect<void, DiskError>): Effect.Effect<void> =>
  Effect.catchTag(write, "DiskError", Log.noting("a note", undefined))

/** Keeps a digest of each piece of advice, and not its text. */
export const listener = (said: Topic): Listener => ({
  hasHeard: Effect.map(said.values, (digests) => {
    const remembered = new Set(digests)
    return (advice) => remembered.has(Hash.toConversationName(advice))
  }),
  hears: (advice) => orRepeatLater(said.add(advice.map(Hash.toConversationName))),
  forgets: orRepeatLater(said.clear),
})
