/** Gathers an artifact, and the history if there is one, into a report. */
import { isThin } from "../artifact/MinedModel.ts"
import type { Workspace } from "../artifact/Workspace.ts"
import type { Totals } from "../journal/Summary.ts"
import * as TotalsText from "../journal/TotalsText.ts"
import type { Key } from "../Key.ts"
import * as Lineage from "../mining/Lineage.ts"
import type { Past } from "../mining/Past.ts"
import * as Text from "../Text.ts"
import * as Absence from "./Absence.ts"
import * as Churn from "./Churn.ts"
import * as Figures from "./Figures.ts"
import * as FileDetails from "./FileDetails.ts"
import * as Links from "./Links.ts"
import * as Lists from "./Lists.ts"
import type { Report, ReportFile } from "./Report.ts"
import * as RuleLists from "./RuleLists.ts"

export interface ReportSources {
  readonly name: string
  readonly workspace: Workspace
  /** Undefined if no history could be read. */
  readonly past: Past | undefined
  /** The files that exist. */
  readonly files: ReadonlySet<Key>
  readonly backtest: Figures.Tested | undefined
  readonly journal: Totals | undefined
  readonly notes: ReadonlyArray<string>
  readonly now: number
}

/** Every file that a rule names, whether or not it still exists. */
export const namedBy = ({ recorded, mined }: Workspace): ReadonlySet<Key> =>
  new Set([
    ...recorded.all().mentions.map(({ key }) => key),
    ...mined.fragile().keys(),
    ...mined.pairedFiles().flatMap((key) => [key, ...mined.pairs(key).map(({ partner }) => partner)]),
  ])

const originOf = ({ basis, generatedAt }: Workspace): string =>
  basis === undefined
    ? "Nothing is mined yet, so there are no figures: run wjson mine."
    : `Mined at ${basis.slice(0, 7)}${generatedAt ? ` (${Lists.line(generatedAt).slice(0, 10)})` : ""}.`

export const compile = (sources: ReportSources): Report => {
  const { workspace, past, backtest, journal, now } = sources
  const lineage = past?.lineage ?? Lineage.follow([], new Set())
  const unfolded = past?.unfolded ?? { commits: [], lineage }
  const { commits } = unfolded
  const exists = (key: Key): boolean => sources.files.has(key)
  const isGone = Absence.goneFrom(workspace.recorded, exists)
  const churn = Churn.count(unfolded, lineage, sources.files)
  const { fragile: recordedFragile, mentions } = workspace.recorded.all()
  const isRecorded = new Set(mentions.map(({ key }) => key))
  const fragileOrder = new Set([...recordedFragile.keys(), ...workspace.mined.fragile().keys()].filter(exists))
  const others = [...sources.files].filter((key) => !fragileOrder.has(key))
  const { about, ...recorded } = RuleLists.compile(workspace.recorded, isGone)
  const describe = (key: Key): ReportFile => {
    const entries = about(key)
    return { ...FileDetails.describe(workspace, churn, isGone, key), entries: entries.length > 0 ? entries : undefined }
  }
  const files = [
    ...[...fragileOrder].map(describe),
    ...others.map(describe).sort((left, right) => right.commits - left.commits),
  ]
  const canRecount =
    workspace.mined.origin === "mined" && past !== undefined && !isThin(past.isShallow, lineage.commits.length)
  const folders = churn.ofFolders(sources.files)
  return {
    name: Lists.line(sources.name),
    summary: [
      Text.count(files.length, "file"),
      `${Text.number(fragileOrder.size)} fragile`,
      Text.count(commits.length, "commit"),
      `written ${Text.moment(now)}${past === undefined ? "" : ` at ${past.head.slice(0, 7)}`}`,
    ],
    counting: Churn.explain(commits, new Map(folders).get("")?.commits ?? 0, workspace.recorded.exclude()),
    files,
    folders: folders.map(([folder, counts]) => [Lists.line(folder), counts]),
    commits: churn.cited(),
    fragile: {
      mined: Lists.fragile(workspace.mined.fragile(), exists),
      recorded: Lists.fragile(recordedFragile, exists),
    },
    links: Links.strongest(workspace, canRecount ? lineage : undefined, exists),
    ...recorded,
    gone: [...namedBy(workspace)]
      .filter(isGone)
      .map((key) => Lists.gone(key, churn.renamedTo(key), isRecorded.has(key))),
    backtest: backtest && Figures.describe(backtest),
    journal: journal === undefined ? [] : [...TotalsText.totals(journal), TotalsText.OUTCOMES_EXPLAINED],
    notes: [originOf(workspace), ...sources.notes],
  }
}
