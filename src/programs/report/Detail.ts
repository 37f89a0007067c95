/** Everything about the chosen file. */
import { describeCounts } from "../../domain/report/FolderTree.ts"
import type { Report, ReportFile } from "../../domain/report/Report.ts"
import * as Text from "../../domain/Text.ts"
import { aside, emptied, type Files, type Part, writeFile, writePath } from "./Elements.ts"
import { asOfNow, writeEvidence, writeGroup } from "./Items.ts"

const drawFragility = (panel: Part, { fragility }: ReportFile): void => {
  panel.append("h3").text("Fragility")
  if (fragility === undefined) {
    aside(panel, "Not listed as fragile.")
    return
  }
  panel.append("p").append("span").attr("class", "badge").text(`${fragility.source}, tier ${fragility.tier}`)
  panel.append("p").attr("dir", "auto").text(fragility.reason)
  aside(panel, fragility.meaning)
  if (fragility.evidence.length > 0) panel.append("h3").text("Evidence")
  writeEvidence(panel, fragility.evidence)
}

const drawPartners = (panel: Part, { partners = [], morePartners }: ReportFile, report: Report, files: Files): void => {
  panel.append("h3").text("Partners")
  const list = panel.append("ul").attr("class", "partners")
  for (const { path, share, basis, commits } of partners) {
    const row = list.append("li")
    writeFile(row, path, files)
    if (share !== undefined) row.append("meter").attr("value", share).attr("aria-hidden", true)
    aside(row, basis)
    for (const { id, date, subject } of commits.flatMap((index) => report.commits[index] ?? [])) {
      const line = row.append("p").attr("class", "commit")
      line.append("code").attr("class", "quiet").text(`${id} ${date} `)
      line.append("bdi").text(subject)
    }
  }
  if (morePartners !== undefined)
    aside(panel, `And about ${Text.number(morePartners)} more, which its groups above name.`)
  if (partners.length === 0) aside(panel, "No rule or mined pair asks for another file when this one changes.")
}

/** `file` is undefined if the address names one that this report lacks. */
export const drawDetail = (path: string, file: ReportFile | undefined, report: Report, files: Files): void => {
  const panel = emptied("detail").property("scrollTop", 0)
  writePath(panel.append("h2").attr("tabindex", -1), path)
  if (file === undefined) {
    aside(panel, "This report has no such file.")
    const gone = report.gone.filter(
      ({ says: [first] }) => typeof first === "object" && "path" in first && first.path === path,
    )
    writeGroup(panel, "Gone", gone, files)
    return
  }
  const routine = file.routine === undefined ? "" : `, and ${Text.number(file.routine)} routine`
  if (file.commits > 0)
    aside(panel, `${describeCounts(file)}${routine}. A merged branch counts once, and bulk commits are left out.`)
  drawFragility(panel, file)
  const entries = [...report.rules, ...report.dismissals, ...asOfNow(report.waivers)]
  writeGroup(panel, "Recorded by the team", file.entries?.flatMap((position) => entries[position] ?? []) ?? [], files)
  drawPartners(panel, file, report, files)
}
