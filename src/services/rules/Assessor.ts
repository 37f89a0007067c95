/** The one judge, for the hook, the MCP tools and the command line. */
import * as Clock from "effect/Clock"
import * as Context from "effect/Context"
import * as Data from "effect/Data"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { fragilityOf, hasFindingsOn, type Partner, partnersOf } from "../../domain/artifact/Workspace.ts"
import * as Key from "../../domain/Key.ts"
import * as Limits from "../../domain/Limits.ts"
import * as MultiMap from "../../domain/MultiMap.ts"
import type { Fragility } from "../../domain/rules/kinds/Fragile.ts"
import type { Needs } from "../../domain/rules/kinds/Needs.ts"
import * as Text from "../../domain/Text.ts"
import * as Decision from "../../domain/verdict/Decision.ts"
import * as Freshness from "../../domain/verdict/Freshness.ts"
import * as Gaps from "../../domain/verdict/Gaps.ts"
import * as Leftover from "../../domain/verdict/Leftover.ts"
import type { Finding, Rules, TieredFragility, Touched, Verdict } from "../../domain/verdict/Verdict.ts"
import { type Change, isWhole, pathsOf } from "../change/Change.ts"
import type { GitError } from "../git/Git.ts"
import { Repository } from "../git/Repository.ts"
import { Leftovers } from "../leftovers/Leftovers.ts"
import { Ranker, type Suggestions } from "../ranker/Ranker.ts"
import { Disk } from "../system/Disk.ts"
import * as Log from "../system/Log.ts"
import * as CommentRules from "./CommentRules.ts"
import { EvidenceVerifier, type Verify } from "./EvidenceVerifier.ts"
import * as OneWayRules from "./OneWayRules.ts"
import * as Partners from "./Partners.ts"
import { placesOf, Rulebook } from "./Rulebook.ts"
import * as TextProof from "./TextProof.ts"
import type { ArtifactBroken } from "./WorkspaceLoader.ts"

export class TooManyPaths extends Data.TaggedError("TooManyPaths")<{ readonly paths: number }> {
  override get message(): string {
    return `The change has ${Text.count(this.paths, "path")}, past the limit of ${Text.count(Limits.pathsPerChange, "path")}. Split it, or ignore generated files in git.`
  }
}

export type AssessError = ArtifactBroken | GitError | TooManyPaths

const MOST_LEADS = 3

/** Sorts the touched paths by the artifact that owns each. */
const byOwner = Effect.fnUntraced(function* (paths: ReadonlySet<string>) {
  const rulebook = yield* Rulebook
  const owners = new Map<string, Rules | undefined>()
  for (const [folder, place] of yield* placesOf([...paths])) owners.set(folder, yield* rulebook.rulesAt(place))
  const touched = new Map<Rules, Array<Touched>>()
  const uncovered: Array<string> = []
  for (const path of paths) {
    const rules = owners.get(Key.folderOf(path))
    const key = rules && Key.fromHost(rules.root, path)
    if (rules && key) MultiMap.add(touched, rules, { path, key, rules })
    else uncovered.push(path)
  }
  return { touched, uncovered }
})

/** What one-way rules ask for and, wherever mined findings are on, what comments do. */
const statedGaps = Effect.fnUntraced(function* ({ workspace }: Rules, change: Change, files: ReadonlyArray<Touched>) {
  const gaps = yield* OneWayRules.gapsIn(change, files)
  for (const file of hasFindingsOn(workspace) ? files : [])
    for (const gap of yield* CommentRules.gapsFor(change, file)) MultiMap.add(gaps, file.key, gap)
  return gaps
})

const make = Effect.gen(function* () {
  const disk = yield* Disk
  const leftovers = yield* Leftovers
  const ranker = yield* Ranker
  const repository = yield* Repository
  const verifier = yield* EvidenceVerifier

  const freshnessOf = ({ checkout, workspace: { basis } }: Rules): Effect.Effect<Freshness.Freshness | undefined> =>
    checkout === undefined || basis === undefined ? Effect.undefined : repository.freshness(checkout, basis)

  /** The age of the mined evidence. The hook asks git for it only if a deny depends on it. */
  const ageFor = (
    rules: Rules,
    change: Change,
    cases: ReadonlyArray<Decision.Case>,
  ): Effect.Effect<Freshness.Freshness | undefined> => {
    const matters = change.source === "turn" ? cases.some(Decision.dependsOnMinedRules) : isWhole(change)
    return matters ? freshnessOf(rules) : Effect.undefined
  }

  /** Our own mined findings come from the ranker. Another producer's pairs are taken as they stand. */
  const suggestionsFor = (rules: Rules, change: Change, keys: ReadonlyArray<Key.Key>): Effect.Effect<Suggestions> =>
    rules.workspace.mined.origin === "mined"
      ? Log.timed("ranking")(ranker.rank(rules, change, keys))
      : Effect.succeed({
          missing: rules.workspace.mined
            .predict(keys)
            .map((pair) => ({ ...pair, why: pair.counts, isStrong: true, isGenerated: false })),
          leads: [],
        })

  const assess = Effect.fnUntraced(
    function* (change: Change): Effect.fn.Return<Verdict, AssessError, Rulebook | Disk | Repository> {
      const paths = new Set(pathsOf(change))
      if (paths.size > Limits.pathsPerChange) return yield* new TooManyPaths({ paths: paths.size })
      const { touched, uncovered } = yield* byOwner(paths)
      const now = yield* Clock.currentTimeMillis
      const removed = new Set(
        change.files.flatMap(({ path, status, from }) => (status === "deleted" ? path : (from ?? []))),
      )
      const momentFor = ({ path }: Touched): Decision.Moment =>
        isWhole(change) ? "whole change" : removed.has(path) ? "removal" : "edit"
      const freshness = new Map<Rules, Freshness.Freshness>()
      const parts: Array<Pick<Verdict, "findings" | "leads" | "deadPartners">> = []
      const proof = yield* TextProof.about(leftovers, change, touched)
      for (const [rules, files] of touched) {
        const keys = files.map(({ key }) => key)
        const { missing, leads } = proof.refine(rules, yield* suggestionsFor(rules, change, keys))
        const expected = Gaps.expected(rules.workspace, keys, yield* statedGaps(rules, change, files), missing)
        const { gaps, dead } = yield* Partners.openGaps(rules, expected, change, paths)
        const cases = files.map((file) => Decision.caseFor(file, gaps.get(file.key) ?? [], momentFor(file), now))
        const age = yield* ageFor(rules, change, cases)
        if (age !== undefined) freshness.set(rules, age)
        const minedRulesBind = age !== undefined && Freshness.mayDeny(age)
        const findings = cases.map((each) =>
          Leftover.addedTo(Decision.decide(each, minedRulesBind), proof.leftoversOf(each.path), now),
        )
        parts.push({ findings, leads: yield* Partners.openLeads(rules, leads, findings, change), deadPartners: dead })
      }
      const findings = parts.flatMap((part) => part.findings)
      return {
        action: Decision.worst(findings),
        findings,
        leads: parts.flatMap((part) => part.leads).slice(0, MOST_LEADS),
        unchecked: proof.unchecked,
        uncovered,
        deadPartners: parts.flatMap((part) => part.deadPartners),
        freshness,
      }
    },
    Effect.provideService(Disk, disk),
    Effect.provideService(Repository, repository),
    Log.timed("assessing"),
  )

  const recheck = (verify: Verify, root: string, key: Key.Key, stated: Fragility): Effect.Effect<TieredFragility> =>
    Effect.map(verify(root, key, stated.evidence), (evidence) => Decision.withTier({ ...stated, evidence }))

  return Assessor.of({
    assess,
    freshnessOf,
    verified: Effect.fnUntraced(function* (verdict) {
      const verify = yield* verifier.begin
      const checked = new Map<Needs, Needs>()
      const findings: Array<Finding> = []
      for (const finding of verdict.findings) {
        const { fragility, rules, key } = finding
        for (const rule of finding.gaps.flatMap(({ rule }) => rule ?? []))
          if (!checked.has(rule))
            checked.set(rule, {
              ...rule,
              evidence: yield* verify(rules.root, key, rule.evidence, [rule.path, ...rule.partners]),
            })
        findings.push({
          ...finding,
          fragility: fragility && (yield* recheck(verify, rules.root, key, fragility)),
          gaps: finding.gaps.map((gap) => (gap.rule ? { ...gap, rule: checked.get(gap.rule) } : gap)),
        })
      }
      return { ...verdict, findings }
    }),
    fragility: Effect.fnUntraced(function* ({ root, workspace }, key, verify) {
      const stated = fragilityOf(workspace, key)
      return stated && (verify ? yield* recheck(yield* verifier.begin, root, key, stated) : Decision.withTier(stated))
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
    readonly assess: (change: Change) => Effect.Effect<Verdict, AssessError, Rulebook>
    /** Re-runs the evidence of each fragile file and each broken rule. That can raise a tier, and never changes an action. */
    readonly verified: (verdict: Verdict) => Effect.Effect<Verdict>
    readonly fragility: (rules: Rules, key: Key.Key, verify: boolean) => Effect.Effect<TieredFragility | undefined>
    /** A file's partners, less those that no longer exist. */
    readonly livePartners: (rules: Rules, key: Key.Key) => Effect.Effect<ReadonlyArray<Partner>>
    /** Undefined where nothing was mined. */
    readonly freshnessOf: (rules: Rules) => Effect.Effect<Freshness.Freshness | undefined>
  }
>()("workspacejson-codex/services/Assessor") {
  static readonly layerNoDeps: Layer.Layer<Assessor, never, Disk | EvidenceVerifier | Leftovers | Ranker | Repository> =
    Layer.effect(Assessor, make)
}
