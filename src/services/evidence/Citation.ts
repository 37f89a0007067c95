/** Turns a commit into evidence for a rule. */
import * as Data from "effect/Data"
import * as Effect from "effect/Effect"
import { citeCommit } from "../../domain/evidence/Proof.ts"
import * as Key from "../../domain/Key.ts"
import * as Pattern from "../../domain/rules/Pattern.ts"
import * as Text from "../../domain/Text.ts"
import { Git } from "../git/Git.ts"
import { Repository } from "../git/Repository.ts"
import { EvidenceVerifier } from "./EvidenceVerifier.ts"

export class Uncitable extends Data.TaggedError("Uncitable")<{ readonly message: string }> {}

/**
 * The commit must change a file that one of the patterns matches, or the first of them under a former name. Only a
 * record that the verifier reproduces now is worth storing.
 */
export const of = Effect.fn("Citation.of")(function* (
  root: string,
  about: readonly [Pattern.Pattern, ...ReadonlyArray<Pattern.Pattern>],
  revision: string,
) {
  const git = yield* Git
  const repository = yield* Repository
  const verifier = yield* EvidenceVerifier
  const commit = yield* repository.resolve(root, revision)
  if (commit === undefined)
    return yield* new Uncitable({ message: `--commit ${Text.quote(revision)} names no commit here.` })

  const claim = (yield* git.run(root, ["log", "-1", "--abbrev=7", "--format=%h (%cs): %s", commit, "--"])).trim()
  const isMerge = (yield* repository.resolve(root, `${commit}^2`)) !== undefined
  const sides = isMerge ? [`${commit}^`, commit] : ["--root", "--no-commit-id", commit]
  const changed = yield* repository.names(root, ["diff-tree", "-r", "--name-only", "--relative", ...sides, "--"])
  const [subject] = about
  const attempts = [
    ...about.flatMap((pattern) => changed.find(Pattern.matcher(pattern)) ?? []).map((name) => [name, name] as const),
    [subject, undefined] as const,
  ]
  const verify = yield* verifier.begin
  for (const [key, name] of attempts) {
    const record = citeCommit(claim, commit, name, isMerge)
    const [checked] = Key.isKey(key) ? yield* verify(root, key, [record]) : []
    if (checked?.verification?.status === "reproduced") return record
  }
  return yield* new Uncitable({
    message: `Commit ${commit.slice(0, 7)} does not change ${about.map(Text.fileName).join(" or ")}. Pick one from git log --follow for that file, or use --note.`,
  })
})
