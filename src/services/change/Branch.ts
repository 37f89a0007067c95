/** The commits since the merge base with another ref, as a Change, and the rules that stand on that ref. */
import * as Data from "effect/Data"
import * as Effect from "effect/Effect"
import * as Result from "effect/Result"
import * as Location from "../../domain/artifact/Location.ts"
import * as Normalize from "../../domain/artifact/Normalize.ts"
import type { Workspace } from "../../domain/artifact/Workspace.ts"
import * as Key from "../../domain/Key.ts"
import * as Text from "../../domain/Text.ts"
import { Git, orNo } from "../git/Git.ts"
import { Repository } from "../git/Repository.ts"
import { Rulebook } from "../rules/Rulebook.ts"
import { pathsOf } from "./Change.ts"
import * as Committed from "./Committed.ts"

export class BranchUnjudgeable extends Data.TaggedError("BranchUnjudgeable")<{ readonly message: string }> {}

const FETCH_HISTORY = "Fetch the full history: git fetch --unshallow, or fetch-depth: 0 in actions/checkout."

const mergeBaseOf = Effect.fn("Branch.mergeBaseOf")(function* (checkout: string, ref: string) {
  const git = yield* Git
  const repository = yield* Repository
  const isShallow = yield* repository.isShallow(checkout)
  const head = yield* repository.resolve(checkout, "HEAD")
  if (head === undefined)
    return yield* new BranchUnjudgeable({ message: "The repository has no commits yet. Use wjson check --staged." })
  const base = yield* repository.resolve(checkout, ref)
  if (base === undefined) {
    const remedy = isShallow
      ? `This clone is shallow. ${FETCH_HISTORY}`
      : "Check its spelling, or fetch it; in CI it is often origin/<branch>."
    return yield* new BranchUnjudgeable({ message: `--base ${Text.quote(ref)} names no commit here. ${remedy}` })
  }
  const fork = (yield* orNo(git.run(checkout, ["merge-base", base, head])))?.trim()
  if (fork !== undefined) return { head, base, fork }
  const remedy = isShallow ? `This clone is shallow. ${FETCH_HISTORY}` : "Name a ref that this branch grew from."
  return yield* new BranchUnjudgeable({ message: `HEAD and ${Text.quote(ref)} have no merge base. ${remedy}` })
})

export const against = Effect.fn("Branch.against")(function* (checkout: string, ref: string) {
  const repository = yield* Repository
  const rulebook = yield* Rulebook
  const { head, base, fork } = yield* mergeBaseOf(checkout, ref)
  const change = yield* Committed.change("branch", checkout, fork, head)
  const listed = yield* Effect.forEach([head, base], (commit) =>
    repository.names(checkout, ["ls-tree", "-r", "--name-only", commit]),
  )
  const artifacts = new Set([
    ...rulebook.start.candidates.flatMap(({ file }) => (Key.isWithin(checkout, file) ? file : [])),
    ...[...listed.flat().map((name) => Key.toHost(checkout, name)), ...pathsOf(change)].filter(Location.isPossibleName),
  ])

  const parsedAt = (commit: string, file: string) =>
    Effect.map(repository.fileAt(checkout, commit, Key.relativeTo(checkout, file)), (text) =>
      text === undefined ? undefined : Normalize.parse(file, text),
    )
  const baseRules = new Map<string, Workspace | undefined>()
  for (const file of artifacts) {
    const latest = yield* parsedAt(head, file)
    // Merging a broken artifact would switch the gate off for every later branch.
    if (latest && Result.isFailure(latest) && latest.failure._tag === "ArtifactMalformed") return yield* latest.failure
    const standing = yield* parsedAt(base, file)
    if (standing && Result.isFailure(standing) && standing.failure._tag === "ArtifactMalformed") {
      const cause = `${Text.fileName(Key.relativeTo(checkout, file))} is malformed on ${Text.quote(ref)}: ${standing.failure.detail}`
      return yield* new BranchUnjudgeable({ message: `${cause}. No branch can be judged until it is repaired there.` })
    }
    baseRules.set(file, standing && Result.getOrUndefined(standing))
  }
  return { change, baseRules }
})
