/** Before an edit: denies it, or says what the model has not heard yet. */
import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import * as Location from "../../domain/artifact/Location.ts"
import * as Briefing from "../../domain/hook/Briefing.ts"
import * as GeneratedNotice from "../../domain/hook/GeneratedNotice.ts"
import type { BeforeEdit } from "../../domain/hook/HookEvent.ts"
import * as Reply from "../../domain/hook/Reply.ts"
import * as Key from "../../domain/Key.ts"
import type { Finding, Lead } from "../../domain/verdict/Verdict.ts"
import { pathsOf } from "../change/Change.ts"
import { Conversation } from "../conversation/Conversation.ts"
import type { Topic } from "../conversation/Memory.ts"
import type { Turn } from "../conversation/Turn.ts"
import * as Turns from "../conversation/Turns.ts"
import { Deadline } from "../git/Git.ts"
import { Cautions } from "../history/Cautions.ts"
import { Disk } from "../system/Disk.ts"
import * as Log from "../system/Log.ts"
import { placesOf } from "../workspace/Rulebook.ts"
import * as Viewpoint from "../workspace/Viewpoint.ts"
import * as HandEdits from "./HandEdits.ts"
import * as Journaling from "./Journaling.ts"
import * as JudgeEdit from "./JudgeEdit.ts"
import { maySpeak, silence } from "./Silence.ts"
import { BASELINE_FAILURES, watchNewCheckouts } from "./Watching.ts"

const MOST_ARTIFACT_NOTES = 3
const MOST_HAND_EDIT_NOTES = 3
const MOST_CAUTIONS = 5
const BASELINES_WITHIN_MILLIS = 3_000
const DEFERRED = "advice kept for after the edit"

/** Keeps the strong leads whose file the conversation has not written to. It goes by the file's time, to spare git. */
const worthTelling = (
  leads: ReadonlyArray<Lead>,
  turn: Turn | undefined,
): Effect.Effect<ReadonlyArray<Lead>, never, Disk> =>
  Disk.use((disk) =>
    Effect.filter(
      leads.filter(({ isStrong }) => isStrong),
      ({ rules, partner }) =>
        Effect.map(
          disk.stat(Key.toHost(rules.root, partner)),
          (entry) => !turn || (entry?.modified ?? 0) < turn.firstSeen,
        ),
    ),
  )

/** False for a file that only history calls fragile. That draws a caution instead, if the edit meets lines that were fixed. */
const isWorthSaying = ({ action, gaps, fragility, rules, key }: Finding): boolean =>
  action !== "none" &&
  (gaps.length > 0 || fragility?.origin !== "mined" || rules.workspace.recorded.fragility(key) !== undefined)

const cautionsFor = Effect.fnUntraced(function* ({ change, findings }: JudgeEdit.EditVerdict) {
  const cautions = yield* Cautions
  const repaired = findings.filter(({ fragility, rules, key }) => fragility && rules.workspace.mined.fragile().has(key))
  const said = yield* Effect.forEach(repaired.slice(0, MOST_CAUTIONS), ({ rules, key }) =>
    cautions.forEdit(rules, change, key),
  )
  return said.flatMap((sentence) => sentence ?? [])
})

const replyTo = Effect.fnUntraced(function* (
  event: BeforeEdit,
  verdict: JudgeEdit.EditVerdict,
  turn: Turn | undefined,
) {
  const conversation = yield* Conversation
  const findings = verdict.findings.filter(isWorthSaying)
  const isDenied = findings.some(({ action }) => action === "deny")
  // A caution may ask git, which must not delay a deny. It comes when the edit is made again.
  const cautions = isDenied ? [] : yield* cautionsFor(verdict)
  const leads = yield* worthTelling(verdict.leads, turn)
  const handEdits = isDenied ? [] : yield* HandEdits.noticesIn(verdict.change, verdict.findings)
  const artifacts = verdict.findings.filter(
    ({ path, rules }) => path === rules.file || (Location.isPossibleName(path) && Location.isStandardName(path)),
  )
  if ([findings, cautions, leads, handEdits, artifacts, verdict.caveats].every(({ length }) => length === 0))
    return yield* silence(`no rule or lead concerns its ${verdict.change.files.length} files`)
  if (!(yield* maySpeak(turn))) return Reply.silence

  const view = yield* Viewpoint.from(conversation.sessionFolder)
  const notes = [
    ...verdict.caveats,
    ...cautions,
    ...handEdits.slice(0, MOST_HAND_EDIT_NOTES).map((notice) => GeneratedNotice.advice(notice, view.base)),
    ...artifacts.slice(0, MOST_ARTIFACT_NOTES).map(({ path }) => Briefing.editsArtifact(path, view.base)),
  ]
  const briefing = Briefing.beforeEdit({ findings, leads, notes }, event.tool, view, yield* conversation.model.hasHeard)
  if (briefing.text === "") return yield* silence("the model has heard all of it")
  yield* conversation.model.hears(briefing.advice)
  yield* Journaling.told(briefing)
  return {
    _tag: isDenied ? "Deny" : "Advice",
    text: briefing.text,
  } satisfies Reply.Reply
})

const tryToNote = (topic: Topic, values: ReadonlyArray<string>): Effect.Effect<void> =>
  Effect.catchTag(topic.add(values), "DiskError", Log.noting("a note", undefined))

export const beforeEdit = Effect.fnUntraced(function* (event: BeforeEdit) {
  const conversation = yield* Conversation
  const began = yield* Clock.currentTimeMillis
  const turn = yield* Turns.current
  if (turn?.isOff) return yield* silence("wjson.off is set")
  const watches = yield* conversation.watches
  const verdict = yield* JudgeEdit.judge(event, turn, watches)
  const reply: Reply.Reply = yield* replyTo(event, verdict, turn)

  // The edit may reach a checkout that has no baseline yet. That is taken after the decision, so that it cannot delay
  // one, and after a deny too, since the agent may make the same edit with the shell.
  const places = yield* placesOf(pathsOf(verdict.change))
  yield* watchNewCheckouts(places.values(), turn, watches).pipe(
    Effect.provideService(Deadline, began + BASELINES_WITHIN_MILLIS),
    // The end of the turn reports a checkout that has no baseline.
    Effect.catchTag(BASELINE_FAILURES, Log.noting("a baseline of another checkout", undefined)),
  )
  if (reply._tag === "Deny") return reply

  if (event.landsLater) yield* tryToNote(yield* JudgeEdit.letThroughIn(turn), pathsOf(verdict.change))
  if (!event.defersAdvice || reply._tag !== "Advice") return reply
  yield* tryToNote(conversation.topic(DEFERRED), [reply.text])
  return yield* silence("the advice is kept for after the edit")
})

/** Gives the advice that was kept back, on a host that drops whatever is said before an edit. */
export const afterEdit = Effect.gen(function* () {
  const conversation = yield* Conversation
  const deferred = conversation.topic(DEFERRED)
  const due = yield* deferred.values
  if (due.length === 0 || !(yield* conversation.isOursToAnswer)) return yield* silence("no advice was kept")
  yield* deferred.clear
  return { _tag: "Advice", text: due.join("\n") } satisfies Reply.Reply
})
