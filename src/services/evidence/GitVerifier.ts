/** The EvidenceVerifier that re-runs recorded git commands. It stands apart so that the hook does not even load it. */
import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Result from "effect/Result"
import * as Location from "../../domain/artifact/Location.ts"
import * as EvidenceCommand from "../../domain/evidence/EvidenceCommand.ts"
import * as Proof from "../../domain/evidence/Proof.ts"
import * as Porcelain from "../../domain/git/Porcelain.ts"
import type { Key } from "../../domain/Key.ts"
import * as Limits from "../../domain/Limits.ts"
import type { Evidence } from "../../domain/rules/Evidence.ts"
import * as Pattern from "../../domain/rules/Pattern.ts"
import type { Verification } from "../../domain/verdict/Verdict.ts"
import { Git, type GitError, orNo } from "../git/Git.ts"
import { EvidenceVerifier, type Verify } from "./EvidenceVerifier.ts"

const refused = (reason: string): Verification => ({ status: "refused", reason })
const notReproduced = (reason: string): Verification => ({ status: "not reproduced", reason })

const make = Effect.gen(function* () {
  const git = yield* Git

  const run = (root: string, args: ReadonlyArray<string>): Effect.Effect<string, GitError> =>
    git.run(root, args, { untrusted: true, millis: Limits.evidenceCommandMillis, bytes: Limits.evidenceOutputBytes })

  const rerun = Effect.fnUntraced(
    function* (
      root: string,
      key: string,
      command: EvidenceCommand.EvidenceCommand,
      output: string,
    ): Effect.fn.Return<Verification, GitError> {
      // Outside a repository, git diff would compare any two files.
      if (command.subcommand === "diff") yield* run(root, ["rev-parse", "--git-dir"])
      const asWritten = EvidenceCommand.toArguments(command)
      if (!Proof.shows(yield* run(root, asWritten), output)) {
        return notReproduced("the command no longer prints the recorded output")
      }
      const isTiedTo = Effect.fnUntraced(function* (name: string) {
        const narrowed = EvidenceCommand.toArguments(Proof.narrowTo(command, name))
        if (narrowed.join("\0") === asWritten.join("\0")) return true
        return Proof.shows((yield* orNo(run(root, narrowed))) ?? "", output)
      })
      const reproduced: Verification = { status: "reproduced", reason: "git printed the recorded output for this file" }
      if (yield* isTiedTo(key)) return reproduced
      const renames = [
        "log",
        "--follow",
        "--diff-filter=R",
        "--name-status",
        "--relative",
        "--format=",
        "-z",
        "--",
        Proof.literalPath(key),
      ]
      const formerNames = Porcelain.fields((yield* orNo(run(root, renames))) ?? "").filter(
        (_, index) => index % 3 === 1,
      )
      for (const name of formerNames) if (yield* isTiedTo(name)) return reproduced
      return notReproduced("the output does not come from this file or its history")
    },
    Effect.catchTag("GitError", (error) => Effect.succeed(notReproduced(error.message.replace(/\.$/, "")))),
  )

  const begin = Effect.map(Clock.currentTimeMillis, (started): Verify => {
    let commandsLeft = Limits.evidenceCommandsPerCall
    const outOfTime = refused(`this call has used its ${Limits.verifyMillis / 1000} s for verifying`)

    const check = Effect.fnUntraced(function* (
      root: string,
      key: Key,
      { command, output = "" }: Evidence,
      alsoAbout: ReadonlyArray<Pattern.Pattern>,
    ): Effect.fn.Return<Verification> {
      if (command === undefined) return notReproduced("no command is recorded")
      if (Location.isStandardName(key)) return refused("the artifact cannot be its own evidence")
      const parsed = EvidenceCommand.parse(command, output)
      if (Result.isFailure(parsed)) return refused(parsed.failure)
      if (commandsLeft-- <= 0)
        return refused(`this call has run its ${Limits.evidenceCommandsPerCall} evidence commands`)
      const millisLeft = started + Limits.verifyMillis - (yield* Clock.currentTimeMillis)
      if (millisLeft <= 0) return outOfTime
      const cited = parsed.success.paths
        .map((path) => path.replace(/^:\(literal\)/, ""))
        .find((path) => alsoAbout.some((pattern) => Pattern.matcher(pattern)(path)))
      return yield* Effect.timeoutOrElse(rerun(root, cited ?? key, parsed.success, output), {
        duration: millisLeft,
        orElse: () => Effect.succeed(outOfTime),
      })
    })

    return (root, key, evidence, alsoAbout = []) =>
      Effect.forEach(evidence, (record) =>
        Effect.map(check(root, key, record, alsoAbout), (verification) => ({ ...record, verification })),
      )
  })

  return EvidenceVerifier.of({ begin })
})

export const layerNoDeps: Layer.Layer<EvidenceVerifier, never, Git> = Layer.effect(EvidenceVerifier, make)
