/** States how often a partner joined a run of commits. Every commit of the run is counted, releases too. */
import { COMMITS_PER_FILE } from "../../artifact/MinedModel.ts"
import { isBookkeeping } from "../../paths/Role.ts"
import * as Text from "../../Text.ts"
import { type Corpus, idOf, Topic } from "../Corpus.ts"
import type { NewFileHabit } from "../evidence/NewFiles.ts"
import type { Precedents } from "../Fact.ts"
import type { JudgedChange } from "../JudgedChange.ts"
import { ageOf, type FactContext, type Framing, glob, inBrackets } from "./FactContext.ts"

const LONGEST_SUBJECT = 60
const DOUBT = 6
const LEAST_SHARE = { Together: 0.25, Additions: 0.3, Folder: 0.35, Busy: 0.35 }
/** With no diff, history is all that there is to go by, and any link of this many commits is worth telling. */
const LEAST_COMMITS_WITHOUT_DIFF = 3
const LARGE_COMMITS_ASIDE = "large commits aside"

/**
 * Cites one of these commits: the smallest of the newest few, which shows the link most plainly. It avoids merges and
 * releases.
 */
const example = (corpus: Corpus, joined: ReadonlyArray<number>): string => {
  const [best] = joined
    .slice(0, 8)
    .map((position) => {
      const commit = corpus.precedentAt(position)
      const { files, setsVersion } = corpus.changeAt(position)
      return { ...commit, cost: files.length + (/^Merge /.test(commit.subject) ? 100 : 0) + (setsVersion ? 50 : 0) }
    })
    .sort((left, right) => left.cost - right.cost)
  return best === undefined
    ? ""
    : `, such as ${Text.visible(best.id.slice(0, 7))} ${Text.quote(best.subject, LONGEST_SUBJECT)}`
}

const commitsOf = ({ _tag, scope, changedFile }: Precedents, count: number, { isUnderFile }: Framing): string => {
  const commits = Text.count(count, "commit")
  switch (_tag) {
    case "Together":
      return isUnderFile ? `its last ${commits}` : `the last ${commits} of ${Text.fileName(changedFile.path)}`
    case "Additions":
      return `the last ${commits} that added ${glob(scope)}`
    case "Folder":
      return `the last ${commits} to files directly in ${scope === "" ? "the top folder" : Text.fileName(scope)}`
    case "Busy":
      return `the last ${commits} that changed any file`
  }
}

/** Says in brackets what a count leaves out: commits that are newer than the index, and bulk commits. */
const limitsOf = (change: JudgedChange, run: ReadonlyArray<number>): string => {
  const hasBulk = (change.corpus.changesOf(Topic.bulk).at(-1) ?? -1) > (run.at(-1) ?? 0)
  return inBrackets([...ageOf(change), ...(hasBulk ? [LARGE_COMMITS_ASIDE] : [])])
}

/**
 * Whether a count is more than chance. It adds `DOUBT` commits without the partner, so that a short run proves less.
 */
const isTelling = ({ _tag }: Precedents, { hasDiff }: JudgedChange, together: number, outOf: number): boolean =>
  together / (outOf + DOUBT) > LEAST_SHARE[_tag] || (!hasDiff && together >= LEAST_COMMITS_WITHOUT_DIFF)

export const precedents = (fact: Precedents, context: FactContext): string | undefined => {
  const { change, partner } = context
  const { corpus } = change
  // A changelog or a manifest may go with any change. That some other file is busy says nothing about this change.
  if (fact._tag === "Busy" && !isBookkeeping(partner)) return undefined
  const counts = (together: number, outOf: number): string =>
    `${fact._tag === "Together" ? "together" : "changed"} in ${together} of ${commitsOf(fact, outOf, context)}`
  if (fact.run === undefined) {
    const stored = change.storedHistory(fact.changedFile.from ?? fact.changedFile.path)
    const together = stored?.partners.get(partner)?.length ?? 0
    if (stored === undefined || !isTelling(fact, change, together, stored.sizes.length)) return undefined
    return counts(together, stored.sizes.length) + inBrackets(["when last mined", LARGE_COMMITS_ASIDE])
  }
  const id = idOf(corpus, partner)
  const hasPartner = (position: number): boolean => id !== undefined && corpus.changeAt(position).files.includes(id)
  if (!isTelling(fact, change, fact.run.filter(hasPartner).length, fact.run.length)) return undefined
  // The scores look further back where they skip releases. A pair is stated as every other command counts it.
  const stated = fact._tag === "Together" ? fact.run.slice(0, COMMITS_PER_FILE) : fact.run
  const joined = stated.filter(hasPartner)
  if (joined.length === 0) return undefined
  return counts(joined.length, stated.length) + limitsOf(change, stated) + example(corpus, joined)
}

export const newFile = (change: JudgedChange, { among, joined }: NewFileHabit, framing: Framing): string => {
  const commits = commitsOf(among, among.run.length, framing) + limitsOf(change, among.run)
  return `a new file was added there in ${joined.length} of ${commits}${example(change.corpus, joined)}; this change adds none`
}
