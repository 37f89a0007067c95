/** Finds the rules that a history bears out and that are not recorded yet. */
import * as Effect from "effect/Effect"
import * as Key from "../../domain/Key.ts"
import { byAttributes, hasHeader } from "../../domain/ranker/Generated.ts"
import * as AddedText from "../../domain/suggest/AddedText.ts"
import * as Generators from "../../domain/suggest/Generators.ts"
import * as Needs from "../../domain/suggest/Needs.ts"
import * as Patterns from "../../domain/suggest/Patterns.ts"
import * as Selection from "../../domain/suggest/Selection.ts"
import { type Suggestion, type Work, worksIn } from "../../domain/suggest/Suggestion.ts"
import type { Rules } from "../../domain/verdict/Verdict.ts"
import { Git } from "../git/Git.ts"
import { Disk } from "../system/Disk.ts"
import * as Log from "../system/Log.ts"
import type { Past } from "./History.ts"
import * as PastPatches from "./PastPatches.ts"

const HEADER_BYTES = 2_000
const MOST_CONFIG_BYTES = 1024 * 1024

const whenAdded = Effect.fn("Suggester.whenAdded")(function* (
  root: string,
  works: ReadonlyArray<Work>,
  { tree }: Past,
) {
  const git = yield* Git
  const found = yield* Effect.forEach(
    AddedText.candidates(works, tree),
    (candidate) => {
      const commits = candidate.works.map(({ commit }) => commit.id)
      return PastPatches.read(git, root, commits, [candidate.path], {}).pipe(
        Log.orElse(`the added lines of ${candidate.path}`, []),
        Effect.map((read) => {
          const hunks = new Map(read.map(({ commit, patches }) => [commit, patches[0]?.hunks]))
          return AddedText.find(candidate, ({ commit }) => hunks.get(commit.id))
        }),
      )
    },
    { concurrency: 2 },
  )
  return found.flat()
})

const generated = Effect.fn("Suggester.generated")(function* (
  root: string,
  works: ReadonlyArray<Work>,
  { tree }: Past,
) {
  const disk = yield* Disk
  const textOf = (name: string): Effect.Effect<string> =>
    tree.has(name)
      ? disk.readText(Key.toHost(root, name), MOST_CONFIG_BYTES).pipe(Log.orElse(name, ""))
      : Effect.succeed("")
  const project = { tree, manifest: yield* textOf("package.json") }
  const attributes = yield* textOf(".gitattributes")
  const found: Array<Suggestion> = []
  for (const [path, past] of Generators.candidates(works, tree)) {
    const opening = yield* disk.open(Key.toHost(root, path)).pipe(
      Effect.flatMap((readAt) => Effect.try(() => new TextDecoder().decode(readAt(0, HEADER_BYTES)))),
      Effect.scoped,
      Log.orElse(path, ""),
    )
    if (Generators.isLockfile(path) || (byAttributes(attributes, path) ?? hasHeader(opening)))
      found.push(...Generators.find(project, path, past, opening))
  }
  return found
})

/** Best first. */
export const run = Effect.fn("Suggester.run")(function* (root: string, past: Past, rules: Rules | undefined) {
  const works = worksIn(past.commits, past.tree)
  const patterns = Patterns.of(past.tree)
  const found = [
    ...Needs.find(works, past.tree, patterns),
    ...(yield* whenAdded(root, works, past)),
    ...(yield* generated(root, works, past)),
  ]
  return Selection.newTo(rules?.workspace.recorded, patterns, found)
})
