/** The searchable list. Only a page of rows is ever in the document. */
import { select } from "d3-selection"
import { searcher } from "../../domain/report/FileSearch.ts"
import type { ReportFile } from "../../domain/report/Report.ts"
import * as Text from "../../domain/Text.ts"
import * as Address from "./Address.ts"
import { emptied, type Files, writeFile } from "./Elements.ts"

const PAGE = 20

/** Returns a function that shows the matches for a search. */
export const drawList = (all: ReadonlyArray<ReportFile>, files: Files): ((search: string) => void) => {
  const box = select<HTMLInputElement, unknown>("#search")
  const find = searcher(all)
  let searched: string | undefined
  let matches = all
  let shown = PAGE

  const draw = (): void => {
    const body = emptied("files")
    for (const { path, commits, repairs, fragility, partners = [], morePartners = 0 } of matches.slice(0, shown)) {
      const row = body.append("tr")
      const name = row.append("td")
      writeFile(name, path, files)
      if (fragility) name.append("span").attr("class", "badge").text("fragile")
      const amounts = { Commits: commits, Fixes: repairs, Partners: partners.length + morePartners }
      for (const [column, amount] of Object.entries(amounts)) {
        row.append("td").attr("data-column", column).text(Text.number(amount))
      }
    }
    select("#matches").text(Text.count(matches.length, "file"))
    select("#more").property("hidden", matches.length <= shown)
  }

  const search = (typed: string): void => {
    if (typed === searched) return
    searched = typed
    box.property("value", typed)
    matches = find(typed)
    shown = PAGE
    draw()
  }

  box.on("input", () => {
    search(box.property("value"))
    Address.amend({ search: searched })
  })
  box.on("keydown", ({ key, isComposing }: KeyboardEvent) => {
    if (key === "Enter" && !isComposing && matches[0]) files.choose(matches[0].path)
  })
  select("#more").on("click", () => {
    const firstNew = shown
    shown += 5 * PAGE
    draw()
    document.querySelectorAll<HTMLElement>("#files button")[firstNew]?.focus()
  })
  document.addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target === box.node()) return
    event.preventDefault()
    box.node()?.focus()
  })
  return search
}
