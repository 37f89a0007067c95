/** Turning what was typed into files and rules. */
import * as Path from "node:path"
import * as Flag from "effect/cli/Flag"
import * as Effect from "effect/Effect"
import * as Location from "../../domain/artifact/Location.ts"
import * as Key from "../../domain/Key.ts"
import * as Text from "../../domain/Text.ts"
import type { Rules } from "../../domain/verdict/Verdict.ts"
import { GitError } from "../../services/git/Git.ts"
import type { Repository } from "../../services/git/Repository.ts"
import * as Sparse from "../../services/git/Sparse.ts"
import type { Place } from "../../services/rules/RootLocator.ts"
import { type Book, type Pinned, type Resolved, Rulebook } from "../../services/rules/Rulebook.ts"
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

export const openBook = (pinned?: Pinned): Effect.Effect<Book, never, Rulebook | Settings> =>
  Settings.use(({ cwd }) => Rulebook.use((rulebook) => rulebook.open(cwd, pinned)))

export const checkoutOf = ({ checkout, folder }: Place): Effect.Effect<string, GitError> =>
  checkout === undefined
    ? Effect.fail(new GitError({ subcommand: "", cwd: folder, reason: { _tag: "NotARepository" } }))
    : Effect.succeed(checkout)

/** The checkout that we stand in, whatever WORKSPACE_JSON_ROOT says. */
export const currentCheckout: Effect.Effect<string, GitError, Rulebook | Settings> = Effect.gen(function* () {
  return yield* checkoutOf(yield* (yield* openBook()).place((yield* Settings).cwd))
})

/** A typed path, against the current folder. The file need not exist, since a change may add or delete it. */
export const file = Effect.fn("Arguments.file")(function* (
  book: Book,
  typed: string,
): Effect.fn.Return<Resolved, Refusal, Disk | Settings> {
  const disk = yield* Disk
  const { cwd } = yield* Settings
  const literal = Path.resolve(cwd, typed)
  const resolved = yield* book.resolve((yield* disk.lstat(literal)) ? literal : Path.resolve(cwd, Key.asMeant(typed)))
  if ((yield* disk.lstat(resolved.path))?.kind !== "folder") return resolved
  return yield* new Refusal({ message: `${Text.fileName(typed)} is a folder. Name the files in it.` })
})

export const keyIn = Effect.fn("Arguments.keyIn")(function* (book: Book, root: string, typed: string) {
  const key = Key.fromHost(root, (yield* file(book, typed)).path)
  return key ?? (yield* new Refusal({ message: `${Text.fileName(typed)} is not a file under ${Text.fileName(root)}.` }))
})

/** For a rule about a file, where a typing slip would make a rule that never fires. */
export const existingKeyIn = Effect.fn("Arguments.existingKeyIn")(function* (book: Book, root: string, typed: string) {
  const key = yield* keyIn(book, root, typed)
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
      message: `${Text.fileName(name)} is in the repository, but this sparse checkout leaves it out. Run git sparse-checkout add ${Location.FOLDER} .codex first.`,
    })
  }
})

/** The artifact that a write at this place goes to, whether or not it exists yet. */
export const targetAt = (
  book: Book,
  place: Place,
): Effect.Effect<
  Pick<Rules, "file" | "root"> & { readonly rules?: Rules },
  ArtifactBroken | Refusal,
  Disk | Repository
> =>
  Effect.gen(function* () {
    const explicit = place.candidates.find(({ isExplicit }) => isExplicit)
    const rules = yield* explicit ? Effect.orElseSucceed(book.rulesAt(place), () => undefined) : book.rulesAt(place)
    if (rules !== undefined) return { file: rules.file, root: rules.root, rules }
    const root = place.checkout ?? book.start.folder
    if (explicit === undefined) yield* requireCheckedOut(root, Location.CANONICAL)
    return explicit ?? { file: Key.toHost(root, Location.CANONICAL), root }
  })
