/** Turning what was typed into files and rules. */
import * as Path from "node:path"
import * as Flag from "effect/cli/Flag"
import * as Effect from "effect/Effect"
import * as Location from "../../domain/artifact/Location.ts"
import * as Key from "../../domain/Key.ts"
import * as Pattern from "../../domain/rules/Pattern.ts"
import * as Shell from "../../domain/Shell.ts"
import * as Text from "../../domain/Text.ts"
import type { Rules } from "../../domain/verdict/Verdict.ts"
import * as Wording from "../../domain/verdict/Wording.ts"
import { GitError } from "../../services/git/Git.ts"
import type { Repository } from "../../services/git/Repository.ts"
import * as Sparse from "../../services/git/Sparse.ts"
import { Disk } from "../../services/system/Disk.ts"
import * as Log from "../../services/system/Log.ts"
import { Settings } from "../../services/system/Settings.ts"
import * as LocalRules from "../../services/workspace/LocalRules.ts"
import type { Place } from "../../services/workspace/RootLocator.ts"
import { type Resolved, Rulebook } from "../../services/workspace/Rulebook.ts"
import { type ArtifactBroken, BROKEN } from "../../services/workspace/WorkspaceLoader.ts"
import { Refusal } from "./Failure.ts"

export const toggle = (name: string, description: string): Flag.Flag<boolean> =>
  Flag.Boolean(name).pipe(Flag.withDescription(description), Flag.withDefault(false))

export const text = (name: string, placeholder: string, description: string): Flag.Flag<string> =>
  Flag.String(name).pipe(
    Flag.withMetavar(placeholder),
    Flag.withDescription(description),
    Flag.filter(
      (value) => !Text.isBlank(value),
      () => "some text",
    ),
  )

export const ownPartner = Effect.suspend(() => new Refusal({ message: "A file cannot be its own partner." }))

/** A command that we offer has a blank for the reason, which must be filled in. */
export const requireReason = (reason: string, what: string): Effect.Effect<void, Refusal> =>
  reason === Wording.REASON_BLANK
    ? Effect.fail(new Refusal({ message: `Replace ${reason} with the reason ${what}: reviewers will read it.` }))
    : Effect.void

export const checkoutOf = ({ checkout, folder }: Place): Effect.Effect<string, GitError> =>
  checkout === undefined
    ? Effect.fail(new GitError({ subcommand: "", cwd: folder, reason: { _tag: "NotARepository" } }))
    : Effect.succeed(checkout)

/** The checkout that we stand in, whatever WORKSPACE_JSON_ROOT says. */
export const currentCheckout: Effect.Effect<string, GitError, Rulebook | Settings> = Effect.gen(function* () {
  const { place } = yield* Rulebook
  const { cwd } = yield* Settings
  return yield* checkoutOf(yield* place(cwd))
})

/** A typed path, against the current folder. A name that exists as typed is taken so, backslashes and all. */
const resolve = Effect.fnUntraced(function* (typed: string) {
  const disk = yield* Disk
  const { cwd } = yield* Settings
  const literal = Path.resolve(cwd, typed)
  const path = (yield* disk.lstat(literal)) ? literal : Path.resolve(cwd, Key.asMeant(typed))
  return { path, kind: (yield* disk.lstat(path))?.kind }
})

export const isFile = (typed: string): Effect.Effect<boolean, never, Disk | Settings> =>
  Effect.map(resolve(typed), ({ kind }) => kind !== undefined && kind !== "folder")

/** The file need not exist, since a change may add or delete it. */
export const file = Effect.fn("Arguments.file")(function* (
  typed: string,
): Effect.fn.Return<Resolved, Refusal, Disk | Rulebook | Settings> {
  const rulebook = yield* Rulebook
  const { path, kind } = yield* resolve(typed)
  if (kind !== "folder") return yield* rulebook.resolve(path)
  return yield* new Refusal({ message: `${Text.fileName(typed)} is a folder. Name the files in it.` })
})

export const keyIn = Effect.fn("Arguments.keyIn")(function* (root: string, typed: string) {
  const key = Key.fromHost(root, (yield* file(typed)).path)
  return key ?? (yield* new Refusal({ message: `${Text.fileName(typed)} is not a file under ${Text.fileName(root)}.` }))
})

/** For a rule about a file, where a typing slip would make a rule that never fires. */
export const existingKeyIn = Effect.fn("Arguments.existingKeyIn")(function* (root: string, typed: string) {
  const key = yield* keyIn(root, typed)
  if ((yield* isFile(typed)) || (yield* Sparse.leftOut(root)).has(key)) return key
  return yield* new Refusal({
    message: `${Text.fileName(typed)} does not exist. Paths are relative to the current folder.`,
  })
})

/** Splits a typed folder or glob into the folder that it starts in and the rest. Undefined for a file. */
const asPattern = Effect.fnUntraced(function* (typed: string) {
  const rulebook = yield* Rulebook
  const { path, kind } = yield* resolve(typed)
  if (kind === "folder") return { place: yield* rulebook.place(path), rest: "", isAtAnyDepth: false }
  const meant = typed.replaceAll("\\", "/")
  if (kind !== undefined || !(meant.endsWith("/") || Pattern.isGlob(meant))) return undefined
  const base = meant.startsWith("./") && Pattern.baseOf(meant) === "" ? "./" : Pattern.baseOf(meant)
  const place = yield* rulebook.place((yield* resolve(base)).path)
  return { place, rest: meant.slice(base.length), isAtAnyDepth: Pattern.isAtAnyDepth(meant) }
})

/** A typed file, folder or glob, as a pattern under the root. A glob with no slash reaches every depth from here. */
export const patternIn = Effect.fn("Arguments.patternIn")(function* (root: string, typed: string) {
  const split = yield* asPattern(typed)
  if (split === undefined) return yield* keyIn(root, typed)
  const { place, rest, isAtAnyDepth } = split
  if (!Key.isWithin(root, place.folder))
    return yield* new Refusal({ message: `${Text.fileName(typed)} is not under ${Text.fileName(root)}.` })
  const folder = Key.fromHost(root, place.folder)
  const atTheRoot = isAtAnyDepth ? rest : Pattern.fromTheTop(rest || "**")
  const pattern = folder === undefined ? atTheRoot : `${folder}/${isAtAnyDepth ? "**/" : ""}${rest}`
  if (Pattern.isPattern(pattern)) return pattern
  return yield* new Refusal({ message: `${Text.quote(typed)} cannot be used: it ${Pattern.flawOf(pattern)}.` })
})

/** The same, where a single file must exist. */
export const existingPatternIn = Effect.fn("Arguments.existingPatternIn")(function* (root: string, typed: string) {
  const pattern: Pattern.Pattern = yield* patternIn(root, typed)
  return Pattern.isFile(pattern) ? yield* existingKeyIn(root, typed) : pattern
})

/** Creating afresh what a sparse checkout only hides would replace the team's copy at the next commit. */
export const requireCheckedOut = Effect.fn("Arguments.requireCheckedOut")(function* (
  root: string,
  path: string,
): Effect.fn.Return<void, GitError | Refusal, Disk | Repository> {
  const disk = yield* Disk
  for (const name of yield* Sparse.leftOut(root, path)) {
    if (yield* disk.lstat(Key.toHost(root, name))) continue
    return yield* new Refusal({
      message: `${Text.fileName(name)} is in the repository, but this sparse checkout leaves it out. Run git sparse-checkout add ${Shell.word(Path.posix.dirname(name))} first.`,
    })
  }
})

export interface Target extends Pick<Rules, "file" | "root" | "checkout"> {
  /** Absent if the artifact does not exist yet. */
  readonly rules?: Rules
}

/** The artifact that a write at this place goes to, whether or not it exists yet. */
export const targetAt = (
  place: Place,
): Effect.Effect<Target, ArtifactBroken | GitError | Refusal, Disk | Repository | Rulebook> =>
  Effect.gen(function* () {
    const rulebook = yield* Rulebook
    const explicit = place.candidates.find(({ isExplicit }) => isExplicit)
    const rules = yield* explicit
      ? Effect.catchTag(rulebook.rulesAt(place), BROKEN, Log.noting("an artifact that may be yet to write", undefined))
      : rulebook.rulesAt(place)
    if (rules !== undefined) return { file: rules.file, root: rules.root, checkout: place.checkout, rules }
    const root = place.checkout ?? rulebook.start.folder
    if (explicit === undefined) yield* requireCheckedOut(root, Location.CANONICAL)
    return { ...(explicit ?? { file: Key.toHost(root, Location.CANONICAL), root }), checkout: place.checkout }
  })

/** Where a typed file, folder or glob lies. */
const placeOf = Effect.fn("Arguments.placeOf")(function* (typed: string) {
  return ((yield* asPattern(typed)) ?? (yield* file(typed))).place
})

/** The artifact that a rule about it goes to. */
export const targetFor = (typed: string) => Effect.flatMap(placeOf(typed), targetAt)

/** The same for a waiver or a dismissal. Those make sense only where an artifact, or local mining, gives findings. */
export const targetForException = Effect.fn("Arguments.targetForException")(function* (typed: string) {
  const rulebook = yield* Rulebook
  const place = yield* placeOf(typed)
  const target = yield* targetAt(place)
  const isJudged = target.rules ?? (place.checkout && (yield* LocalRules.wantedIn(place.checkout, undefined)))
  if (!isJudged) yield* rulebook.requireRules(place)
  return target
})
