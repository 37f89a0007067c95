/** Writes people's entries into an artifact, in the layout of the repository's formatter. */
import * as Effect from "effect/Effect"
import * as Amend from "../../domain/artifact/Amend.ts"
import * as Location from "../../domain/artifact/Location.ts"
import * as Key from "../../domain/Key.ts"
import type { Rules } from "../../domain/verdict/Verdict.ts"
import { Repository } from "../git/Repository.ts"
import * as Log from "../system/Log.ts"
import { ArtifactWriter } from "./ArtifactWriter.ts"
import { formatterStyle } from "./FormatterStyle.ts"

/** Creates the artifact if there is none. */
export const write = Effect.fn("Authoring.write")(function* (
  { file, root, checkout }: Pick<Rules, "file" | "root" | "checkout">,
  amendments: ReadonlyArray<Amend.Amendment>,
) {
  const writer = yield* ArtifactWriter
  const usual = yield* formatterStyle({ root, checkout: checkout ?? root })
  yield* writer.amend(
    file,
    [Amend.indentBlank, ...amendments].map((amendment) => amendment(usual)),
  )
})

/** Every artifact of a checkout, whether git tracks it yet or not. */
export const artifactsIn = Effect.fn("Authoring.artifactsIn")(function* (checkout: string) {
  const repository = yield* Repository
  const names = yield* Effect.catchTag(
    repository.files(checkout, ...Location.PATHSPECS),
    "GitError",
    Log.noting("the other artifacts", []),
  )
  return [...new Set(names)].map((name) => Key.toHost(checkout, name))
})
