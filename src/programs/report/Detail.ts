/** Everything about the chosen file. */
import { describeCounts } from "../../domain/report/FolderTree.ts"
import type { Report, ReportFile } from "../../domain/report/Report.ts"
import { aside, emptied, type Files, type Part, writeFile, writeGroup, writePath } from "./Elements.ts"

const drawFragility = (panel: Part, { fragility }: ReportFile): void => {
  panel.append("h3").text("Fragility")
  if (fragility === undefined) {
    aside(panel, "Not listed as fragile.")
    return
  }
  panel.append("p").append("span").attr("class", "badge").text(`${fragility.source}, tier ${fragility.tier}`)
  panel.append("p").attr("dir", "auto").text(fragility.reason)
  if (fragility.evidence.length > 0) panel.append("h3").text("Evidence")
  const list = panel.append("ul")
  for (const { claim, command } of fragility.evidence) {
    const row = list.append("li")
    row.append("p").attr("dir", "auto").text(claim)
    if (command !== "") row.append("code").attr("class", "quiet").text(command)
  }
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
  if (morePartners !== undefined) aside(panel, `And about ${morePartners} more in the same groups.`)
  if (partners.length === 0) aside(panel, "No file is recorded or mined as its partner.")
}

/** `file` is undefined if the address names one that this report lacks. */
export const drawDetail = (path: string, file: ReportFile | undefined, report: Report, files: Files): void => {
  const panel = emptied("detail").property("scrollTop", 0)
  writePath(panel.append("h2").attr("tabindex", -1), path)
  if (file === undefined) {
    aside(panel, "This report has no such file.")
    const gone = report.gone.filter(({ says: [first] }) => typeof first === "object" && first.path === path)
    writeGroup(panel, "Gone", gone, files)
    return
  }
  if (file.commits > 0) aside(panel, `${describeCounts(file)}, without merges and bulk commits`)
  drawFragility(panel, file)
  const entries = [...report.rules, ...report.dismissals, ...report.waivers]
  writeGroup(panel, "Recorded by the team", file.entries?.flatMap((place) => entries[place] ?? []) ?? [], files)
  drawPartners(panel, file, report, files)
}
