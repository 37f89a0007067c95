/** The one judge, for the hook, the MCP tools and the command line. */
import * as Path from "node:path"
import * as Clock from "effect/Clock"
import * as Context from "effect/Context"
import * as Data from "effect/Data"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { type Fragility, fragilityOf, type Partner, partnersOf } from "../../domain/artifact/Workspace.ts"
import * as Key from "../../domain/Key.ts"
import * as Limits from "../../domain/Limits.ts"
import * as MultiMap from "../../domain/MultiMap.ts"
import * as Text from "../../domain/Text.ts"
import * as Decision from "../../domain/verdict/Decision.ts"
import * as Freshness from "../../domain/verdict/Freshness.ts"
import * as Gaps from "../../domain/verdict/Gaps.ts"
import type { Finding, Rules, TieredFragility, Touched, Verdict } from "../../domain/verdict/Verdict.ts"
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

export type Owners = Pick<Book, "place" | "rulesAt">

export interface Change<E = never> {
  /** Absolute and normalised. */
  readonly paths: ReadonlyArray<string>
  /** A half-made change always looks incomplete, so mined rules bind only a whole one. */
  readonly stage: "editing" | "whole"
  readonly verify?: boolean
  /** Which of these absolute paths need no edit in this change. Asked only when some partner is otherwise missing. */
  readonly covered?: (partners: ReadonlyArray<string>) => Effect.Effect<ReadonlySet<string>, E>
  /** Whether each partner still exists, where the working tree is not what is being judged. */
  readonly exist?: (partners: ReadonlyArray<string>) => Effect.Effect<ReadonlyArray<boolean>>
  /** Look up the age of mined evidence even when no deny depends on it. */
  readonly reportsAge?: boolean
  /** That age, where it is not today's HEAD that is being judged. */
  readonly age?: Freshness.Freshness
}

const make = Effect.gen(function* () {
  const disk = yield* Disk
  const verifier = yield* EvidenceVerifier
  const repository = yield* Repository

  const freshnessOf = ({ checkout, workspace: { basis } }: Rules): Effect.Effect<Freshness.Freshness | undefined> =>
    checkout === undefined || basis === undefined ? Effect.succeed(undefined) : repository.freshness(checkout, basis)

  const verified = (verify: Verify, root: string, key: Key.Key, stated: Fragility): Effect.Effect<TieredFragility> =>
    Effect.map(verify(root, key, stated.evidence), (evidence) => Decision.withTier({ ...stated, evidence }))

  /** Each distinct real path, in the order given, with the rules that own it. Only a new folder needs looking up. */
  const locate = Effect.fnUntraced(function* (book: Owners, paths: ReadonlyArray<string>) {
    const folders = new Map<string, { readonly real: string; readonly rules: Rules | undefined }>()
    const owners = new Map<string, Rules | undefined>()
    for (const path of paths) {
      const given = Key.folderOf(path)
      let folder = folders.get(given)
      if (folder === undefined) {
        const place = yield* book.place(Path.resolve(given))
        folder = { real: Key.toHost(place.folder, ""), rules: yield* book.rulesAt(place) }
        folders.set(given, folder)
      }
      owners.set(folder.real === given ? path : folder.real + path.slice(given.length), folder.rules)
    }
    return owners
  })

  const openGaps = Effect.fnUntraced(function* <E>(
    { root, workspace }: Rules,
    keys: ReadonlyArray<Key.Key>,
    isTouched: (path: string) => boolean,
    { exist = disk.areFiles, covered }: Change<E>,
  ) {
    const expected = Gaps.expected(workspace, keys)
    const untouched = Gaps.partnersIn(expected).filter((key) => !isTouched(Key.toHost(root, key)))
    const answers = yield* exist(untouched.map((key) => Key.toHost(root, key)))
    const absent = untouched.filter((_, index) => answers[index])
    const settled =
      absent.length > 0 && covered ? yield* covered(absent.map((key) => Key.toHost(root, key))) : undefined
    const missing = settled?.size ? absent.filter((key) => !settled.has(Key.toHost(root, key))) : absent
    const alive = new Set(absent)
    const dead = untouched.filter((key) => !alive.has(key) && workspace.recorded.groups(key).length > 0)
    return {
      gaps: Gaps.keep(expected, missing === absent ? alive : new Set(missing)),
      dead: dead.map((key) => Key.toHost(root, key)),
    }
  })

  const assess = Effect.fnUntraced(function* <E>(
    book: Owners,
    change: Change<E>,
  ): Effect.fn.Return<Verdict, E | ArtifactBroken | TooManyPaths> {
    if (change.paths.length > Limits.pathsPerChange) return yield* new TooManyPaths({ paths: change.paths.length })
    const owners = yield* locate(book, change.paths)
    const touched = new Map<Rules, Array<Touched>>()
    const uncovered: Array<string> = []
    owners.forEach((rules, path) => {
      const key = rules && Key.fromHost(rules.root, path)
      if (rules && key) MultiMap.add(touched, rules, { path, key, rules })
      else uncovered.push(path)
    })

    const now = yield* Clock.currentTimeMillis
    const verify = change.verify ? yield* verifier.begin : undefined
    const isWhole = change.stage === "whole"
    const freshness = new Map<Rules, Freshness.Freshness>()
    const judged: Array<ReadonlyArray<Finding>> = []
    const deadPartners: Array<ReadonlyArray<string>> = []
    for (const [rules, files] of touched) {
      const { gaps, dead } = yield* openGaps(
        rules,
        files.map(({ key }) => key),
        (path) => owners.has(path),
        change,
      )
      deadPartners.push(dead)
      const stated = files.map((file) => Decision.caseFor(file, gaps.get(file.key) ?? [], now))
      const cases = verify
        ? yield* Effect.forEach(stated, (each) =>
            each.fragility
              ? Effect.map(verified(verify, rules.root, each.key, each.fragility), (fragility) => ({
                  ...each,
                  fragility,
                }))
              : Effect.succeed(each),
          )
        : stated
      const needsAge = change.reportsAge || (isWhole && cases.some(Decision.dependsOnMinedRules))
      const age = change.age ?? (needsAge ? yield* freshnessOf(rules) : undefined)
      if (age !== undefined) freshness.set(rules, age)
      const minedRulesBind = isWhole && age !== undefined && Freshness.mayDeny(age)
      judged.push(cases.map((each) => Decision.decide(each, minedRulesBind)))
    }
    const findings = judged.flat()
    return { action: Decision.worst(findings), findings, uncovered, deadPartners: deadPartners.flat(), freshness }
  })

  return Assessor.of({
    assess,
    freshnessOf,
    fragility: Effect.fnUntraced(function* ({ root, workspace }, key, verify) {
      const stated = fragilityOf(workspace, key)
      return stated && (verify ? yield* verified(yield* verifier.begin, root, key, stated) : Decision.withTier(stated))
    }),
    livePartners: ({ root, workspace }, key) => {
      const partners = partnersOf(workspace, key)
      return Effect.map(disk.areFiles(partners.map((partner) => Key.toHost(root, partner.key))), (answers) =>
        partners.filter((_, index) => answers[index]),
      )
    },
  })
})

export class Assessor extends Context.Service<
  Assessor,
  {
    /** One finding for each distinct path that an artifact covers: by artifact, then in the order given. */
    readonly assess: <E = never>(
      book: Owners,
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
