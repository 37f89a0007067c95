/**
 * Keeps a repository's cache in step with HEAD, by one background job: `wjson mine --background`. It builds the
 * index, and mines it where local mining is wanted.
 */
import * as Path from "node:path"
import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import * as Hash from "../../domain/Hash.ts"
import * as Runtime from "../../domain/install/Runtime.ts"
import * as Product from "../../domain/Product.ts"
import * as Text from "../../domain/Text.ts"
import type { RuleSet } from "../../domain/verdict/Verdict.ts"
import { RepositoryCache } from "../cache/RepositoryCache.ts"
import { Repository } from "../git/Repository.ts"
import { FileLock } from "../system/FileLock.ts"
import * as Log from "../system/Log.ts"
import * as RuntimePins from "../system/RuntimePins.ts"
import { Settings } from "../system/Settings.ts"
import * as Subprocess from "../system/Subprocess.ts"
import * as LocalRules from "../workspace/LocalRules.ts"
import { History } from "./History.ts"
import { scopeAt } from "./Scope.ts"

/** The job runs this often even if HEAD stands still, and so mends an index that was damaged or pruned. */
const RECHECK_MILLIS = 60 * 60_000

/** Numbers the periods between two rechecks. */
const periodOf = (now: number): string => String(Math.floor(now / RECHECK_MILLIS))

/** The cache entry in which the job stores its `stateOf`. */
const noteOf = ({ root }: RuleSet): readonly [kind: string, id: string] => ["upkeep", Hash.toName(root)]

/**
 * A digest of all that the job depends on. The job stores it when it is done, and need not run again until it changes.
 */
const stateOf = ({ workspace }: RuleSet, head: string, now: number): string =>
  Hash.toName(JSON.stringify([Product.version, head, workspace.basis, workspace.recorded.exclude(), periodOf(now)]))

/** The cache entry in which the job stores the current period, if it could not store its results. */
const UNSAVED = ["upkeep", "unsaved"] as const

const unwritable = (folder: string): string =>
  `The cache folder ${Text.fileName(folder)} is full or cannot be written, so git history is not used. Make room there or set XDG_CACHE_HOME, or switch wjson off here with git config wjson.off true.`

/**
 * Starts the job at low priority if it is due, and does not wait for it. `rules` include the local ones. If the cache
 * cannot keep what the job makes, it starts nothing and gives a sentence for the user.
 */
export const request = Effect.fnUntraced(function* (rules: RuleSet) {
  const { checkout, root, workspace } = rules
  if (checkout === undefined || workspace.mined.origin !== "mined") return undefined
  const cache = yield* RepositoryCache
  const repository = yield* Repository
  const settings = yield* Settings
  const now = yield* Clock.currentTimeMillis
  const head = yield* repository.resolve(checkout, "HEAD")
  const note = yield* cache.read(checkout, ...noteOf(rules))
  if (head === undefined || note?.toString() === stateOf(rules, head, now)) return undefined
  const hasFailedLately = (yield* cache.read(checkout, ...UNSAVED))?.toString() === periodOf(now)
  // Emptying the entry also shows whether the cache can be written at all.
  if (hasFailedLately || !(yield* cache.write(checkout, ...UNSAVED, Buffer.alloc(0))))
    return unwritable(settings.cacheFolder())
  if (!(yield* RuntimePins.mayStartCommands)) return undefined
  const args = [Path.join(settings.runtimeFolder, Runtime.CLI), "mine", "--background"]
  yield* Subprocess.detach({ program: process.execPath, args, cwd: root, env: settings.env })
  return undefined
})

/** Whether the cache lacks the local rules that were just mined. Their id begins with their commit. */
const lacksMined = Effect.fnUntraced(function* (
  wanted: LocalRules.Wanted | undefined,
  { workspace: { basis } }: RuleSet,
) {
  if (wanted === undefined || basis === undefined) return false
  const cache = yield* RepositoryCache
  return !(yield* cache.ids(wanted.checkout, wanted.kind)).some((id) => id.startsWith(basis))
})

/**
 * The job itself, for the artifact that was found, if any. It does nothing while another is at work in the repository.
 */
export const run = Effect.fn("Upkeep.run")(function* (checkout: string, found: RuleSet | undefined) {
  const cache = yield* RepositoryCache
  const locks = yield* FileLock
  const history = yield* History
  const repository = yield* Repository
  const local = yield* LocalRules.LocalRules
  const wanted = yield* LocalRules.wantedIn(checkout, found)
  const unmined = wanted === undefined ? found : LocalRules.rulesFrom(wanted, {})
  const head = yield* repository.resolve(checkout, "HEAD")
  if (head === undefined || unmined?.workspace.mined.origin !== "mined") return
  const job = Effect.gen(function* () {
    const index = yield* history.indexAt(scopeAt(checkout, unmined.root, unmined), "HEAD").pipe(
      // No verdict depends on this: whoever needs the index builds it again, and then reports the failure.
      Effect.catchTag("GitError", Log.noting("the index", undefined)),
    )
    const rules = (yield* local.addTo(checkout, found)) ?? unmined
    const now = yield* Clock.currentTimeMillis
    if (index?.isUnsaved || (yield* lacksMined(wanted, rules)))
      yield* cache.write(checkout, ...UNSAVED, Buffer.from(periodOf(now)))
    else yield* cache.write(checkout, ...noteOf(rules), Buffer.from(stateOf(rules, head, now)))
  })
  yield* locks.ifFree(yield* cache.fileFor(checkout, "upkeep", "lock"), job)
})
