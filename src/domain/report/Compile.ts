/** Gathers an artifact, and the history if there is one, into a report. */
import { fragileFiles, isInForce, type Workspace } from "../artifact/Workspace.ts"
import type { Commit } from "../git/Log.ts"
import { isKey, type Key } from "../Key.ts"
import { LABELS, type Score } from "../mining/Backtest.ts"
import { repairIn } from "../mining/Fragile.ts"
import * as Lineage from "../mining/Lineage.ts"
import * as Text from "../Text.ts"
import { sourceOf } from "../verdict/Assessment.ts"
import { tierOf } from "../verdict/Decision.ts"
import * as Wording from "../verdict/Wording.ts"
import { DATA_ID, DATA_SLOT, type Report, type ReportFile, type ReportPartner } from "./Report.ts"

export interface Sources {
  readonly name: string
  readonly workspace: Workspace
  readonly commits: ReadonlyArray<Commit>
  readonly tree: ReadonlySet<string>
  readonly backtest: (Score & { readonly tested: number }) | undefined
  readonly notes: ReadonlyArray<string>
  readonly now: number
}

const MOST_PARTNERS = 30
const MOST_LINKS = 5

const shown = (text: string | undefined): string => Text.excerpt(text ?? "", 2_000)

/** A group may have thousands of members, so only as many are walked as are shown. */
const partnersFor = ({ recorded, mined }: Workspace, key: Key): Pick<ReportFile, "partners" | "morePartners"> => {
  const groups = recorded.groups(key)
  const all = new Map<string, ReportPartner>()
  for (const { files, strength } of groups) {
    for (const path of files.slice(0, MOST_PARTNERS + 1))
      all.set(path, { path: shown(path), basis: Wording.basisOf({ origin: "recorded", strength }) })
  }
  for (const { partner, counts, together, outOf } of mined.pairs(key)) {
    const basis = [all.get(partner)?.basis, Wording.basisOf({ origin: mined.origin, counts })]
      .filter(Boolean)
      .join("; ")
    all.set(partner, { path: shown(partner), basis, share: together / outOf })
  }
  all.delete(key)
  const unwalked = groups.reduce((sum, { files }) => sum + Math.max(0, files.length - MOST_PARTNERS - 1), 0)
  return all.size === 0 ? {} : { partners: [...all.values()], ...(unwalked > 0 ? { morePartners: unwalked } : {}) }
}

/** Recorded rules, then the strongest mined pairs. No file appears twice, or one lockstep family would fill the list. */
const headlineLinks = ({ recorded, mined }: Workspace, exists: (path: string) => boolean): Report["links"] => {
  const byPerson = recorded.all().groups.map(({ files: [file = "", partner = "", ...rest] }) => ({
    file,
    partner,
    basis: rest.length > 0 ? `recorded, with ${Text.count(rest.length, "more file")}` : "recorded",
  }))
  const byHistory = mined
    .pairedFiles()
    .flatMap((key) => mined.pairs(key).slice(0, 1))
    .sort((left, right) => right.together ** 2 / right.outOf - left.together ** 2 / left.outOf)
    .map(({ file, partner, counts }) => ({ file, partner, basis: Wording.basisOf({ origin: mined.origin, counts }) }))
  const used = new Set<string>()
  const nameOf = (path: string): string => path.slice(path.lastIndexOf("/") + 1)
  const fresh = byHistory.filter(({ file, partner }) => {
    if (!exists(file) || !exists(partner) || used.has(nameOf(file)) || used.has(nameOf(partner))) return false
    used.add(nameOf(file)).add(nameOf(partner))
    return true
  })
  return [...byPerson, ...fresh]
    .slice(0, MOST_LINKS)
    .map((link) => ({ ...link, file: shown(link.file), partner: shown(link.partner) }))
}

const trustNotes = ({ workspace: { mined, basis, generatedAt }, backtest, notes }: Sources): ReadonlyArray<string> => {
  const calibration = mined.run?.calibration
  const origin =
    basis === undefined
      ? "Nothing is mined yet, so there are no figures: run wjson mine."
      : `Mined at ${basis.slice(0, 7)}${generatedAt ? ` (${shown(generatedAt).slice(0, 10)})` : ""}.`
  const measured = backtest
    ? `From replaying the newest ${Text.count(backtest.tested, "commit")}, each with one file left out and then whole.`
    : calibration &&
      `When mined, it warned on ${Text.percent(calibration.alarms, calibration.replayed)} of ${Text.count(calibration.replayed, "replayed commit")}.`
  return [...(measured ? [measured] : []), [origin, ...notes].join(" ")]
}

export const compile = (sources: Sources): Report => {
  const { workspace, commits, tree, backtest, now } = sources
  const lineage = Lineage.make(commits)
  lineage.advance(commits.length)
  const repairs = new Set(commits.filter(({ subject }) => repairIn(subject)))
  const fragile = new Map(fragileFiles(workspace))
  const { mentions, waivers } = workspace.recorded.all()
  const known = tree.size > 0 ? tree : [...workspace.index(), ...workspace.mined.pairedFiles()]
  const keys = new Set([...fragile.keys(), ...[...known].filter(isKey), ...mentions.map(({ key }) => key)])
  const files = [...keys].map((key): ReportFile => {
    const past = lineage.files.get(key)?.past ?? []
    const stated = fragile.get(key)
    const fragility = stated && {
      tier: tierOf(stated.evidence),
      source: sourceOf(stated.origin),
      reason: shown(stated.reason),
      evidence: stated.evidence.map(({ claim, command }) => ({ claim: shown(claim), command: shown(command) })),
    }
    return {
      path: shown(key),
      commits: past.length,
      repairs: past.filter(({ commit }) => repairs.has(commit)).length,
      fragility,
      ...partnersFor(workspace, key),
    }
  })
  const counts = [Text.count(files.length, "file"), `${fragile.size} fragile`, Text.count(commits.length, "commit")]
  return {
    name: shown(sources.name),
    summary: counts.join(" · "),
    files: files.sort(
      (left, right) =>
        Number(!left.fragility) - Number(!right.fragility) || (left.fragility ? 0 : right.commits - left.commits),
    ),
    links: headlineLinks(workspace, (path) => tree.size === 0 || tree.has(path)),
    waivers: waivers.map((waiver) => ({
      path: shown(waiver.path),
      partner: shown(waiver.partner),
      reason: shown(waiver.reason),
      expires: waiver.expires.slice(0, 10),
      isInForce: isInForce(waiver, now),
    })),
    figures: backtest
      ? LABELS.map(([name, label]) => ({ value: Text.percent(backtest[name].count, backtest[name].of), label }))
      : [],
    notes: trustNotes(sources),
  }
}

/** With every `<` escaped, no text can close the script element. */
export const toPage = (template: string, report: Report): string =>
  template.replace(
    DATA_SLOT,
    () =>
      `<script type="application/json" id="${DATA_ID}">${JSON.stringify(report).replaceAll("<", "\\u003c")}</script>`,
  )
