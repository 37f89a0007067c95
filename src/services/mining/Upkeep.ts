/**
 * Keeps a repository's cache in step with HEAD, by one background job: `wjson mine --background`. It does the local
 * mining, where that is wanted, and builds the ranker's index.
 */
import * as Path from "node:path"
import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import * as Hash from "../../domain/Hash.ts"
import * as Runtime from "../../domain/install/Runtime.ts"
import * as Product from "../../domain/Product.ts"
import type { Rules } from "../../domain/verdict/Verdict.ts"
import { RepositoryCache } from "../cache/RepositoryCache.ts"
import { Repository } from "../git/Repository.ts"
import { Ranker } from "../ranker/Ranker.ts"
import { FileLock } from "../system/FileLock.ts"
import * as Log from "../system/Log.ts"
import { Settings } from "../system/Settings.ts"
import * as Subprocess from "../system/Subprocess.ts"
import * as LocalRules from "./LocalRules.ts"

/** The job runs this often even if HEAD stands still, and so mends an index that was damaged or pruned. */
const RECHECK_MILLIS = 60 * 60_000

const noteOf = ({ root }: Rules): readonly [kind: string, id: string] => ["upkeep", Hash.toName(root)]

/** All that the job depends on. The job leaves this as its note, and need not run again while it holds. */
const stateOf = ({ workspace }: Rules, head: string, now: number): string =>
  Hash.toName(
    JSON.stringify([
      Product.version,
      head,
      workspace.basis,
      workspace.recorded.exclude(),
      Math.floor(now / RECHECK_MILLIS),
    ]),
  )

/** Starts the job at low priority if it is due, and does not wait for it. `rules` include the local ones. */
export const request = Effect.fnUntraced(
  function* (rules: Rules) {
    const { checkout, root, workspace } = rules
    if (checkout === undefined || workspace.mined.run === undefined) return
    const [cache, repository, settings] = [yield* RepositoryCache, yield* Repository, yield* Settings]
    const head = yield* repository.resolve(checkout, "HEAD")
    const note = yield* cache.read(checkout, ...noteOf(rules))
    if (head === undefined || note?.toString() === stateOf(rules, head, yield* Clock.currentTimeMillis)) return
    const args = [Path.join(settings.runtimeFolder, Runtime.CLI), "mine", "--background"]
    yield* Subprocess.detach({ program: process.execPath, args, cwd: root, env: settings.env })
  },
  Log.orElse("the background job", undefined),
)

/** The job itself, for the artifact that was found, if any. It does nothing while another is at work in the repository. */
export const run = Effect.fn("Upkeep.run")(function* (checkout: string, found: Rules | undefined) {
  const [cache, locks, ranker, repository] = [yield* RepositoryCache, yield* FileLock, yield* Ranker, yield* Repository]
  const withLocal = yield* LocalRules.LocalRules
  const wanted = yield* LocalRules.wantedIn(checkout, found)
  const unmined = wanted === undefined ? found : LocalRules.rulesFrom(wanted, undefined)
  const head = yield* repository.resolve(checkout, "HEAD")
  if (head === undefined || unmined?.workspace.mined.run === undefined) return
  const job = Effect.gen(function* () {
    const [, rules = unmined] = yield* Effect.all([ranker.prepare(unmined), withLocal(checkout, found)], {
      concurrency: 2,
    })
    yield* cache.write(checkout, ...noteOf(rules), Buffer.from(stateOf(rules, head, yield* Clock.currentTimeMillis)))
  })
  yield* locks.ifFree(yield* cache.fileFor(checkout, "upkeep", "lock"), job)
})
