/** The parts of the page that never change: the three answers at the top, and the sections below the map. */
import { select } from "d3-selection"
import type { Figure, Report, ReportBacktest } from "../../domain/report/Report.ts"
import { aside, emptied, type Files, linkButton, type Part } from "./Elements.ts"
import { asOfNow, writeGroup, writeList } from "./Items.ts"

const writeParagraphs = (id: string, texts: ReadonlyArray<string>): void => {
  emptied(id).selectAll("p").data(texts).join("p").text(String)
}

const writeFigures = (parent: Part, figures: ReadonlyArray<Figure>): void => {
  const table = parent.append("dl")
  for (const { value = "?", label, counts } of figures) {
    table.append("dt").text(value)
    table.append("dd").text(label).call(aside, counts)
  }
}

const drawBacktest = ({ method, benefits, costs }: ReportBacktest, files: Files): void => {
  const brief = emptied("verdict")
  emptied("method").text(method)
  const sides = [
    { id: "benefits", word: "Benefit", ...benefits },
    { id: "costs", word: "Cost", ...costs },
  ]
  for (const { id, word, headlines, figures, examples } of sides) {
    brief.append("h3").text(word)
    writeFigures(brief, headlines)
    writeFigures(emptied(id), figures)
    writeGroup(emptied(`${id}-examples`), "For example", examples, files)
  }
  linkButton(brief.append("p"), () => {
    document.getElementById("backtest")?.scrollIntoView()
    document.getElementById("backtest-title")?.focus()
  }).text("All figures, with examples")
}

export const drawOverview = (report: Report, files: Files): void => {
  const { name, fragile, backtest, journal } = report
  document.title = `${name}: wjson report`
  emptied("name").text(name)
  emptied("summary").selectAll("span").data(report.summary).join("span").attr("class", "fact").text(String)
  writeParagraphs("notes", report.notes)
  writeParagraphs("counting", report.counting)
  writeParagraphs("journal-lines", journal)

  const hurts = emptied("hurts")
  writeGroup(hurts, "Mined from history", fragile.mined, files)
  writeGroup(hurts, "Recorded by the team", fragile.recorded, files)
  if (fragile.mined.length + fragile.recorded.length === 0) {
    aside(hurts, "No file is listed as fragile. That is an absence of evidence.")
  }

  const together = emptied("links")
  writeGroup(together, "Mined from history", report.links, files)
  writeGroup(together, "Recorded by the team", report.rules, files)
  if (report.links.length + report.rules.length === 0) aside(together, "No partners are recorded or mined.")

  const exceptions = { waivers: asOfNow(report.waivers), dismissals: report.dismissals, gone: report.gone }
  for (const [id, items] of Object.entries(exceptions)) {
    if (items.length === 0) aside(emptied(id), "None.")
    else writeList(emptied(id), items, files)
  }

  if (backtest === undefined) select("#backtest").remove()
  else drawBacktest(backtest, files)
  if (journal.length === 0) select("#journal").remove()
}
