/** The report page's script. It runs in the browser, on the data embedded beside it. */
import { DATA_ID, type Report } from "../../domain/report/Report.ts"
import { drawDetail } from "./Detail.ts"
import type { Choose } from "./Elements.ts"
import { drawList } from "./FileList.ts"
import { treeOf } from "./FolderTree.ts"
import { drawOverview } from "./Overview.ts"
import { drawMap } from "./Treemap.ts"

const report: Report = JSON.parse(document.getElementById(DATA_ID)?.textContent ?? "")
const byPath = new Map(report.files.map((file) => [file.path, file]))

const show = (path: string): void => {
  drawDetail(byPath.get(path) ?? { path, commits: 0, repairs: 0 }, report.waivers, choose)
  markOnMap(path)
}

const choose: Choose = (path) => {
  const wasInDetail = document.activeElement?.closest("#detail")
  show(path)
  const heading = document.querySelector<HTMLElement>("#detail h2")
  heading?.scrollIntoView({ block: "nearest" })
  // The button that was pressed has just been redrawn away.
  if (wasInDetail) heading?.focus()
}

drawOverview(report, choose)
drawList(report.files, choose)
const markOnMap = drawMap(treeOf(report.name, report.files), choose)
const opening = report.files.find(({ fragility, partners }) => fragility && partners) ?? report.files[0]
if (opening !== undefined) show(opening.path)
