/** The report page's script. It runs in the browser, on the data embedded beside it. */
import * as FolderTree from "../../domain/report/FolderTree.ts"
import { DATA_ID, type Report } from "../../domain/report/Report.ts"
import * as Address from "./Address.ts"
import { drawDetail } from "./Detail.ts"
import type { Files } from "./Elements.ts"
import { drawList } from "./FileList.ts"
import { drawOverview } from "./Overview.ts"
import * as Return from "./Return.ts"
import { drawMap } from "./Treemap.ts"

/** In pixels. */
const LEAST_DETAIL_SHOWN = 300

const report: Report = JSON.parse(document.getElementById(DATA_ID)?.textContent ?? "")
const byPath = new Map(report.files.map((file) => [file.path, file]))
const opening = report.files.find(({ fragility, partners }) => fragility && partners) ?? report.files[0]

let shownFile: string | undefined

/** Draws the place that the address names. `restore` may put back the file's panel, which is then not drawn anew. */
const show = (restore: () => boolean = () => false): void => {
  const { file, folder, search } = Address.current()
  const path = file || opening?.path
  if (path !== undefined && file !== shownFile && !restore()) drawDetail(path, byPath.get(path), report, files)
  shownFile = file
  showMatches(search)
  showOnMap(folder, path ?? "")
}

/** Brings the detail into view. The focus follows, unless the detail is already there beside what has the focus. */
const revealDetail = (): void => {
  const heading = document.querySelector<HTMLElement>("#detail h2")
  const { top = 0 } = heading?.getBoundingClientRect() ?? {}
  const isInView = top >= 0 && top < innerHeight - LEAST_DETAIL_SHOWN
  if (!isInView) document.getElementById("detail")?.scrollIntoView()
  if (!isInView || document.activeElement === document.body) heading?.focus({ preventScroll: true })
}

const files: Files = {
  has: (path) => byPath.has(path),
  choose: (file) => {
    Return.noteDeparture()
    Address.goTo({ file })
    show()
    revealDetail()
  },
}

drawOverview(report, files)
const showMatches = drawList(report.files, files)
const showOnMap = drawMap(FolderTree.build(report), files)

addEventListener("popstate", () => {
  const before = shownFile
  show(Return.restorePanel)
  if (shownFile === before) return
  // The browser restores its scroll position after this event.
  requestAnimationFrame(() => {
    if (!Return.restoreView() && shownFile !== "") revealDetail()
  })
})

show()
if (shownFile !== "") revealDetail()
else if (Address.current().folder !== "") document.getElementById("map-frame")?.scrollIntoView({ block: "nearest" })
