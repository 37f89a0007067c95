/** The part of `Repository` that says how .gitignore and .gitattributes make git treat some files. */
import * as Effect from "effect/Effect"
import * as Porcelain from "../../domain/git/Porcelain.ts"
import * as Key from "../../domain/Key.ts"
import { Disk } from "../system/Disk.ts"
import * as Log from "../system/Log.ts"
import { Git } from "./Git.ts"
import { type GitError, orNo } from "./GitError.ts"
import { pathspecs } from "./Pathspecs.ts"

/** The attributes by which git changes a file on its way into a commit. */
const CONVERSIONS = ["filter", "ident", "working-tree-encoding"]

/** Git cannot say whether it ignores a path that lies behind a link or inside a submodule. */
const UNASKABLE_PATH = /beyond a symbolic link|is in submodule/

export interface Attributes {
  readonly ignoredAmong: (
    checkout: string,
    names: ReadonlyArray<string>,
  ) => Effect.Effect<ReadonlyArray<string>, GitError>
  /** Picks the files that git converts on their way into a commit, in more than their line endings. */
  readonly convertedAmong: (
    checkout: string,
    names: ReadonlyArray<string>,
  ) => Effect.Effect<ReadonlySet<string>, GitError>
  /**
   * Picks, from files that git calls modified, those that probably did not change. We switch off filters such as
   * Git LFS, so git calls their files modified after any write, although the size still matches the index.
   */
  readonly probablyUnchanged: (
    checkout: string,
    names: ReadonlyArray<string>,
  ) => Effect.Effect<ReadonlyArray<string>, GitError>
}

export const make: Effect.Effect<Attributes, never, Disk | Git> = Effect.gen(function* () {
  const git = yield* Git
  const disk = yield* Disk

  /** Picks the files for which any of these attributes is set. Git answers in threes: the file, the attribute, its value. */
  const withAttribute = (checkout: string, names: ReadonlyArray<string>, attributes: ReadonlyArray<string>) =>
    Effect.map(
      git.run(checkout, ["check-attr", "-z", "--stdin", ...attributes], { input: `${names.join("\0")}\0` }),
      (output) => {
        const records = output.split("\0")
        return new Set(records.filter((_, at) => at % 3 === 0 && !/^(unspecified|unset|)$/.test(records[at + 2] ?? "")))
      },
    )

  const probablyUnchanged: Attributes["probablyUnchanged"] = Effect.fnUntraced(function* (checkout, names) {
    const filtered = names.length === 0 ? new Set<string>() : yield* withAttribute(checkout, names, ["filter"])
    if (filtered.size === 0) return []
    const listing = yield* git.run(checkout, ["ls-files", "-z", "--debug", ...pathspecs([...filtered])])
    const sizes = new Map(
      Array.from(listing.matchAll(/([^\0]*)\0[^\0]*? {2}size: (\d+).*\n/g), ([, name, size]) => [name, Number(size)]),
    )
    return yield* Effect.filter(filtered, (name) =>
      Effect.map(disk.lstat(Key.toHost(checkout, name)), (entry) => entry?.size === sizes.get(name)),
    )
  })

  return {
    probablyUnchanged,
    ignoredAmong: (checkout, names) =>
      orNo(
        git.run(checkout, ["check-ignore", "-z", "--stdin"], { input: names.map((name) => `./${name}\0`).join("") }),
      ).pipe(
        Effect.map((output) => Porcelain.fields(output ?? "").map((name) => name.slice("./".length))),
        Effect.catchIf(
          ({ reason }) => reason._tag === "Exited" && UNASKABLE_PATH.test(reason.stderr),
          Log.noting("which paths git ignores", []),
        ),
      ),
    convertedAmong: (checkout, names) => withAttribute(checkout, names, CONVERSIONS),
  }
})
