/** Submits the staged change. It is judged by the rules in the working tree, so a waiver counts before it is staged. */
import * as Effect from "effect/Effect"
import * as Location from "../../domain/artifact/Location.ts"
import { withUnixEndings } from "../../domain/change/Diff.ts"
import * as Key from "../../domain/Key.ts"
import * as Limits from "../../domain/Limits.ts"
import type { Verdict } from "../../domain/verdict/Verdict.ts"
import { type Change, pathsOf } from "../change/Change.ts"
import * as Staged from "../change/Staged.ts"
import * as WorkingTree from "../change/WorkingTree.ts"
import { Repository } from "../git/Repository.ts"
import { INDEX } from "../git/Sides.ts"
import { Disk } from "../system/Disk.ts"
import * as Log from "../system/Log.ts"
import * as Amending from "./Amending.ts"
import { missingPaths, sentenceNaming, worthMentioning } from "./PathNotes.ts"
import * as StoredArtifact from "./StoredArtifact.ts"
import type { Submission } from "./Submission.ts"

/** Fails if the change stages an artifact that the hook could not read. */
const requireSoundArtifacts = Effect.fnUntraced(function* (checkout: string, change: Change) {
  for (const file of pathsOf(change).filter(Location.isPossibleName)) {
    const { flaw } = StoredArtifact.decode(file, yield* StoredArtifact.bytesAt(checkout, INDEX, file))
    if (flaw === undefined) continue
    return yield* new StoredArtifact.StoredArtifactBroken({
      name: Key.relativeTo(checkout, file),
      where: "as it is staged",
      flaw,
      remedy: "Repair it, and stage it again.",
    })
  }
})

const comparable = (bytes: Uint8Array | undefined): string | undefined => bytes && withUnixEndings(bytes)

/** Finds the artifacts that cover this change, and whose working copy differs from the staged one. */
const unstagedRules = Effect.fnUntraced(function* (checkout: string, change: Change, { findings }: Verdict) {
  const disk = yield* Disk
  const repository = yield* Repository
  const tracked = (yield* repository.artifacts(checkout))
    .map((name) => Key.toHost(checkout, name))
    .filter((file) => change.files.some(({ path }) => Key.isWithin(Location.rootOf(file), path)))
  const files = [...new Set([...findings.map(({ rules }) => rules.file), ...tracked])].filter((file) =>
    Key.isWithin(checkout, file),
  )
  const staged = yield* repository.filesAt(
    checkout,
    INDEX,
    files.map((file) => Key.relativeTo(checkout, file)),
  )
  const working = yield* Effect.forEach(files, (file) =>
    Effect.catchTag(
      disk.readBytes(file, Limits.artifactBytes),
      "DiskError",
      Log.noting("an artifact's working copy", undefined),
    ),
  )
  return files.filter((_, index) => comparable(staged[index]) !== comparable(working[index]))
})

export const inCheckout = Effect.fn("StagedSubmission.inCheckout")(function* (checkout: string) {
  const change = yield* Staged.change(checkout, yield* Amending.amendedFiles(checkout))
  yield* requireSoundArtifacts(checkout, change)
  const counted = new Set(yield* change.earlier([checkout], "conversation"))
  const unstaged = Effect.map(WorkingTree.compare(checkout), (working) =>
    pathsOf(working).filter((path) => !counted.has(path) && !Location.isPossibleName(path)),
  )
  return {
    change,
    notesOn: Effect.fnUntraced(function* (verdict, refused, base) {
      const partners = [...missingPaths(refused)].map((path) => Key.relativeTo(checkout, path))
      const differing = yield* unstagedRules(checkout, change, verdict)
      return [
        ...(yield* Amending.offer(checkout, partners)),
        ...sentenceNaming("Not staged, so not counted", yield* worthMentioning(unstaged, verdict), base),
        ...sentenceNaming(
          "The rules were read from the working tree, and differ from the staged ones",
          differing,
          base,
        ),
      ]
    }),
  } satisfies Submission
})
