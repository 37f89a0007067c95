/** Finds which of the expected partners a change still lacks. */
import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import * as Key from "../../domain/Key.ts"
import { isInForce } from "../../domain/rules/kinds/Waiver.ts"
import * as Pattern from "../../domain/rules/Pattern.ts"
import * as Gaps from "../../domain/verdict/Gaps.ts"
import {
  type Finding,
  type Gap,
  type Lead,
  missingPartners,
  type Prediction,
  type RuleSet,
  type Since,
} from "../../domain/verdict/Verdict.ts"
import type { Change, ReadError } from "../change/Change.ts"
import * as PatternPartners from "./PatternPartners.ts"

/** What would satisfy a partner: an edit of that file, an edit of any file that it matches, or a file added to it. */
type PartnerKind = "file" | "pattern" | "new file"

/**
 * Only a one-way rule may name a pattern, and the ranker names a folder where it expects a new file. Any other partner
 * is a file, even if its name has a star.
 */
const kindOf = (partner: Pattern.Pattern, { rule, origin }: Gap): PartnerKind => {
  if (origin === "mined" && Pattern.isFolder(partner)) return "new file"
  return rule === undefined || Pattern.isFile(partner) ? "file" : "pattern"
}

const sinceOf = (gap: Gap): Since => gap.since ?? "conversation"

/** Returns which of these partner files still need an edit, and which do not exist. The rest need no edit. */
const examineFiles = Effect.fnUntraced(function* (
  root: string,
  keys: ReadonlyArray<Pattern.Pattern>,
  change: Change,
  touched: ReadonlySet<string>,
  since: Since,
) {
  const toPath = (key: string): string => Key.toHost(root, key)
  const unedited = keys.filter((key) => !touched.has(toPath(key)))
  // An edit of white space alone does not count. A change with no spans has no diff by which to tell.
  if (change.spans.length > 0) {
    for (const key of keys) if (yield* change.isCosmetic(toPath(key))) unedited.push(key)
  }
  const exist = yield* change.exist(unedited.map(toPath))
  const alive = unedited.filter((_, index) => exist[index])
  const covered = alive.length === 0 ? new Set() : yield* change.covered(alive.map(toPath), since)
  return {
    missing: alive.filter((key) => !covered.has(toPath(key))),
    gone: unedited.filter((_, index) => !exist[index]),
  }
})

/** Narrows the expected partners to the missing ones. `dead` holds the recorded files that no longer exist. */
export const openGaps = Effect.fnUntraced(function* (
  rules: RuleSet,
  expected: Gaps.GapsByFile,
  change: Change,
  touched: ReadonlySet<string>,
) {
  const missing = new Map<Since, Readonly<Record<PartnerKind, ReadonlySet<Pattern.Pattern>>>>()
  const gone = new Set<Pattern.Pattern>()
  for (const since of new Set(Array.from(Gaps.distinct(expected), sinceOf))) {
    const partners = (kind: PartnerKind): ReadonlyArray<Pattern.Pattern> =>
      Gaps.partnersIn(expected, (partner, gap) => sinceOf(gap) === since && kindOf(partner, gap) === kind)
    const files = yield* examineFiles(rules.root, partners("file"), change, touched, since)
    for (const key of files.gone) gone.add(key)
    missing.set(since, {
      file: new Set(files.missing),
      pattern: new Set(yield* PatternPartners.unmet(rules, partners("pattern"), change, since)),
      "new file": new Set(yield* PatternPartners.lackingNewFiles(rules, partners("new file"), change, since)),
    })
  }
  const isMissing = (partner: Pattern.Pattern, gap: Gap): boolean =>
    gap.inComment?.isMissed === true || missing.get(sinceOf(gap))?.[kindOf(partner, gap)].has(partner) === true
  const dead =
    gone.size === 0 ? [] : Gaps.partnersIn(expected, (key, gap) => gap.origin === "recorded" && gone.has(key))
  return { gaps: Gaps.keep(expected, isMissing), dead: dead.map((key) => Key.toHost(rules.root, key)) }
})

/**
 * Turns predictions into leads. A lead names a file that exists, or a folder that still lacks its new file, and is not
 * waived, dismissed or already called missing.
 */
export const openLeads = Effect.fnUntraced(function* (
  rules: RuleSet,
  predicted: ReadonlyArray<Prediction>,
  findings: ReadonlyArray<Finding>,
  change: Change,
): Effect.fn.Return<ReadonlyArray<Lead>, ReadError> {
  if (predicted.length === 0) return []
  const now = yield* Clock.currentTimeMillis
  const named = new Set(findings.flatMap(missingPartners))
  const { recorded } = rules.workspace
  const isExcused = ({ file, partner }: Prediction): boolean =>
    recorded.isDismissed(file, partner) ||
    recorded.waivers(file).some((waiver) => Pattern.isSame(waiver.partner, partner) && isInForce(waiver, now))
  const partners = predicted.map(({ partner }) => partner)
  const files = partners.filter((partner) => !Pattern.isFolder(partner))
  const exist = yield* change.exist(files.map((partner) => Key.toHost(rules.root, partner)))
  const open = new Set([
    ...files.filter((_, index) => exist[index]),
    ...(yield* PatternPartners.lackingNewFiles(rules, partners.filter(Pattern.isFolder), change, "last commit")),
  ])
  return predicted
    .filter((prediction) => open.has(prediction.partner) && !named.has(prediction.partner) && !isExcused(prediction))
    .map((prediction) => ({ ...prediction, rules }))
})
