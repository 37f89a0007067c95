/** The one judge, for the hook, the MCP tools and the command line. */
import * as Clock from "effect/Clock"
import * as Context from "effect/Context"
import * as Data from "effect/Data"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { fragilityOf, type Partner, partnersOf } from "../../domain/artifact/Workspace.ts"
import * as Key from "../../domain/Key.ts"
import * as Limits from "../../domain/Limits.ts"
import * as MultiMap from "../../domain/MultiMap.ts"
import * as Text from "../../domain/Text.ts"
import * as Decision from "../../domain/verdict/Decision.ts"
import * as Freshness from "../../domain/verdict/Freshness.ts"
import * as Gaps from "../../domain/verdict/Gaps.ts"
import type { Finding, Rules, TieredFragility, Verdict } from "../../domain/verdict/Verdict.ts"
import { Repository } from "../git/Repository.ts"
import { Disk } from "../system/Disk.ts"
import { EvidenceVerifier, type Verify } from "./EvidenceVerifier.ts"
import type { Book } from "./Rulebook.ts"
import type { ArtifactBroken } from "./WorkspaceLoader.ts"

export class TooManyPaths extends Data.TaggedError("TooManyPaths")<{ readonly paths: number }> {
  override get message(): string {
    return `The change has ${Text.count(this.paths, "path")}, past the limit of ${Text.count(Limits.pathsPerChange, "path")}. Split it, or ignore generated files in git.`
  }
}

export interface Change<E = never> {
  /** Absolute. */
  readonly paths: ReadonlyArray<string>
  /** A half-made change always looks incomplete, so mined rules bind only a whole one. */
  readonly stage: "editing" | "whole"
  readonly verify?: boolean
  /** Which of these absolute paths need no edit in this change. Asked only when some partner is otherwise missing. */
  readonly covered?: (partners: ReadonlyArray<string>) => Effect.Effect<ReadonlySet<string>, E>
  /** Whether a partner still exists, where the working tree is not what is being judged. */
  readonly exists?: (partner: string) => boolean
  /** Look up the age of mined evidence even when no deny depends on it. */
  readonly reportsAge?: boolean
  /** That age, where it is not today's HEAD that is being judged. */
  readonly age?: Freshness.Freshness
}

const make = Effect.gen(function* () {
  const disk = yield* Disk
  const verifier = yield* EvidenceVerifier
  const repository = yield* Repository

  const isFile = (path: string): Effect.Effect<boolean> =>
    Effect.map(disk.lstat(path), (entry) => entry !== undefined && entry.kind !== "folder")

  const openGaps = Effect.fnUntraced(function* <E>(
    rules: Rules,
    keys: ReadonlyArray<Key.Key>,
    touched: ReadonlySet<string>,
    change: Change<E>,
  ) {
    const expected = Gaps.expected(rules.workspace, keys)
    const absent = new Map<Key.Key, string>()
    for (const partner of Gaps.partnersIn(expected)) {
      const path = Key.toHost(rules.root, partner)
      if (touched.has(path)) continue
      if (change.exists?.(path) ?? (yield* isFile(path))) absent.set(partner, path)
    }
    const covered = absent.size > 0 && change.covered ? yield* change.covered([...absent.values()]) : new Set<string>()
    return Gaps.keep(expected, (partner) => absent.has(partner) && !covered.has(absent.get(partner) ?? ""))
  })

  const freshnessOf = ({ checkout, workspace: { basis } }: Rules): Effect.Effect<Freshness.Freshness | undefined> =>
    checkout === undefined || basis === undefined ? Effect.succeed(undefined) : repository.freshness(checkout, basis)

  const describe = Effect.fnUntraced(function* (rules: Rules, key: Key.Key, verify: Verify | undefined) {
    const stated = fragilityOf(rules.workspace, key)
    if (stated === undefined) return undefined
    const evidence = verify ? yield* verify(rules.root, key, stated.evidence) : stated.evidence
    return { ...stated, evidence, tier: Decision.tierOf(evidence) }
  })

  const assess = Effect.fnUntraced(function* <E>(
    book: Pick<Book, "resolve" | "rulesAt">,
    change: Change<E>,
  ): Effect.fn.Return<Verdict, E | ArtifactBroken | TooManyPaths> {
    if (change.paths.length > Limits.pathsPerChange) return yield* new TooManyPaths({ paths: change.paths.length })
    const touched = new Set<string>()
    const keysByRules = new Map<Rules, Array<Key.Key>>()
    for (const given of change.paths) {
      const { path, place } = yield* book.resolve(given)
      if (touched.has(path)) continue
      touched.add(path)
      const rules = yield* book.rulesAt(place)
      const key = rules && Key.fromHost(rules.root, path)
      if (rules && key) MultiMap.add(keysByRules, rules, key)
    }

    const now = yield* Clock.currentTimeMillis
    const verify = change.verify ? yield* verifier.begin : undefined
    const byPath = new Map<string, Finding>()
    const freshness = new Map<Rules, Freshness.Freshness>()
    for (const [rules, keys] of keysByRules) {
      const open: Array<Omit<Finding, "action">> = []
      for (const [key, gaps] of yield* openGaps(rules, keys, touched, change)) {
        const remaining = Gaps.waive(gaps, gaps.length > 0 ? rules.workspace.recorded.waivers(key) : [], now)
        open.push({
          path: Key.toHost(rules.root, key),
          key,
          rules,
          fragility: yield* describe(rules, key, verify),
          ...remaining,
        })
      }
      const isWhole = change.stage === "whole"
      const ageDecides = isWhole && open.some(Decision.dependsOnMinedRules)
      const age = change.age ?? (change.reportsAge || ageDecides ? yield* freshnessOf(rules) : undefined)
      if (age !== undefined) freshness.set(rules, age)
      const minedRulesBind = isWhole && age !== undefined && Freshness.mayDeny(age)
      for (const each of open) byPath.set(each.path, { ...each, ...Decision.decide(each, minedRulesBind) })
    }

    const findings = [...touched].flatMap((path) => byPath.get(path) ?? [])
    return {
      action: Decision.worst(findings),
      findings,
      uncovered: [...touched].filter((path) => !byPath.has(path)),
      freshness,
    }
  })

  return Assessor.of({
    assess,
    freshnessOf,
    fragility: (rules, key, verify) =>
      verify ? Effect.flatMap(verifier.begin, (check) => describe(rules, key, check)) : describe(rules, key, undefined),
    livePartners: (rules, key) =>
      Effect.filter(partnersOf(rules.workspace, key), (partner) => isFile(Key.toHost(rules.root, partner.key))),
  })
})

export class Assessor extends Context.Service<
  Assessor,
  {
    /** One finding for each distinct path that an artifact covers, in the order given. */
    readonly assess: <E = never>(
      book: Pick<Book, "resolve" | "rulesAt">,
      change: Change<E>,
    ) => Effect.Effect<Verdict, E | ArtifactBroken | TooManyPaths>
    readonly fragility: (rules: Rules, key: Key.Key, verify: boolean) => Effect.Effect<TieredFragility | undefined>
    /** A file's partners, less those that no longer exist. */
    readonly livePartners: (rules: Rules, key: Key.Key) => Effect.Effect<ReadonlyArray<Partner>>
    /** Undefined where nothing was mined. */
    readonly freshnessOf: (rules: Rules) => Effect.Effect<Freshness.Freshness | undefined>
  }
>()("workspacejson-codex/services/Assessor") {
  static readonly layerNoDeps: Layer.Layer<Assessor, never, Disk | EvidenceVerifier | Repository> = Layer.effect(
    Assessor,
    make,
  )
}
