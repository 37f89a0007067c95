/** The part of `Repository` that reads files as a commit or the index has them. */

import * as Effect from "effect/Effect"
import * as Porcelain from "../../domain/git/Porcelain.ts"
import { Git } from "./Git.ts"
import type { GitError } from "./GitError.ts"
import { asLines } from "./Objects.ts"
import { INDEX } from "./Sides.ts"

/** A commit's files never change, so a resident server keeps this many bytes of them. */
const MOST_KEPT_BYTES = 4 * 1024 * 1024

export interface StoredFiles {
  /** The bytes of each named file in a commit or in INDEX, where it has one. */
  readonly filesAt: (
    checkout: string,
    commit: string,
    names: ReadonlyArray<string>,
  ) => Effect.Effect<ReadonlyArray<Buffer | undefined>, GitError>
  readonly fileAt: (checkout: string, commit: string, name: string) => Effect.Effect<string | undefined, GitError>
}

export const make: Effect.Effect<StoredFiles, never, Git> = Effect.gen(function* () {
  const git = yield* Git

  const kept = { answers: new Map<string, Buffer>(), bytes: 0 }

  const filesAt: StoredFiles["filesAt"] = Effect.fnUntraced(function* (checkout, commit, names) {
    const requests = names.map((name) => (/[\r\n]/.test(name) ? "" : `${commit === INDEX ? ":0" : commit}:${name}`))
    const input = asLines(requests)
    const known = kept.answers.get(checkout + input)
    if (known !== undefined) return Porcelain.batch(known)
    const chunks: Array<Buffer> = []
    yield* git.stream(checkout, ["cat-file", "--batch", "--follow-symlinks"], (chunk) => chunks.push(chunk), { input })
    const output = Buffer.concat(chunks)
    kept.bytes += input.length + output.length
    if (kept.bytes > MOST_KEPT_BYTES) Object.assign(kept, { answers: new Map(), bytes: 0 })
    else if (/^[0-9a-f]{40,}$/.test(commit)) kept.answers.set(checkout + input, output)
    return Porcelain.batch(output)
  })

  return {
    filesAt,
    fileAt: (checkout, commit, name) => Effect.map(filesAt(checkout, commit, [name]), ([bytes]) => bytes?.toString()),
  }
})
