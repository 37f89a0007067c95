/** The report page's script. It runs in the browser, on the data embedded beside it. */
import * as FolderTree from "../../domain/report/FolderTree.ts"
import { DATA_ID, type Report } from "../../domain/report/Report.ts"
import { drawDetail } from "./Detail.ts"
import type { Files } from "./Elements.ts"
import { drawList } from "./FileList.ts"
import { drawOverview } from "./Overview.ts"
import * as Place from "./Place.ts"
import { drawMap } from "./Treemap.ts"

/** In pixels. */
const LEAST_DETAIL_SHOWN = 300

const report: Report = JSON.parse(document.getElementById(DATA_ID)?.textContent ?? "")
const byPath = new Map(report.files.map((file) => [file.path, file]))
const opening = report.files.find(({ fragility, partners }) => fragility && partners) ?? report.files[0]

/** What had the focus when the reader left each chosen file, so that Back can return it. */
const leftFrom = new Map<string, Element | null>()

let shownFile = ""

const show = (): void => {
  const { file, folder, search } = Place.current()
  shownFile = file
  const path = file || opening?.path
  if (path !== undefined) drawDetail(path, byPath.get(path), report, files)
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
    leftFrom.set(shownFile, document.activeElement)
    Place.goTo({ file })
    show()
    revealDetail()
  },
}

drawOverview(report, files)
const showMatches = drawList(report.files, files)
const showOnMap = drawMap(FolderTree.of(report), files)

/** Returns to the control that led away from the chosen file. The browser's own scroll position may miss it. */
const returnToOrigin = (): void => {
  const origin = leftFrom.get(shownFile)
  if (origin instanceof HTMLElement && origin.isConnected && origin !== document.body) {
    origin.focus({ preventScroll: true })
    origin.scrollIntoView({ block: "nearest" })
  } else if (shownFile !== "") revealDetail()
}

addEventListener("popstate", () => {
  const before = shownFile
  show()
  // The browser restores its scroll position after this event.
  if (shownFile !== before) requestAnimationFrame(returnToOrigin)
})

show()
if (shownFile !== "") revealDetail()
else if (Place.current().folder !== "") document.getElementById("map-frame")?.scrollIntoView({ block: "nearest" })
