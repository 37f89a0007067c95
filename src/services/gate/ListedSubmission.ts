/** Submits the files that a person, a script or a hook manager names. */
import * as Effect from "effect/Effect"
import { type Change, pathsOf } from "../change/Change.ts"
import * as Listed from "../change/Listed.ts"
import * as Staged from "../change/Staged.ts"
import * as Log from "../system/Log.ts"
import { Settings } from "../system/Settings.ts"
import { Rulebook } from "../workspace/Rulebook.ts"
import * as Amending from "./Amending.ts"
import * as MistypedPaths from "./MistypedPaths.ts"
import { missingPaths, sentenceNaming } from "./PathNotes.ts"
import type { Submission } from "./Submission.ts"

/** Makes the listed files one part of the staged work, so that a partner which is staged counts as changed. */
const partOf = (staged: Change, listed: Change): Change => ({
  ...listed,
  covered: Effect.fnUntraced(function* (paths, since) {
    const changed = new Set(pathsOf(staged))
    const isSubstantial = (path: string) => Effect.map(staged.isCosmetic(path), (isCosmetic) => !isCosmetic)
    return new Set([
      ...(yield* Effect.filter(
        paths.filter((path) => changed.has(path)),
        isSubstantial,
      )),
      ...(yield* listed.covered(paths, since)),
      ...(yield* staged.covered(paths, since)),
    ])
  }),
  earlier: staged.earlier,
})

/** Whether some listed file is staged as it stands on disk. If not, the index belongs to some other work. */
const overlaps = (staged: Change, listed: Change): boolean => {
  const isDeleted = new Map(staged.files.map(({ path, status }) => [path, status === "deleted"]))
  return listed.files.some(({ path, status }) => status !== "deleted" && isDeleted.get(path) === false)
}

/**
 * A hook manager hands over a commit's files in batches, and leaves out deleted ones. So while git is running a commit
 * hook, or pre-commit is running, a partner that is staged is not missing. Elsewhere the list is the whole change.
 */
export const fromPaths = Effect.fn("ListedSubmission.fromPaths")(function* (paths: ReadonlyArray<string>) {
  const { env } = yield* Settings
  const { start } = yield* Rulebook
  const { checkout } = start
  const listed = yield* Listed.change(paths)
  const staged = yield* Effect.cached(
    checkout === undefined
      ? Effect.undefined
      : Amending.amendedFiles(checkout).pipe(
          Effect.flatMap((amended) => Staged.change(checkout, amended)),
          Effect.map((change) => (overlaps(change, listed) ? change : undefined)),
          // Going on without the staged files can only make more partners missing, so it lets nothing through.
          Effect.catchTag(["AmendedUnknown", "GitError"], Log.noting("the staged files", undefined)),
        ),
  )
  const isInCommitHook = env.GIT_INDEX_FILE !== undefined || env.PRE_COMMIT === "1"
  const commit = isInCommitHook ? yield* staged : undefined
  return {
    change: commit ? partOf(commit, listed) : listed,
    notesOn: Effect.fnUntraced(function* (verdict, refused, base) {
      const missing = missingPaths(refused)
      const stagedChange = missing.size > 0 ? yield* staged : undefined
      const unnamed = stagedChange ? pathsOf(stagedChange).filter((path) => missing.has(path)) : []
      return [
        ...sentenceNaming("Staged but not named, so counted only by check --staged", unnamed, base),
        ...(yield* MistypedPaths.notesOn(listed, verdict, base)),
      ]
    }),
  } satisfies Submission
})
