/** Reads an artifact from a commit or the index, as the hook would read it once it is checked out. */

import * as Data from "effect/Data"
import * as Effect from "effect/Effect"
import * as Result from "effect/Result"
import * as Location from "../../domain/artifact/Location.ts"
import type { Workspace } from "../../domain/artifact/Workspace.ts"
import * as Key from "../../domain/Key.ts"
import * as Text from "../../domain/Text.ts"
import type { GitError } from "../git/GitError.ts"
import { Repository } from "../git/Repository.ts"
import { inWords } from "../system/DiskError.ts"
import * as WorkspaceLoader from "../workspace/WorkspaceLoader.ts"

export interface ArtifactFlaw {
  readonly kind: "malformed" | "unreadable"
  readonly detail: string
}

/** With neither field, the file is absent or is another tool's. */
export interface StoredArtifact {
  readonly workspace?: Workspace
  readonly flaw?: ArtifactFlaw
}

export class StoredArtifactBroken extends Data.TaggedError("StoredArtifactBroken")<{
  readonly name: string
  /** As in "on this branch". */
  readonly where: string
  readonly flaw: ArtifactFlaw
  readonly remedy: string
}> {
  override get message(): string {
    return `${Text.fileName(this.name)} is ${this.flaw.kind} ${this.where}: ${this.flaw.detail}. ${this.remedy}`
  }
}

/**
 * Reads a file from a commit, or returns undefined if it is absent. It follows a link, as reading the checkout would.
 */
export const bytesAt = (
  checkout: string,
  commit: string,
  file: string,
): Effect.Effect<Buffer | undefined, GitError, Repository> =>
  Repository.use(({ filesAt }) =>
    Effect.map(filesAt(checkout, commit, [Key.relativeTo(checkout, file)]), ([bytes]) => bytes),
  )

export const areSame = (one: Buffer | undefined, other: Buffer | undefined): boolean =>
  one && other ? one.equals(other) : one === other

/**
 * Other tools use the name `workspace.json` too, so an unreadable file of that name may be theirs and is passed over.
 * Pass `wasOurs` if an earlier version of it was an artifact: it then counts as broken.
 */
export const decode = (file: string, bytes: Buffer | undefined, wasOurs = false): StoredArtifact => {
  if (bytes === undefined) return {}
  const decoded = WorkspaceLoader.decode(file, bytes)
  if (Result.isSuccess(decoded)) return { workspace: decoded.success }
  const error = decoded.failure
  if (error._tag === "ArtifactMalformed") return { flaw: { kind: "malformed", detail: error.detail } }
  const mayBeTheirs = Location.isPossibleName(file) && !Location.isStandardName(file) && !wasOurs
  return error._tag === "ArtifactForeign" || mayBeTheirs ? {} : { flaw: { kind: "unreadable", detail: inWords(error) } }
}
