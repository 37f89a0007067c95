/** The four things that `check` can judge, each as a change and the rules to judge it by. */
import * as Effect from "effect/Effect"
import * as Result from "effect/Result"
import * as Location from "../../../domain/artifact/Location.ts"
import * as Normalize from "../../../domain/artifact/Normalize.ts"
import * as Weakening from "../../../domain/artifact/Weakening.ts"
import { type Waiver, type Workspace, withWaiversOf } from "../../../domain/artifact/Workspace.ts"
import * as Porcelain from "../../../domain/git/Porcelain.ts"
import * as Key from "../../../domain/Key.ts"
import * as Text from "../../../domain/Text.ts"
import { noMemory } from "../../../services/conversation/Conversation.ts"
import { Coverage } from "../../../services/conversation/Coverage.ts"
import { Git, type GitError, orNo } from "../../../services/git/Git.ts"
import { Repository } from "../../../services/git/Repository.ts"
import type { Change } from "../../../services/rules/Assessor.ts"
import type { Book } from "../../../services/rules/Rulebook.ts"
import { Disk } from "../../../services/system/Disk.ts"
import * as Arguments from "../Arguments.ts"
import { Refusal } from "../Failure.ts"

/** What a branch did to one artifact, for whoever reviews it. */
export interface RuleChanges {
  readonly artifact: string
  readonly weakened: ReadonlyArray<string>
  readonly waivers: ReadonlyArray<Waiver>
}

export interface Subject {
  readonly book: Book
  readonly change: Pick<Change<GitError>, "paths" | "covered" | "exist">
  /** Changed files that this subject leaves out. */
  readonly unseen?: { readonly paths: ReadonlyArray<string>; readonly why: string }
  readonly ruleChanges?: ReadonlyArray<RuleChanges>
  readonly notes?: ReadonlyArray<string>
}

const inCheckout = Effect.gen(function* () {
  const disk = yield* Disk
  const book = yield* Arguments.openBook()
  const checkout = yield* Arguments.checkoutOf(book.start)
  const hostPaths = (names: Iterable<string>): ReadonlyArray<string> =>
    Array.from(names, (name) => Key.toHost(checkout, name))
  /** Git names a submodule and not the files in it, so a submodule that has moved covers them all. */
  const coveredBy = (names: Iterable<string>, partners: ReadonlyArray<string>): ReadonlySet<string> => {
    const changed = new Set(names)
    return new Set(partners.filter((path) => Porcelain.covers(changed, Key.relativeTo(checkout, path))))
  }
  const existAmong =
    (listing: ReadonlyArray<string>): NonNullable<Change["exist"]> =>
    (partners) => {
      const listed = new Set(listing)
      return Effect.map(disk.areFiles(partners), (onDisk) =>
        partners
          .map((path) => Key.relativeTo(checkout, path))
          .map((name, index) => listed.has(name) || (onDisk[index] === true && Porcelain.covers(listed, name))),
      )
    }
  return { book, checkout, hostPaths, coveredBy, existAmong, repository: yield* Repository }
})

export const paths = Effect.fn("Subject.paths")(function* (typed: ReadonlyArray<string>) {
  const book = yield* Arguments.openBook()
  const files = yield* Effect.forEach(typed, (each) => Arguments.file(book, each))
  return { book, change: { paths: files.map(({ path }) => path) } } satisfies Subject
})

export const workingTree = Effect.gen(function* () {
  const { book, checkout, hostPaths, coveredBy, repository } = yield* inCheckout
  const status = yield* repository.status(checkout)
  const difference = yield* repository.differenceFrom(checkout, status.head, status)
  const coverage = yield* Coverage
  const asker = { book, memory: noMemory, began: undefined, known: new Map([[checkout, difference]]) }
  const covered: Subject["change"]["covered"] = (partners) =>
    Effect.map(
      coverage.covered(asker, partners),
      (found) => new Set([...found, ...coveredBy(difference.names, partners)]),
    )
  return { book, change: { paths: hostPaths(difference.names), covered } } satisfies Subject
})

export const staged = Effect.gen(function* () {
  const { book, checkout, hostPaths, coveredBy, existAmong, repository } = yield* inCheckout
  const stagedAgainst = (...commit: ReadonlyArray<string>): Effect.Effect<ReadonlyArray<string>, GitError> =>
    repository.names(checkout, ["diff", "--cached", "--name-only", "--no-renames", ...commit, "--"])
  const all = yield* stagedAgainst()
  // Of a merge, only what differs from both sides is this commit's own.
  const merging = yield* repository.resolve(checkout, "MERGE_HEAD")
  const unlikeTheirs = new Set(merging === undefined ? all : yield* stagedAgainst(merging))
  const names = all.filter((name) => unlikeTheirs.has(name))
  const covered: Subject["change"]["covered"] = (partners) =>
    Effect.succeed(coveredBy([...all, ...unlikeTheirs], partners))
  const committable = yield* repository.names(checkout, ["ls-files", "--cached", "--others", "--exclude-standard"])
  const unstaged = (yield* repository.status(checkout)).entries
    .map(({ name }) => name)
    .filter((name) => !unlikeTheirs.has(name))
  return {
    book,
    change: { paths: hostPaths(names), exist: existAmong(committable), covered },
    // The rules are read from the working tree, so a waiver counts before it is staged.
    unseen: {
      paths: hostPaths(unstaged.filter((name) => !Location.isPossibleName(name))),
      why: "Not staged, so not counted",
    },
  } satisfies Subject
})

const FETCH_HISTORY = "Fetch the full history: git fetch --unshallow, or fetch-depth: 0 in actions/checkout."

const mergeBaseOf = Effect.fn("Subject.mergeBaseOf")(function* (checkout: string, ref: string) {
  const git = yield* Git
  const repository = yield* Repository
  const isShallow = yield* repository.isShallow(checkout)
  const head = yield* repository.resolve(checkout, "HEAD")
  if (head === undefined)
    return yield* new Refusal({ message: "The repository has no commits yet. Use wjson check --staged." })
  const base = yield* repository.resolve(checkout, ref)
  if (base === undefined) {
    const remedy = isShallow
      ? `This clone is shallow. ${FETCH_HISTORY}`
      : "Check its spelling, or fetch it; in CI it is often origin/<branch>."
    return yield* new Refusal({ message: `--base ${Text.quote(ref)} names no commit here. ${remedy}` })
  }
  const fork = (yield* orNo(git.run(checkout, ["merge-base", base, head])))?.trim()
  if (fork !== undefined) return { head, base, fork }
  const remedy = isShallow ? `This clone is shallow. ${FETCH_HISTORY}` : "Name a ref that this branch grew from."
  return yield* new Refusal({ message: `HEAD and ${Text.quote(ref)} have no merge base. ${remedy}` })
})

export const branch = Effect.fn("Subject.branch")(function* (ref: string) {
  const { book: asChecked, checkout, hostPaths, coveredBy, existAmong, repository } = yield* inCheckout
  const { head, base, fork } = yield* mergeBaseOf(checkout, ref)
  const changed = yield* repository.between(checkout, fork, head)
  const [onBranch = [], onBase = []] = yield* Effect.forEach([head, base], (commit) =>
    repository.names(checkout, ["ls-tree", "-r", "--name-only", commit]),
  )
  const parsedAt = (commit: string, name: string) =>
    Effect.map(repository.fileAt(checkout, commit, name), (text) =>
      text === undefined ? undefined : Normalize.parse(Key.toHost(checkout, name), text),
    )
  const usable = (parsed: Result.Result<Workspace, unknown> | undefined): Workspace | undefined =>
    parsed && Result.getOrUndefined(parsed)

  const kept = new Set(onBranch)
  const removed = new Set(hostPaths(changed.filter((name) => !kept.has(name))))
  const pinned = new Map<string, Workspace | null>()
  const ruleChanges: Array<RuleChanges> = []
  const notes: Array<string> = []
  const inView = asChecked.start.candidates.flatMap(({ file }) => Key.fromHost(checkout, file) ?? [])
  for (const name of new Set([...inView, ...[...onBase, ...onBranch, ...changed].filter(Location.isPossibleName)])) {
    const latest = yield* parsedAt(head, name)
    // Merging a broken artifact would switch the gate off for every later branch.
    if (latest && Result.isFailure(latest) && latest.failure._tag === "ArtifactMalformed") return yield* latest.failure
    const standing = yield* parsedAt(base, name)
    if (standing && Result.isFailure(standing) && standing.failure._tag === "ArtifactMalformed") {
      const cause = `${Text.fileName(name)} is malformed on ${Text.quote(ref)}: ${standing.failure.detail}`
      return yield* new Refusal({ message: `${cause}. No branch can be judged until it is repaired there.` })
    }
    const [rules, later] = [usable(standing), usable(latest)]
    const isChanged = changed.includes(name)
    pinned.set(
      Key.toHost(checkout, name),
      rules === undefined ? null : later && isChanged ? withWaiversOf(rules, later) : rules,
    )
    const root = Location.rootOf(Key.toHost(checkout, name))
    const isRemoved = (key: Key.Key): boolean => removed.has(Key.toHost(root, key))
    const earlier = isChanged ? usable(yield* parsedAt(fork, name)) : later
    const weakened = [
      ...(earlier && isChanged ? Weakening.between(earlier, later, isRemoved) : []),
      ...(later ? Weakening.stranded(later, isRemoved) : []),
    ]
    const waivers = later && isChanged ? Weakening.addedWaivers(earlier, later) : []
    if (weakened.length + waivers.length > 0) ruleChanges.push({ artifact: name, weakened, waivers })
    if (later && isChanged && !rules)
      notes.push(`${Text.fileName(name)} is new on this branch, so it counts only where the base has no rules.`)
  }
  const book = yield* Arguments.openBook(pinned)
  const covered: Subject["change"]["covered"] = (partners) => Effect.succeed(coveredBy(changed, partners))
  const uncommitted = (yield* repository.status(checkout)).entries.map(({ name }) => name)
  return {
    book,
    change: { paths: hostPaths(changed), exist: existAmong(onBranch), covered },
    unseen: { paths: hostPaths(uncommitted), why: "Not committed, so not counted" },
    ruleChanges,
    notes,
  } satisfies Subject
})
