/** The three answers at the top of the page, and the waivers. */
import type { Report, ReportWaiver } from "../../domain/report/Report.ts"
import * as Text from "../../domain/Text.ts"
import { aside, type Choose, emptied, fileButton } from "./Elements.ts"

const MOST_SHOWN = 5
const LONGEST_PATH = 52

const lastTwo = (path: string): string => path.split("/").slice(-2).join("/")
const folderOf = (path: string): string => path.slice(0, path.lastIndexOf("/") + 1)
const shortened = (path: string): string => (path.length > LONGEST_PATH ? `…/${lastTwo(path)}` : path)

export const waiverTerms = ({ isInForce, expires, reason }: ReportWaiver): string =>
  `${isInForce ? "Until" : "Expired"} ${expires}: ${reason}`

export const drawOverview = (
  { name, summary, files, links, figures, notes, waivers }: Report,
  choose: Choose,
): void => {
  document.title = `${name}: wjson report`
  emptied("name").text(name)
  emptied("summary").text(summary)

  const hurts = emptied("hurts")
  const fragile = files.filter(({ fragility }) => fragility)
  for (const { path, fragility } of fragile.slice(0, MOST_SHOWN)) {
    const item = hurts.append("li")
    fileButton(item, path, choose, shortened(path))
    aside(item, `${fragility?.source}: ${Text.cap(fragility?.reason || "no reason given", 120)}`)
  }
  if (fragile.length === 0) aside(hurts.append("li"), "No file is listed as fragile. That is an absence of evidence.")

  const together = emptied("links")
  for (const { file, partner, basis } of links) {
    const item = together.append("li")
    fileButton(item, file, choose, lastTwo(file))
    item.append("span").attr("class", "quiet").text(" with ")
    fileButton(
      item,
      partner,
      choose,
      folderOf(file) === folderOf(partner) ? partner.slice(folderOf(file).length) : lastTwo(partner),
    )
    aside(item, basis)
  }
  if (links.length === 0) aside(together.append("li"), "No partners are recorded or mined.")

  const table = emptied("figures")
  for (const { value, label } of figures) {
    table.append("dt").text(value)
    table.append("dd").text(label)
  }
  emptied("notes").selectAll("p").data(notes).join("p").text(String)

  const excused = emptied("waivers")
  for (const waiver of waivers) {
    const item = excused.append("li")
    fileButton(item, waiver.path, choose)
    item.append("span").text(" may change without ")
    fileButton(item, waiver.partner, choose)
    aside(item, waiverTerms(waiver))
  }
  if (waivers.length === 0) aside(excused.append("li"), "None.")
}
