/** Judges a change. The hook, the MCP tools and the command line all use it, and so reach the same verdict. */
import * as Clock from "effect/Clock"
import * as Context from "effect/Context"
import * as Data from "effect/Data"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { fragilityOf, type Partner, partnersOf, withMoreWaivers } from "../../domain/artifact/Workspace.ts"
import * as Key from "../../domain/Key.ts"
import * as Limits from "../../domain/Limits.ts"
import * as MultiMap from "../../domain/MultiMap.ts"
import type { Fragility } from "../../domain/rules/kinds/Fragile.ts"
import type { Needs } from "../../domain/rules/kinds/Needs.ts"
import * as Trailers from "../../domain/rules/Trailers.ts"
import * as Text from "../../domain/Text.ts"
import * as Decision from "../../domain/verdict/Decision.ts"
import * as Freshness from "../../domain/verdict/Freshness.ts"
import * as Leftover from "../../domain/verdict/Leftover.ts"
import type { Finding, RuleSet, TieredFragility, Touched, Verdict } from "../../domain/verdict/Verdict.ts"
import { type Change, isWhole, pathsOf, READ_FAILURES, type ReadError, withOwnHunks } from "../change/Change.ts"
import { EvidenceVerifier, type Verify } from "../evidence/EvidenceVerifier.ts"
import { Git } from "../git/Git.ts"
import { Repository } from "../git/Repository.ts"
import { type Predictions, Ranker } from "../history/Ranker.ts"
import { Leftovers } from "../leftovers/Leftovers.ts"
import { Disk } from "../system/Disk.ts"
import * as Log from "../system/Log.ts"
import { placesOf, Rulebook } from "../workspace/Rulebook.ts"
import type { ArtifactBroken } from "../workspace/WorkspaceLoader.ts"
import * as Expectations from "./Expectations.ts"
import * as LeftoverCheck from "./LeftoverCheck.ts"
import * as Partners from "./Partners.ts"
import * as UncheckedParts from "./UncheckedParts.ts"

export class TooManyPaths extends Data.TaggedError("TooManyPaths")<{ readonly paths: number }> {
  readonly remedy: string = "Split it, or ignore generated files in git."

  override get message(): string {
    return `The change has ${Text.count(this.paths, "path")}, past the limit of ${Text.count(Limits.pathsPerChange, "path")}. ${this.remedy}`
  }
}

export type AssessError = ArtifactBroken | ReadError | TooManyPaths

const MOST_LEADS = 3

/** Adds the waivers in the change's commit messages to the artifact's own. */
const withTrailers = (rules: RuleSet, { trailers }: Change): RuleSet => {
  if (trailers === undefined) return rules
  const waivers = Trailers.under(Key.relativeTo(trailers.checkout, rules.root), trailers.waivers)
  return { ...rules, workspace: withMoreWaivers(rules.workspace, () => waivers) }
}

/** Groups the touched paths by the artifact that covers each. `uncovered` holds those that have none. */
const byOwner = Effect.fnUntraced(function* (change: Change, paths: ReadonlySet<string>) {
  const rulebook = yield* Rulebook
  const owners = new Map<string, RuleSet | undefined>()
  const amended = new Map<RuleSet, RuleSet>()
  for (const [folder, place] of yield* placesOf([...paths])) {
    const rules = yield* rulebook.rulesAt(place)
    if (rules !== undefined && !amended.has(rules)) amended.set(rules, withTrailers(rules, change))
    owners.set(folder, rules && amended.get(rules))
  }
  const touched = new Map<RuleSet, Array<Touched>>()
  const uncovered: Array<string> = []
  for (const path of paths) {
    const rules = owners.get(Key.folderOf(path))
    const key = rules && Key.fromHost(rules.root, path)
    if (rules && key) MultiMap.add(touched, rules, { path, key, rules })
    else uncovered.push(path)
  }
  return { touched, uncovered }
})

/** The services that the parts of an assessment take from the context. */
type Needed = Disk | Git | Leftovers | Repository

const make = Effect.gen(function* () {
  const services = Context.pick(Disk, Git, Leftovers, Repository)(yield* Effect.context<Needed>())
  const disk = yield* Disk
  const ranker = yield* Ranker
  const repository = yield* Repository
  const verifier = yield* EvidenceVerifier

  const freshnessOf = ({ checkout, workspace: { basis } }: RuleSet): Effect.Effect<Freshness.Freshness | undefined> =>
    checkout === undefined || basis === undefined ? Effect.undefined : repository.freshness(checkout, basis)

  /** The age of the mined evidence. The hook asks git for it only if a deny depends on it. */
  const ageFor = (
    rules: RuleSet,
    change: Change,
    cases: ReadonlyArray<Decision.Case>,
  ): Effect.Effect<Freshness.Freshness | undefined> => {
    const matters = change.source === "turn" ? cases.some(Decision.dependsOnMinedRules) : isWhole(change)
    return matters ? freshnessOf(rules) : Effect.undefined
  }

  /** Our own mined findings come from the ranker. Another producer's pairs are taken as they stand. */
  const predictionsFor = Effect.fnUntraced(function* (
    rules: RuleSet,
    files: ReadonlyArray<Touched>,
    change: Change,
    unchecked: UncheckedParts.UncheckedParts,
  ): Effect.fn.Return<Predictions> {
    const { mined } = rules.workspace
    const keys = files.map(({ key }) => key)
    if (mined.origin !== "mined") {
      const missing = mined
        .predict(keys)
        .map((pair) => ({ ...pair, why: pair.counts, isStrong: true, isGenerated: false }))
      return { missing, leads: [] }
    }
    // Local mining is what says which files are fragile, so without it any file might have been denied.
    if (mined.failure !== undefined) unchecked.add({ message: mined.failure, atWorst: "deny" })
    const predictions: Predictions = yield* Effect.catchTag(
      Log.timed("ranking")(ranker.rank(rules, withOwnHunks(change), keys)),
      READ_FAILURES,
      unchecked.noting("What history expects", () => Decision.ceilingFor(files), { missing: [], leads: [] }),
    )
    for (const part of predictions.unchecked ?? []) unchecked.add(part)
    return predictions
  })

  const assess = Effect.fnUntraced(
    function* (change: Change): Effect.fn.Return<Verdict, AssessError, Rulebook | Needed> {
      const paths = new Set(pathsOf(change))
      if (paths.size > Limits.pathsPerChange) return yield* new TooManyPaths({ paths: paths.size })
      const { touched, uncovered } = yield* byOwner(change, paths)
      const now = yield* Clock.currentTimeMillis
      const removed = new Set(
        change.files.flatMap(({ path, status, from }) => (status === "deleted" ? path : (from ?? []))),
      )
      const momentFor = ({ path }: Touched): Decision.Moment =>
        isWhole(change) ? "whole change" : removed.has(path) ? "removal" : "edit"
      const unchecked = UncheckedParts.make()
      const freshness = new Map<RuleSet, Freshness.Freshness>()
      const parts: Array<Pick<Verdict, "findings" | "leads" | "deadPartners">> = []
      const leftoverCheck = yield* LeftoverCheck.run(change, touched, unchecked)
      const expectationsOf = yield* Expectations.finder(change, unchecked)
      for (const [rules, files] of touched) {
        const { missing, leads } = leftoverCheck.refine(rules, yield* predictionsFor(rules, files, change, unchecked))
        const { expected, cosmetic } = yield* expectationsOf(rules, files, missing)
        const { gaps, dead } = yield* Partners.openGaps(rules, expected, change, paths)
        const cases = files.map((file) =>
          cosmetic.has(file)
            ? Decision.cosmeticCase(file, momentFor(file))
            : Decision.caseFor(file, gaps.get(file.key) ?? [], momentFor(file), now),
        )
        const age = yield* ageFor(rules, change, cases)
        if (age !== undefined) freshness.set(rules, age)
        if (age?._tag === "Unknown" && cases.some(Decision.dependsOnMinedRules))
          unchecked.add({ message: Freshness.describe(age), atWorst: "deny" })
        const minedRulesBind = age !== undefined && Freshness.mayDeny(age)
        const findings = cases.map((each) =>
          Leftover.addedTo(Decision.decide(each, minedRulesBind), leftoverCheck.leftoversOf(each.path), now),
        )
        parts.push({ findings, leads: yield* Partners.openLeads(rules, leads, findings, change), deadPartners: dead })
      }
      const findings = parts.flatMap((part) => part.findings)
      return {
        action: Decision.worst(findings),
        findings,
        leads: parts.flatMap((part) => part.leads).slice(0, MOST_LEADS),
        unchecked: unchecked.all(),
        uncovered,
        deadPartners: parts.flatMap((part) => part.deadPartners),
        freshness,
      }
    },
    Effect.provideContext(services),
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
    /** Gives one finding for each distinct path that an artifact covers, ordered by artifact and then as given. */
    readonly assess: (change: Change) => Effect.Effect<Verdict, AssessError, Rulebook>
    /**
     * Re-runs the evidence of each fragile file and each broken rule. That can raise a tier, and never changes an
     * action.
     */
    readonly verified: (verdict: Verdict) => Effect.Effect<Verdict>
    /** Says why a file is fragile, or returns undefined if it is not. With `verify`, it re-runs the evidence. */
    readonly fragility: (rules: RuleSet, key: Key.Key, verify: boolean) => Effect.Effect<TieredFragility | undefined>
    /** Returns a file's partners, without those that no longer exist. */
    readonly livePartners: (rules: RuleSet, key: Key.Key) => Effect.Effect<ReadonlyArray<Partner>>
    /** Returns how far the mined data lags behind HEAD, or undefined if nothing was mined. */
    readonly freshnessOf: (rules: RuleSet) => Effect.Effect<Freshness.Freshness | undefined>
  }
>()("workspacejson-codex/services/Assessor") {
  static readonly layerNoDeps: Layer.Layer<
    Assessor,
    never,
    Disk | EvidenceVerifier | Git | Leftovers | Ranker | Repository
  > = Layer.effect(Assessor, make)
}
