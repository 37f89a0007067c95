/** Which partners this conversation has already changed, however it did so and even if it has committed them. */
import * as Path from "node:path"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Porcelain from "../../domain/git/Porcelain.ts"
import * as Reflog from "../../domain/git/Reflog.ts"
import * as Key from "../../domain/Key.ts"
import * as MultiMap from "../../domain/MultiMap.ts"
import type { GitError } from "../git/Git.ts"
import { type Difference, Repository } from "../git/Repository.ts"
import type { Book } from "../rules/Rulebook.ts"
import { Disk } from "../system/Disk.ts"
import type { Memory } from "./Conversation.ts"

export interface Asker {
  readonly book: Book
  readonly memory: Memory
  /** When the conversation began, to find its first commit in the reflog if the record of it is lost. */
  readonly began: number | undefined
  /** Checkouts whose differences are already known. */
  readonly known?: ReadonlyMap<string, Difference>
}

const MOST_REMEMBERED = 500
const MOST_REMEMBERED_NAMES = 20

/** Git cannot show a change to an ignored file, so demanding one would be a deny with no end. */
const isCovered = ({ names, ignored }: Pick<Difference, "names" | "ignored">, name: string): boolean =>
  Porcelain.covers(names, name) || Porcelain.covers(ignored, name)

const make = Effect.gen(function* () {
  const disk = yield* Disk
  const repository = yield* Repository
  // Whether a file differs from a given commit depends on its content alone, so a resident server need not ask twice.
  const answers = new Map<string, ReadonlyArray<string>>()

  const coveredIn = Effect.fnUntraced(
    function* (
      { memory, began, known }: Asker,
      checkout: string,
      names: ReadonlyArray<string>,
    ): Effect.fn.Return<ReadonlyArray<string>, GitError> {
      const given = known?.get(checkout)
      if (given !== undefined) return names.filter((name) => isCovered(given, name))

      const snapshot = yield* memory.snapshot(checkout)
      if (snapshot === undefined) {
        const history = began === undefined ? Effect.succeed([]) : repository.reflog(checkout)
        const [status, reflog] = yield* Effect.all([repository.status(checkout, names), history], { concurrency: 2 })
        const difference = yield* repository.differenceFrom(
          checkout,
          Reflog.headAt(reflog, began ?? 0) ?? status.head,
          status,
          names,
        )
        return names.filter((name) => isCovered(difference, name))
      }

      const { turn, conversationStart } = snapshot
      const stamped = names.length > MOST_REMEMBERED_NAMES ? [] : names
      const entries = yield* Effect.forEach(stamped, (name) => disk.lstat(Key.toHost(checkout, name)))
      const question = JSON.stringify([checkout, turn, conversationStart, stamped, entries])
      const remembered = answers.get(question)
      if (remembered !== undefined) return remembered
      const difference = yield* repository.differenceFrom(
        checkout,
        conversationStart,
        yield* repository.status(checkout, names),
        names,
      )
      const answer = names.filter((name) => isCovered(difference, name))
      if (answers.size >= MOST_REMEMBERED) answers.clear()
      if (stamped.length > 0) answers.set(question, answer)
      return answer
    },
    Effect.catch((error) => (error.reason._tag === "NotARepository" ? Effect.succeed([]) : Effect.fail(error))),
  )

  const covered = Effect.fnUntraced(function* (
    asker: Asker,
    partners: ReadonlyArray<string>,
  ): Effect.fn.Return<ReadonlySet<string>, GitError> {
    // A partner may be in a submodule, and only that checkout knows whether it has changed.
    const byCheckout = new Map<string, Array<string>>()
    for (const [folder, paths] of MultiMap.groupBy(partners, Key.folderOf)) {
      const { checkout } = yield* asker.book.place(Path.resolve(folder))
      for (const path of paths)
        if (checkout !== undefined && Key.isWithin(checkout, path)) MultiMap.add(byCheckout, checkout, path)
    }
    const found = new Set<string>()
    for (const [checkout, paths] of byCheckout) {
      const names = yield* coveredIn(
        asker,
        checkout,
        paths.map((path) => Key.relativeTo(checkout, path)),
      )
      for (const name of names) found.add(Key.toHost(checkout, name))
    }
    return found
  })

  return Coverage.of({ covered })
})

export class Coverage extends Context.Service<
  Coverage,
  { readonly covered: (asker: Asker, partners: ReadonlyArray<string>) => Effect.Effect<ReadonlySet<string>, GitError> }
>()("workspacejson-codex/services/Coverage") {
  static readonly layerNoDeps: Layer.Layer<Coverage, never, Disk | Repository> = Layer.effect(Coverage, make)
}
