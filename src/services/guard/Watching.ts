/** Decides which checkouts a turn watches, beyond the one that it began in. */
import * as Effect from "effect/Effect"
import * as LookSetting from "../../domain/look/Setting.ts"
import { Conversation } from "../conversation/Conversation.ts"
import type { Turn } from "../conversation/Turn.ts"
import * as Turns from "../conversation/Turns.ts"
import type { Watch } from "../conversation/Watch.ts"
import * as Watches from "../conversation/Watches.ts"
import type { Place } from "../workspace/RootLocator.ts"
import { Rulebook } from "../workspace/Rulebook.ts"
import { BROKEN } from "../workspace/WorkspaceLoader.ts"
import { sessionConfig } from "./Silence.ts"

/** Whether to watch a checkout that has no rules: the user asks for a second look, or has mistyped that setting. */
export const mayWantALook = ({ secondLook }: Pick<Turn, "secondLook">): boolean =>
  secondLook !== undefined && LookSetting.parse(secondLook) !== "never"

/** Takes a baseline of each guarded checkout that the turn reaches for the first time, such as a worktree or a submodule. */
export const watchNewCheckouts = Effect.fnUntraced(function* (
  places: Iterable<Place>,
  running: Turn | undefined,
  watches: ReadonlyArray<Watch>,
) {
  const { sender } = yield* Conversation
  const rulebook = yield* Rulebook
  if (sender.session === undefined || running?.isOff) return
  const watched = new Set(watches.filter(({ turn }) => turn === running?.key).map(({ checkout }) => checkout))
  let turn = running
  for (const place of places) {
    const { checkout, folder } = place
    if (checkout === undefined || watched.has(checkout)) continue
    if ((yield* rulebook.rulesAt(place)) === undefined && !mayWantALook(turn ?? {})) continue
    watched.add(checkout)
    turn ??= yield* Turns.begin(undefined, "running", yield* sessionConfig)
    yield* Watches.begin(turn, folder, running?.stage === "running" ? "in mid-turn" : "at the start")
  }
})

/** The tags with which `watchNewCheckouts` can fail. */
export const BASELINE_FAILURES = [...BROKEN, "DiskError", "GitError", "TooManyPaths"] as const
