/** The searchable list. Only a page of rows is ever in the document. */
import { select } from "d3-selection"
import type { ReportFile } from "../../domain/report/Report.ts"
import * as Text from "../../domain/Text.ts"
import { type Choose, emptied, fileButton } from "./Elements.ts"

const PAGE = 20

export const drawList = (files: ReadonlyArray<ReportFile>, choose: Choose): void => {
  const search = select<HTMLInputElement, unknown>("#search")
  let matches = files
  let shown = PAGE

  const draw = (): void => {
    const body = emptied("files")
    for (const { path, commits, repairs, fragility, partners = [], morePartners = 0 } of matches.slice(0, shown)) {
      const row = body.append("tr")
      const name = row.append("td")
      fileButton(name, path, choose)
      if (fragility) name.append("span").attr("class", "badge").text("fragile")
      for (const amount of [commits, repairs, partners.length + morePartners]) row.append("td").text(amount)
    }
    select("#matches").text(Text.count(matches.length, "file"))
    select("#more").property("hidden", matches.length <= shown)
  }

  search.on("input", () => {
    const words = (search.node()?.value ?? "").toLowerCase().split(/\s+/)
    matches = files.filter(({ path }) => words.every((word) => path.toLowerCase().includes(word)))
    shown = PAGE
    draw()
  })
  search.on("keydown", ({ key }: KeyboardEvent) => {
    if (key === "Enter" && matches[0]) choose(matches[0].path)
  })
  select("#more").on("click", () => {
    const firstNew = shown
    shown += 5 * PAGE
    draw()
    document.querySelectorAll<HTMLElement>("#files button")[firstNew]?.focus()
  })
  document.addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target === search.node()) return
    event.preventDefault()
    search.node()?.focus()
  })
  draw()
}
