/** Turns a commit into evidence for a rule. */
import * as Data from "effect/Data"
import * as Effect from "effect/Effect"
import { citeCommit } from "../../domain/evidence/Proof.ts"
import * as Key from "../../domain/Key.ts"
import * as Pattern from "../../domain/rules/Pattern.ts"
import * as Text from "../../domain/Text.ts"
import * as CommitFacts from "../git/CommitFacts.ts"
import { Repository } from "../git/Repository.ts"
import { EvidenceVerifier } from "./EvidenceVerifier.ts"

/** The files that a rule names: its subject, and then any partners. */
export type RuleFiles = readonly [subject: Pattern.Pattern, ...partners: ReadonlyArray<Pattern.Pattern>]

export class CommitUnknown extends Data.TaggedError("CommitUnknown")<{ readonly revision: string }> {
  override get message(): string {
    return `--commit ${Text.quote(this.revision)} names no commit here.`
  }
}

export class CommitUnrelated extends Data.TaggedError("CommitUnrelated")<{
  readonly commit: string
  readonly files: RuleFiles
}> {
  readonly remedy: string = "Pick one from git log --follow for that file, or use --note."

  override get message(): string {
    return `Commit ${this.commit.slice(0, 7)} does not change ${this.files.map(Text.fileName).join(" or ")}. ${this.remedy}`
  }
}

/**
 * Returns evidence that cites a commit, once the verifier has reproduced it. The commit must change one of the rule's
 * files, or its subject under a former name.
 */
export const cite = Effect.fn("Citation.cite")(function* (root: string, files: RuleFiles, revision: string) {
  const repository = yield* Repository
  const verifier = yield* EvidenceVerifier
  const commit = yield* repository.resolve(root, revision)
  if (commit === undefined) return yield* new CommitUnknown({ revision })

  const { title, isMerge, changed } = yield* CommitFacts.read(root, commit)
  const [subject] = files
  const matching = files.flatMap((pattern) => changed.find(Pattern.matcher(pattern)) ?? [])
  const attempts = [
    ...matching.map((file) => ({ file, record: citeCommit(title, commit, file, isMerge) })),
    { file: subject, record: citeCommit(title, commit, undefined, isMerge) },
  ]
  const verify = yield* verifier.begin
  for (const { file, record } of attempts) {
    const [checked] = Key.isKey(file) ? yield* verify(root, file, [record]) : []
    if (checked?.verification?.status === "reproduced") return record
  }
  return yield* new CommitUnrelated({ commit, files })
})
