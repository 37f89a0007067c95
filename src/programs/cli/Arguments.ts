/** Turning what was typed into files and rules. */
import * as Path from "node:path"
import * as Flag from "effect/cli/Flag"
import * as Effect from "effect/Effect"
import * as Location from "../../domain/artifact/Location.ts"
import * as Key from "../../domain/Key.ts"
import * as Shell from "../../domain/Shell.ts"
import * as Text from "../../domain/Text.ts"
import type { Rules } from "../../domain/verdict/Verdict.ts"
import { GitError } from "../../services/git/Git.ts"
import type { Repository } from "../../services/git/Repository.ts"
import * as Sparse from "../../services/git/Sparse.ts"
import type { Place } from "../../services/rules/RootLocator.ts"
import { type Resolved, Rulebook } from "../../services/rules/Rulebook.ts"
import type { ArtifactBroken } from "../../services/rules/WorkspaceLoader.ts"
import { Disk } from "../../services/system/Disk.ts"
import { Settings } from "../../services/system/Settings.ts"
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

/** Stands in until the last callers have moved to the service. */
export const openBook = () => Settings.use(({ cwd }) => Rulebook.from(cwd)(Rulebook.useSync((rulebook) => rulebook)))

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

/** A typed path, against the current folder. The file need not exist, since a change may add or delete it. */
export const file = Effect.fn("Arguments.file")(function* (
  typed: string,
): Effect.fn.Return<Resolved, Refusal, Disk | Rulebook | Settings> {
  const rulebook = yield* Rulebook
  const disk = yield* Disk
  const { cwd } = yield* Settings
  const literal = Path.resolve(cwd, typed)
  const resolved = yield* rulebook.resolve(
    (yield* disk.lstat(literal)) ? literal : Path.resolve(cwd, Key.asMeant(typed)),
  )
  if ((yield* disk.lstat(resolved.path))?.kind !== "folder") return resolved
  return yield* new Refusal({ message: `${Text.fileName(typed)} is a folder. Name the files in it.` })
})

export const keyIn = Effect.fn("Arguments.keyIn")(function* (root: string, typed: string) {
  const key = Key.fromHost(root, (yield* file(typed)).path)
  return key ?? (yield* new Refusal({ message: `${Text.fileName(typed)} is not a file under ${Text.fileName(root)}.` }))
})

/** For a rule about a file, where a typing slip would make a rule that never fires. */
export const existingKeyIn = Effect.fn("Arguments.existingKeyIn")(function* (root: string, typed: string) {
  const key = yield* keyIn(root, typed)
  if ((yield* (yield* Disk).lstat(Key.toHost(root, key))) || (yield* Sparse.leftOut(root)).has(key)) return key
  return yield* new Refusal({
    message: `${Text.fileName(typed)} does not exist. Paths are relative to the current folder.`,
  })
})

/** Creating afresh what a sparse checkout only hides would replace the team's copy at the next commit. */
export const requireCheckedOut = Effect.fn("Arguments.requireCheckedOut")(function* (
  root: string,
  path: string,
): Effect.fn.Return<void, Refusal, Disk | Repository> {
  const disk = yield* Disk
  for (const name of yield* Sparse.leftOut(root, path)) {
    if (yield* disk.lstat(Key.toHost(root, name))) continue
    return yield* new Refusal({
      message: `${Text.fileName(name)} is in the repository, but this sparse checkout leaves it out. Run git sparse-checkout add ${Shell.word(Path.posix.dirname(name))} first.`,
    })
  }
})

/** The artifact that a write at this place goes to, whether or not it exists yet. */
export const targetAt = (
  place: Place,
): Effect.Effect<
  Pick<Rules, "file" | "root"> & { readonly rules?: Rules },
  ArtifactBroken | Refusal,
  Disk | Repository | Rulebook
> =>
  Effect.gen(function* () {
    const rulebook = yield* Rulebook
    const explicit = place.candidates.find(({ isExplicit }) => isExplicit)
    const rules = yield* explicit
      ? Effect.orElseSucceed(rulebook.rulesAt(place), () => undefined)
      : rulebook.rulesAt(place)
    if (rules !== undefined) return { file: rules.file, root: rules.root, rules }
    const root = place.checkout ?? rulebook.start.folder
    if (explicit === undefined) yield* requireCheckedOut(root, Location.CANONICAL)
    return explicit ?? { file: Key.toHost(root, Location.CANONICAL), root }
  })
