/** Tells the user, at a prompt, of rules and settings that have no effect. They would otherwise just never fire. */
import * as Effect from "effect/Effect"
import * as Reply from "../../domain/hook/Reply.ts"
import * as LookSetting from "../../domain/look/Setting.ts"
import * as Wording from "../../domain/verdict/Wording.ts"
import { Conversation } from "../conversation/Conversation.ts"
import type { Turn } from "../conversation/Turn.ts"
import * as Untracked from "../conversation/Untracked.ts"
import { Disk } from "../system/Disk.ts"
import * as Problems from "../workspace/Problems.ts"
import { Rulebook } from "../workspace/Rulebook.ts"
import * as Viewpoint from "../workspace/Viewpoint.ts"

/** Gives a sentence about rules that cannot be read or that name no file. Each version of the artifact is checked once. */
const unusableRules = Effect.gen(function* () {
  const { user, sessionFolder } = yield* Conversation
  const disk = yield* Disk
  const rulebook = yield* Rulebook
  const rules = yield* rulebook.rulesAt(rulebook.start)
  if (rules === undefined) return undefined
  const hasHeard = yield* user.hasHeard
  const version = `${rules.file} ${(yield* disk.stat(rules.file))?.stamp}`
  if (hasHeard(version)) return undefined
  const errors = yield* Problems.errorsIn(rules)
  yield* user.hears([version])
  if (errors === 0) return undefined
  return Wording.unusableEntries(errors, yield* Viewpoint.from(sessionFolder))
})

/** Says each problem once in a conversation. `known` holds those that the caller has found already. */
export const forTurn = Effect.fnUntraced(function* ({ secondLook }: Turn, known: ReadonlyArray<string | undefined>) {
  const { user, watches } = yield* Conversation
  const crowded = (yield* watches).filter(({ skipsUntracked }) => skipsUntracked === "too many")
  const problems = [
    ...new Set(known),
    yield* unusableRules,
    LookSetting.problemWith(secondLook),
    ...crowded.map(({ checkout }) => Untracked.notice(checkout)),
  ]
  const hasHeard = yield* user.hasHeard
  const unheard = problems.flatMap((problem) => (problem === undefined || hasHeard(problem) ? [] : problem))
  if (unheard.length === 0) return Reply.silence
  yield* user.hears(unheard)
  return { _tag: "Notice", text: `wjson: ${unheard.join(" ")}` } satisfies Reply.Reply
})
