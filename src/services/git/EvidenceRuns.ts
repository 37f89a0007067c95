/** Runs the git commands that an artifact records as evidence. They are untrusted, so each has tight limits. */
import * as Effect from "effect/Effect"
import * as EvidenceCommand from "../../domain/evidence/EvidenceCommand.ts"
import { literalPath } from "../../domain/evidence/Proof.ts"
import * as Porcelain from "../../domain/git/Porcelain.ts"
import * as Limits from "../../domain/Limits.ts"
import { Git } from "./Git.ts"
import { type GitError, orNo } from "./GitError.ts"
import * as Moves from "./Moves.ts"

const LIMITS = { untrusted: true, millis: Limits.evidenceCommandMillis, bytes: Limits.evidenceOutputBytes }

const RENAMES_OF_ONE_FILE = ["log", "--follow", "--diff-filter=R", "--name-status", "--relative", "--format=", "-z"]

type Answer<A> = Effect.Effect<A, GitError, Git>

const run = (root: string, args: ReadonlyArray<string>): Answer<string> => Git.use((git) => git.run(root, args, LIMITS))

const runOrEmpty = (root: string, args: ReadonlyArray<string>): Answer<string> =>
  Git.use((git) => Effect.map(orNo(git.run(root, args, LIMITS)), (output = "") => output))

export const requireRepository = (root: string): Answer<void> => Effect.asVoid(run(root, ["rev-parse", "--git-dir"]))

export const outputOf = (root: string, command: EvidenceCommand.EvidenceCommand): Answer<string> =>
  run(root, EvidenceCommand.toArguments(command))

/** Like `outputOf`, but returns "" if git says that it found nothing. */
export const outputIfAny = (root: string, command: EvidenceCommand.EvidenceCommand): Answer<string> =>
  runOrEmpty(root, EvidenceCommand.toArguments(command))

/** The names that a file had before each of its renames, newest first. */
export const formerNames = (root: string, name: string): Answer<ReadonlyArray<string>> =>
  Effect.map(runOrEmpty(root, [...RENAMES_OF_ONE_FILE, "--", literalPath(name)]), (output) =>
    Moves.parse(Porcelain.fields(output)).map(({ from }) => from),
  )
