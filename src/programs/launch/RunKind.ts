/** How a program tells its launcher, which is bundled apart from it, that a run is worth keeping in the code cache. */
import type { EventEmitter } from "node:events"

const EVENT = "wjson:ran"
const channel: EventEmitter = process

/** Runs of one kind call much the same functions. A kind is stored, so it holds no text of the user's. */
export const announce = (kind: string): void => void channel.emit(EVENT, kind)

export const listen = (onRun: (kind: string) => void): void => void channel.on(EVENT, onRun)
