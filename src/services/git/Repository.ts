/** Read-only questions about one checkout. Names are relative to its top, and a rename gives both names. */

import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Porcelain from "../../domain/git/Porcelain.ts"
import * as Reflog from "../../domain/git/Reflog.ts"
import type { Freshness } from "../../domain/verdict/Freshness.ts"
import type { Disk } from "../system/Disk.ts"
import * as Log from "../system/Log.ts"
import * as Attributes from "./Attributes.ts"
import * as Differences from "./Differences.ts"
import { Git } from "./Git.ts"
import { type GitError, orNo } from "./GitError.ts"
import * as Pathspecs from "./Pathspecs.ts"
import * as StoredFiles from "./StoredFiles.ts"

const make = Effect.gen(function* () {
  const git = yield* Git

  const line = (checkout: string, args: ReadonlyArray<string>): Effect.Effect<string, GitError> =>
    Effect.map(git.run(checkout, args), (output) => output.replace(/\n$/, ""))

  const names: Repository["Service"]["names"] = (checkout, [subcommand = "", ...rest]) =>
    Effect.map(git.run(checkout, [subcommand, "-z", ...rest]), Porcelain.fields)

  return Repository.of({
    ...(yield* Differences.make),
    ...(yield* StoredFiles.make),
    ...(yield* Attributes.make),
    indexFile: (checkout) => line(checkout, ["rev-parse", "--path-format=absolute", "--git-path", "index"]),
    resolve: (checkout, revision) =>
      orNo(line(checkout, ["rev-parse", "--verify", "--quiet", "--end-of-options", `${revision}^{commit}`])),
    names,
    files: (folder, ...only) =>
      names(folder, ["ls-files", "--cached", "--others", "--exclude-standard", "--", ...only]),
    filesWith: (checkout, text) =>
      Effect.map(
        orNo(names(checkout, ["grep", "--files-with-matches", "--untracked", "-I", "--fixed-strings", "-e", text])),
        (found = []) => found,
      ),
    tree: (checkout, commit) => names(checkout, ["ls-tree", "-r", "--name-only", commit]),
    artifacts: (checkout) => names(checkout, ["ls-files", "--", ...Pathspecs.ARTIFACTS]),
    isShallow: (checkout) =>
      Effect.map(line(checkout, ["rev-parse", "--is-shallow-repository"]), (answer) => answer === "true"),
    reflog: (checkout) =>
      Effect.map(orNo(git.run(checkout, [...Reflog.LISTING, "HEAD", "--"])), (output) => Reflog.parse(output ?? "")),
    freshness: (checkout, basis) =>
      orNo(line(checkout, ["rev-list", "--left-right", "--count", `${basis}...HEAD`, "--"])).pipe(
        Effect.map((counts): Freshness => {
          const [ahead, behind] = counts?.split("\t") ?? []
          return ahead === "0" ? { _tag: "Behind", commits: Number(behind) } : { _tag: "Unrelated" }
        }),
        Effect.catchTag("GitError", Log.noting("the age of mined evidence", { _tag: "Unknown" })),
      ),
  })
})

export class Repository extends Context.Service<
  Repository,
  Attributes.Attributes &
    Differences.Differences &
    StoredFiles.StoredFiles & {
      /** The absolute path of the checkout's index. */
      readonly indexFile: (checkout: string) => Effect.Effect<string, GitError>
      /** The id of the commit that a revision names, if it names one. */
      readonly resolve: (checkout: string, revision: string) => Effect.Effect<string | undefined, GitError>
      /** What any git command that lists file names prints. */
      readonly names: (checkout: string, args: ReadonlyArray<string>) => Effect.Effect<ReadonlyArray<string>, GitError>
      /** The files under a folder that git tracks or would add, perhaps only those that match some pathspecs. */
      readonly files: (folder: string, ...only: ReadonlyArray<string>) => Effect.Effect<ReadonlyArray<string>, GitError>
      /** The working tree's text files that hold this text, whether git tracks them yet or not. */
      readonly filesWith: (checkout: string, text: string) => Effect.Effect<ReadonlyArray<string>, GitError>
      /** Every file of a commit. */
      readonly tree: (checkout: string, commit: string) => Effect.Effect<ReadonlyArray<string>, GitError>
      /** The tracked artifacts, at any depth. */
      readonly artifacts: (checkout: string) => Effect.Effect<ReadonlyArray<string>, GitError>
      readonly isShallow: (checkout: string) => Effect.Effect<boolean, GitError>
      /** Empty where reflogs are switched off. */
      readonly reflog: (checkout: string) => Effect.Effect<ReadonlyArray<Reflog.ReflogEntry>, GitError>
      /** How far HEAD has moved on from the commit on which some evidence was mined. */
      readonly freshness: (checkout: string, basis: string) => Effect.Effect<Freshness>
    }
>()("workspacejson-codex/services/Repository") {
  static readonly layerNoDeps: Layer.Layer<Repository, never, Git | Disk> = Layer.effect(Repository, make)
}
