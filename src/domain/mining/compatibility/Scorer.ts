/**
 * The first release's scorer, which sees file names alone. Calibration.ts runs it to choose that release's threshold.
 *
 * Each past commit of a touched file votes: more when it is recent, when it covers the change, and when it holds little
 * else. The weights must stay those of that release.
 */
import { BULK_CHANGES, COMMITS_PER_FILE, type FileHistory } from "../../artifact/MinedModel.ts"
import * as FileKind from "./FileKind.ts"
import { columnOf, type ShapeCounts, shapeOf } from "./Shapes.ts"

const WEIGHTS = {
  halfLife: 25,
  overlapPower: 3,
  wholePower: 4,
  forPower: 1.5,
  againstPower: 0.75,
  wholeWeight: 2,
  againstWeight: 1.5,
  twinVotes: 1.5,
  rivalShare: 0.5,
  leastOdds: 0.5,
}

export interface ScorerModel {
  readonly historyOf: (path: string) => FileHistory | undefined
  readonly shapes: ReadonlyMap<number, ShapeCounts>
}

export interface Suspect {
  readonly partner: string
  /** If anything is missing, is it this file? */
  readonly odds: number
  /** Is anything missing at all? In thousandths; this is what the calibrated threshold applies to. */
  readonly need: number
}

const table = (length: number, value: (index: number) => number): Float64Array =>
  Float64Array.from({ length }, (_, index) => value(index))

export interface Scorer {
  /** The likeliest omission, if it is likely enough to name under any threshold. */
  readonly strongest: (model: ScorerModel, change: ReadonlyArray<string>) => Suspect | undefined
}

export const make = (): Scorer => {
  const describe = FileKind.describer()
  const recency = table(COMMITS_PER_FILE, (age) => 2 ** (-age / WEIGHTS.halfLife))
  const powers = (exponent: number): Float64Array =>
    table(BULK_CHANGES + 1, (base) => (base === 0 ? 0 : base ** exponent))
  const overlap = powers(WEIGHTS.overlapPower)
  const wholeOverlap = powers(WEIGHTS.wholePower)
  const shareFor = powers(-WEIGHTS.forPower)
  const shareAgainst = powers(-WEIGHTS.againstPower)

  /**
   * Scores one touched file's partners. A past commit with no file beyond this change suggests that nothing is missing.
   */
  const vote = (
    file: string,
    { sizes, partners }: FileHistory,
    change: ReadonlySet<string>,
    doubt: (kind: FileKind.FileKind) => number,
  ): Array<Suspect> => {
    const shared = sizes.map(() => 1)
    for (const path of change) for (const age of partners.get(path) ?? []) shared[age] = (shared[age] ?? 0) + 1
    const scale = change.size ** -WEIGHTS.overlapPower
    const wholeScale = change.size ** -WEIGHTS.wholePower
    const votesFor: Array<number> = []
    const votesAgainst: Array<number> = []
    let whole = 0
    let beyond = 0
    for (let age = 0; age < sizes.length; age++) {
      const common = shared[age] ?? 1
      const extra = (sizes[age] ?? 0) - common
      const weight = (recency[age] ?? 0) * (overlap[common] ?? 0) * scale
      if (extra === 0) whole += (recency[age] ?? 0) * (wholeOverlap[common] ?? 0) * wholeScale
      votesFor.push(weight * (shareFor[extra] ?? 0))
      votesAgainst.push(weight * (shareAgainst[extra] ?? 0))
      beyond += votesAgainst[age] ?? 0
    }
    const self = describe(file)
    const suspects: Array<Suspect> = []
    partners.forEach((ages, partner) => {
      if (change.has(partner)) return
      let joined = 0
      let without = beyond
      for (const age of ages) {
        joined += votesFor[age] ?? 0
        without -= votesAgainst[age] ?? 0
      }
      const other = describe(partner)
      const isTwin = self.isTest && FileKind.areTwins(self, other)
      if (isTwin) joined = WEIGHTS.twinVotes * (joined + WEIGHTS.twinVotes * scale)
      const prior = doubt(other.kind)
      const odds = joined / (WEIGHTS.wholeWeight * whole + WEIGHTS.againstWeight * without + prior)
      suspects.push({
        partner,
        odds,
        need: (1000 * joined) / (whole + prior),
      })
    })
    return suspects
  }

  const strongest: Scorer["strongest"] = (model, paths) => {
    // No mined commit was this large, so none can speak for it.
    if (paths.length > 2 * BULK_CHANGES) return undefined
    const change = new Set(paths.toSorted())
    const counts = model.shapes.get(shapeOf([...change].map((path) => describe(path).kind))) ?? []
    const doubt = (kind: FileKind.FileKind): number =>
      Math.sqrt(((counts[columnOf("whole")] ?? 0) + 4) / (2 * (counts[columnOf(kind)] ?? 0) + 4))
    let best: Suspect | undefined
    let rivalOdds = 0
    for (const file of change) {
      const history = model.historyOf(file)
      for (const suspect of history === undefined ? [] : vote(file, history, change, doubt)) {
        const leads =
          best === undefined ||
          suspect.odds > best.odds ||
          (suspect.odds === best.odds && suspect.partner < best.partner)
        if (best !== undefined && best.partner !== suspect.partner)
          rivalOdds = Math.max(rivalOdds, leads ? best.odds : suspect.odds)
        if (leads) best = suspect
      }
    }
    if (best === undefined || !(best.odds > 0)) return undefined
    const lead = 1 - (WEIGHTS.rivalShare * rivalOdds) / best.odds
    return best.odds * lead > WEIGHTS.leastOdds ? { ...best, need: Math.round(best.need * lead) } : undefined
  }

  return { strongest }
}
