/** Everything about the chosen file. */
import type { ReportFile, ReportWaiver } from "../../domain/report/Report.ts"
import * as Text from "../../domain/Text.ts"
import { aside, type Choose, emptied, fileButton } from "./Elements.ts"
import { waiverTerms } from "./Overview.ts"

export const drawDetail = (file: ReportFile, waivers: ReadonlyArray<ReportWaiver>, choose: Choose): void => {
  const { path, commits, repairs, fragility, partners = [], morePartners } = file
  const panel = emptied("detail")
  panel.append("h2").attr("tabindex", -1).text(path)
  if (commits > 0) aside(panel, `${Text.count(commits, "commit")}, ${repairs} of them fixes or reverts`)

  panel.append("h3").text("Fragility")
  if (fragility === undefined) aside(panel, "Not listed as fragile.")
  else {
    panel.append("p").append("span").attr("class", "badge").text(`${fragility.source}, tier ${fragility.tier}`)
    panel.append("p").text(fragility.reason)
    if (fragility.evidence.length > 0) panel.append("h3").text("Evidence")
    const records = panel.append("ul").selectAll("li").data(fragility.evidence).join("li")
    records.append("p").text(({ claim }) => claim)
    records
      .append("code")
      .attr("class", "quiet")
      .text(({ command }) => command)
  }

  panel.append("h3").text("Partners")
  const list = panel.append("ul")
  for (const partner of partners) {
    const item = list.append("li")
    fileButton(item, partner.path, choose)
    if (partner.share !== undefined) item.append("meter").attr("value", partner.share).attr("aria-hidden", true)
    aside(item, partner.basis)
    for (const waiver of waivers)
      if (waiver.path === path && waiver.partner === partner.path) aside(item, `Waiver. ${waiverTerms(waiver)}`)
  }
  if (morePartners !== undefined) aside(panel, `And about ${morePartners} more in the same groups.`)
  if (partners.length === 0) aside(panel, "None is recorded or mined.")
}
