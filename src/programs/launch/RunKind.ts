/**
 * Lets a program tell its launcher what kind of run this was, so that the launcher can update the code cache. They are
 * bundled apart, so they talk through an event on `process`.
 */
import type { EventEmitter } from "node:events"

const EVENT = "wjson:ran"
const channel: EventEmitter = process

/**
 * A kind names runs that call much the same functions. It is written to the cache, so it must hold no text of the
 * user's.
 */
export const announce = (kind: string): void => void channel.emit(EVENT, kind)

export const listen = (onRun: (kind: string) => void): void => void channel.on(EVENT, onRun)
