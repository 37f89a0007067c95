/** Checks evidence against the repository. Nothing else can raise a tier to VERIFIED. */
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import type { Key } from "../../domain/Key.ts"
import type { Evidence } from "../../domain/rules/Evidence.ts"
import type { Pattern } from "../../domain/rules/Pattern.ts"
import type { CheckedEvidence } from "../../domain/verdict/Verdict.ts"

/** Checks one file's evidence. All calls of one Verify share one limit on commands and time. */
export type Verify = (
  root: string,
  key: Key,
  evidence: ReadonlyArray<Evidence>,
  /** For a rule about several files: a command may be about any file that these match, in place of `key`. */
  alsoAbout?: ReadonlyArray<Pattern>,
) => Effect.Effect<ReadonlyArray<CheckedEvidence>>

export class EvidenceVerifier extends Context.Service<EvidenceVerifier, { readonly begin: Effect.Effect<Verify> }>()(
  "workspacejson-codex/services/EvidenceVerifier",
) {
  /** For hook events, which never run anything that the artifact says. */
  static readonly layerOff: Layer.Layer<EvidenceVerifier> = Layer.succeed(EvidenceVerifier, {
    begin: Effect.succeed<Verify>((_root, _key, evidence) => Effect.succeed(evidence)),
  })
}
