/**
 * Chooses which install answers an event when two are active, such as a project's and a plugin's. Each appends its name
 * to a log, and the one whose line came first answers.
 */
import * as Path from "node:path"
import * as Effect from "effect/Effect"
import * as Hash from "../../domain/Hash.ts"
import { Disk } from "../system/Disk.ts"
import * as Log from "../system/Log.ts"
import { Settings } from "../system/Settings.ts"

/**
 * A project may have committed the first release, which keeps its conversations directly in the state folder. If it has
 * a folder for this conversation, the claim must go into that log for both installs to see it.
 */
const logFor = Effect.fnUntraced(function* (conversationFolder: string) {
  const disk = yield* Disk
  const settings = yield* Settings
  const ofFirstRelease = Path.join(settings.stateFolder(), Path.basename(conversationFolder))
  const isShared = (yield* disk.lstat(ofFirstRelease)) !== undefined
  return Path.join(isShared ? ofFirstRelease : conversationFolder, "said.log")
})

/** Whether `install` is the first to claim the event. If the log is unusable it answers: twice is better than never. */
export const isFirst = Effect.fnUntraced(
  function* (conversationFolder: string, eventId: string, install: string) {
    const disk = yield* Disk
    const log = yield* logFor(conversationFolder)
    const prefix = `${Hash.toConversationName(eventId)} `
    yield* disk.append(log, `${prefix}${install}\n`)
    const firstClaim = (yield* disk.readText(log)).split("\n").find((line) => line.startsWith(prefix))
    const winner = firstClaim?.slice(prefix.length) ?? install
    if (winner !== install) yield* Effect.logDebug(`the ${winner} install answers this event`)
    return winner === install
  },
  Effect.catchTag("DiskError", Log.noting("claiming the event", true)),
)
