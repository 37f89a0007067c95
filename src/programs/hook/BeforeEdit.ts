/** PreToolUse: judges a patch together with what the conversation has already changed. */
import * as Path from "node:path"
import * as Effect from "effect/Effect"
import * as Location from "../../domain/artifact/Location.ts"
import * as Briefing from "../../domain/codex/Briefing.ts"
import * as Event from "../../domain/codex/Event.ts"
import * as Reply from "../../domain/codex/Reply.ts"
import * as Key from "../../domain/Key.ts"
import type { Patch } from "../../domain/patch/ApplyPatch.ts"
import type { Finding } from "../../domain/verdict/Verdict.ts"
import { Coverage } from "../../services/conversation/Coverage.ts"
import * as Repairs from "../../services/conversation/Repairs.ts"
import * as TurnRules from "../../services/conversation/TurnRules.ts"
import { TurnTracker } from "../../services/conversation/TurnTracker.ts"
import { Assessor } from "../../services/rules/Assessor.ts"
import type { Place } from "../../services/rules/RootLocator.ts"
import { type Book, Rulebook } from "../../services/rules/Rulebook.ts"
import * as Viewpoint from "../Viewpoint.ts"
import { currentTurn, type Occasion, type Running } from "./Occasion.ts"

/** So that the end of the turn also judges other worktrees and submodules that its patches reach. */
const watchNewCheckouts = Effect.fnUntraced(function* (
  { memory }: Occasion,
  book: Book,
  paths: ReadonlyArray<string>,
  { turn, snapshots }: Running,
) {
  const watched = new Set(snapshots.map(({ checkout }) => checkout))
  const reached = new Map<string, Place>()
  for (const folder of new Set(paths.map(Key.folderOf))) {
    const place = yield* book.place(Path.resolve(folder))
    if (place.checkout && place.candidates.length > 0 && !watched.has(place.checkout))
      reached.set(place.checkout, place)
  }
  const tracker = yield* TurnTracker
  for (const [checkout, place] of reached)
    yield* Effect.ignore(tracker.snapshot(memory, turn, checkout, place, "at a patch"))
})

/** Each costs a read or a look at git, so a large patch gets no benefit of the doubt. */
const MOST_REPAIRS = 20

const repairsIn = Effect.fnUntraced(function* (
  patch: Patch,
  findings: ReadonlyArray<Finding>,
  cwd: string,
  book: Book,
  running: Running | undefined,
) {
  const denied = findings.filter(({ action }) => action === "deny")
  if (denied.length === 0 || denied.length > MOST_REPAIRS) return []
  const repairs = yield* Effect.filter(denied, ({ path }) => Repairs.isConflicted(path))
  if (running === undefined || patch.rewrites.size > MOST_REPAIRS) return repairs
  for (const [typed, rewrite] of patch.rewrites) {
    const { path, place } = yield* book.resolve(Key.resolve(cwd, typed))
    const finding = denied.find((each) => each.path === path)
    const snapshot = running.snapshots.find(({ checkout }) => checkout === place.checkout)
    if (finding && snapshot && (yield* Repairs.restores(path, rewrite, snapshot, running.turn.conversationBegan)))
      repairs.push(finding)
  }
  return repairs
})

/** Without git, a partner may well have been changed already, so nothing is denied. */
const asAdvice = (finding: Finding): Finding => (finding.action === "deny" ? { ...finding, action: "warn" } : finding)

export const beforeEdit = Effect.fnUntraced(function* (occasion: Occasion) {
  const { event, memory } = occasion
  if (!Event.isPatchTool(event)) return Reply.silence
  const patch = Event.patchIn(event)
  if (patch === undefined) return yield* new Event.EventUnusable({ detail: "holds no patch" })
  const paths = patch.paths.map((path) => Key.resolve(occasion.cwd, path))

  const running = yield* currentTurn(occasion)
  const rules = yield* Effect.orElseSucceed(TurnRules.sofar(running?.snapshots ?? []), () => undefined)
  const book = yield* (yield* Rulebook).open(occasion.sessionFolder, rules?.pinned)
  if (running !== undefined) yield* watchNewCheckouts(occasion, book, paths, running)

  const assessor = yield* Assessor
  const coverage = yield* Coverage
  const asker = { book, memory, began: Event.conversationBegan(event) }
  const { findings, caveats } = yield* assessor
    .assess(book, { paths, stage: "editing", covered: (partners) => coverage.covered(asker, partners) })
    .pipe(
      Effect.map(({ findings }) => ({ findings, caveats: [] })),
      Effect.catchTag("GitError", (error) =>
        Effect.map(assessor.assess(book, { paths, stage: "editing" }), ({ findings }) => ({
          findings: findings.map(asAdvice),
          caveats: [
            `Workspace intelligence unavailable in part: ${error.message} Earlier edits are unknown, so nothing is denied.`,
          ],
        })),
      ),
    )

  const view = yield* Viewpoint.of(book, occasion.sessionFolder)
  const repairs = yield* repairsIn(patch, findings, occasion.cwd, book, running)
  const noteworthy = findings.filter((finding) => finding.action !== "none" && !repairs.includes(finding))
  const artifacts = findings.filter(
    ({ path, rules }) => path === rules.file || (Location.isPossibleName(path) && Location.isStandardName(path)),
  )
  const notes = [...caveats, ...artifacts.slice(0, 3).map(({ path }) => Briefing.editsArtifact(path, view.base))]
  if (noteworthy.length + notes.length === 0 || !(yield* occasion.isOursToAnswer)) return Reply.silence

  const wasSaid = yield* memory.wasSaid
  const isDenied = noteworthy.some(({ action }) => action === "deny")
  const newNotes = notes.filter((note) => !wasSaid(note))
  const briefing = Briefing.beforeEdit(noteworthy, view, wasSaid)
  const text = [briefing.text, ...newNotes].filter(Boolean).join("\n")
  yield* memory.markSaid([...briefing.advice, ...newNotes])
  return text === "" ? Reply.silence : ({ _tag: isDenied ? "Deny" : "Advice", text } satisfies Reply.Reply)
})
