/**
 * The EvidenceVerifier that re-runs recorded git commands. It has a file of its own so that the hook does not load it.
 */
import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Result from "effect/Result"
import * as Location from "../../domain/artifact/Location.ts"
import * as EvidenceCommand from "../../domain/evidence/EvidenceCommand.ts"
import * as Proof from "../../domain/evidence/Proof.ts"
import type { Key } from "../../domain/Key.ts"
import * as Limits from "../../domain/Limits.ts"
import type { Evidence } from "../../domain/rules/Evidence.ts"
import * as Pattern from "../../domain/rules/Pattern.ts"
import type { Verification } from "../../domain/verdict/Verdict.ts"
import * as EvidenceRuns from "../git/EvidenceRuns.ts"
import { Git } from "../git/Git.ts"
import type { GitError } from "../git/GitError.ts"
import { EvidenceVerifier, type Verify } from "./EvidenceVerifier.ts"

const refused = (reason: string): Verification => ({ status: "refused", reason })
const notReproduced = (reason: string): Verification => ({ status: "not reproduced", reason })

const REPRODUCED: Verification = { status: "reproduced", reason: "git printed the recorded output for this file" }

/** Runs a recorded command, and checks that it still prints `output` and that the output is about the file `key`. */
const rerun = Effect.fnUntraced(
  function* (
    root: string,
    key: string,
    command: EvidenceCommand.EvidenceCommand,
    output: string,
  ): Effect.fn.Return<Verification, GitError, Git> {
    // Outside a repository, git diff would compare any two files.
    if (command.subcommand === "diff") yield* EvidenceRuns.requireRepository(root)
    if (!Proof.shows(yield* EvidenceRuns.outputOf(root, command), output)) {
      return notReproduced("the command no longer prints the recorded output")
    }
    const isAbout = Effect.fnUntraced(function* (name: string) {
      const narrowed = Proof.narrowTo(command, name)
      if (EvidenceCommand.isSame(narrowed, command)) return true
      return Proof.shows(yield* EvidenceRuns.outputIfAny(root, narrowed), output)
    })
    if (yield* isAbout(key)) return REPRODUCED
    for (const name of yield* EvidenceRuns.formerNames(root, key)) if (yield* isAbout(name)) return REPRODUCED
    return notReproduced("the output does not come from this file or its history")
  },
  Effect.catchTag("GitError", ({ message }) => Effect.succeed(notReproduced(message.replace(/\.$/, "")))),
)

const make = Effect.gen(function* () {
  const git = yield* Git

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
      return yield* rerun(root, cited ?? key, parsed.success, output).pipe(
        Effect.provideService(Git, git),
        Effect.timeoutOrElse({ duration: millisLeft, orElse: () => Effect.succeed(outOfTime) }),
      )
    })

    return (root, key, evidence, alsoAbout = []) =>
      Effect.forEach(evidence, (record) =>
        Effect.map(check(root, key, record, alsoAbout), (verification) => ({ ...record, verification })),
      )
  })

  return EvidenceVerifier.of({ begin })
})

export const layerNoDeps: Layer.Layer<EvidenceVerifier, never, Git> = Layer.effect(EvidenceVerifier, make)
