import * as Argument from "effect/cli/Argument"
import * as Command from "effect/cli/Command"
import * as Flag from "effect/cli/Flag"
import * as Effect from "effect/Effect"
import * as Amend from "../../../domain/artifact/Amend.ts"
import * as Key from "../../../domain/Key.ts"
import * as Text from "../../../domain/Text.ts"
import { citeCommit } from "../../../domain/verdict/Proof.ts"
import { Git } from "../../../services/git/Git.ts"
import { Repository } from "../../../services/git/Repository.ts"
import { ArtifactWriter } from "../../../services/rules/ArtifactWriter.ts"
import { EvidenceVerifier } from "../../../services/rules/EvidenceVerifier.ts"
import { WorkspaceLoader } from "../../../services/rules/WorkspaceLoader.ts"
import { Settings } from "../../../services/system/Settings.ts"
import * as Arguments from "../Arguments.ts"
import { Refusal } from "../Failure.ts"
import { print } from "../Output.ts"

/** Only a triple that the verifier reproduces now is worth storing. */
const cite = Effect.fn("record.cite")(function* (root: string, key: Key.Key, revision: string) {
  const repository = yield* Repository
  const commit = yield* repository.resolve(root, revision)
  if (commit === undefined)
    return yield* new Refusal({ message: `--commit ${Text.quote(revision)} names no commit here.` })
  const claim = (yield* (yield* Git).run(root, [
    "log",
    "-1",
    "--abbrev=7",
    "--format=%h (%cs): %s",
    commit,
    "--",
  ])).trim()
  const verify = yield* (yield* EvidenceVerifier).begin
  const isMerge = (yield* repository.resolve(root, `${commit}^2`)) !== undefined
  for (const triple of [key, undefined].map((name) => citeCommit(claim, commit, name, isMerge))) {
    const [checked] = yield* verify(root, key, [triple])
    if (checked?.verification?.status === "reproduced") return triple
  }
  return yield* new Refusal({
    message: `Commit ${commit.slice(0, 7)} does not change ${Text.fileName(key)}. Pick one from git log --follow for that file, or use --note.`,
  })
})

export const record = Command.make(
  "record",
  {
    file: Argument.String("file").pipe(Argument.withDescription("The fragile file")),
    reason: Arguments.text("reason", "text", "Why it is fragile"),
    partners: Arguments.text("partner", "path", "A file that must change with it; may be repeated").pipe(
      Flag.atLeast(0),
    ),
    commits: Arguments.text("commit", "rev", "A commit to cite as evidence; may be repeated").pipe(Flag.atLeast(0)),
    notes: Arguments.text("note", "text", "Evidence in words; may be repeated").pipe(Flag.atLeast(0)),
  },
  Effect.fn("record")(function* ({ file, reason, commits, notes, ...typed }) {
    const target = yield* Arguments.targetAt((yield* Arguments.file(file)).place)
    const key = yield* Arguments.existingKeyIn(target.root, file)
    const partners = [
      ...new Set(yield* Effect.forEach(typed.partners, (partner) => Arguments.existingKeyIn(target.root, partner))),
    ]
    if (partners.includes(key)) return yield* new Refusal({ message: "A file cannot be its own partner." })
    const cited = yield* Effect.forEach(new Set(commits), (revision) => cite(target.root, key, revision))
    const evidence = [...cited, ...[...new Set(notes)].map((claim) => ({ claim }))]
    yield* (yield* ArtifactWriter).amend(target.file, [Amend.record({ key, reason, partners, evidence })])

    const { recorded } = yield* (yield* WorkspaceLoader).load(target.file)
    const all = [...new Set(recorded.groups(key).flatMap(({ files }) => files))].filter((partner) => partner !== key)
    const hasEvidence = (file: Key.Key): boolean => (recorded.fragility(file)?.evidence.length ?? 0) > 0
    const isEvidenced = hasEvidence(key)
    const bound = partners.filter(hasEvidence)
    const without = `A change to it without ${Text.listSome(all, 5, Text.fileName)}`
    yield* print([
      `Recorded ${Text.fileName(key)} as fragile [tier ${isEvidenced ? "OBSERVED" : "ASSERTED"}] in ${Text.fileName(Key.relativeTo((yield* Settings).cwd, target.file))}.`,
      all.length === 0
        ? "It has no recorded partner, so a change to it draws only a notice. Add one with --partner."
        : isEvidenced
          ? `${without} is denied.`
          : `${without} draws a warning. To deny it, add evidence with --commit or --note.`,
      ...(bound.length === 0
        ? []
        : [
            `Partners go both ways, so a change to ${Text.listSome(bound, 5, Text.fileName)} without ${Text.fileName(key)} is denied.`,
          ]),
    ])
  }),
).pipe(Command.withDescription("Add a rule: a fragile file, its partners and the evidence"))
