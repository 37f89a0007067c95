/** Lists of sentences. A long list shows its first few entries, and offers the rest. */
import type { BaseType } from "d3-selection"
import type { Item, Path, Piece, ReportEvidence, ReportWaiver } from "../../domain/report/Report.ts"
import * as Text from "../../domain/Text.ts"
import { aside, type Files, linkButton, type Part, writeFile } from "./Elements.ts"

const FIRST_ITEMS = 5
const FIRST_EVIDENCE = 5
const FIRST_PATHS = 30
const MORE_ENTRIES = 100

/** Writes the `first` entries, and has `footer` say how many there are and offer more. */
const writeSome = <A, Row extends HTMLElement, Footer extends BaseType>(
  entries: ReadonlyArray<A>,
  first: number,
  footer: Part<Footer>,
  write: (entry: A, index: number) => Part<Row>,
): void => {
  const extend = (from: number, amount: number): void => {
    const rows = entries.slice(from, from + amount).map((entry, offset) => write(entry, from + offset))
    const shown = from + rows.length
    footer.text(shown < entries.length ? `Showing ${Text.number(shown)} of ${Text.number(entries.length)}. ` : "")
    if (shown < entries.length) linkButton(footer, () => extend(shown, MORE_ENTRIES)).text("Show more")
    // The button that was pressed is gone.
    if (from > 0) rows[0]?.attr("tabindex", -1).node()?.focus()
  }
  extend(0, first)
}

const writeNamed = <E extends BaseType>(parent: Part<E>, { path, isGone }: Path, files: Files): void => {
  writeFile(parent, path, files)
  if (isGone) parent.append("span").text(" (gone)")
}

const writePiece = <E extends BaseType>(line: Part<E>, piece: Piece, files: Files): void => {
  if (typeof piece === "string") line.append("span").text(piece)
  else if ("code" in piece) line.append("code").attr("class", "command").text(piece.code)
  else if ("path" in piece) writeNamed(line, piece, files)
  else {
    const holder = line.append("span")
    writeSome(piece.paths, FIRST_PATHS, line.append("span").attr("class", "quiet rest"), (path, index) =>
      holder
        .append("span")
        .text(index === 0 ? "" : ", ")
        .call(writeNamed, path, files),
    )
  }
}

export const writeEvidence = <E extends BaseType>(parent: Part<E>, evidence: ReadonlyArray<ReportEvidence>): void => {
  if (evidence.length === 0) return
  const list = parent.append("div").attr("class", "evidence")
  writeSome(evidence, FIRST_EVIDENCE, parent.append("p").attr("class", "quiet"), ({ claim, command }) => {
    const row = list.append("div")
    row.append("p").attr("dir", "auto").text(claim)
    if (command !== "") row.append("code").attr("class", "command quiet").text(command)
    return row
  })
}

const writeItem = (row: Part<HTMLLIElement>, { says, asides, evidence = [] }: Item, files: Files): void => {
  const line = row.append("p")
  for (const piece of says) writePiece(line, piece, files)
  for (const text of asides) aside(row, text)
  writeEvidence(row, evidence)
}

export const writeList = <E extends BaseType>(parent: Part<E>, items: ReadonlyArray<Item>, files: Files): void => {
  const list = parent.append("ul")
  writeSome(items, FIRST_ITEMS, parent.append("p").attr("class", "quiet"), (item) =>
    list.append("li").call(writeItem, item, files),
  )
}

/** A list under a heading; nothing if it is empty. */
export const writeGroup = (parent: Part, heading: string, items: ReadonlyArray<Item>, files: Files): void => {
  if (items.length === 0) return
  parent.append("h3").text(heading)
  writeList(parent, items, files)
}

/** Each waiver as it stands by the reader's clock. */
export const asOfNow = (waivers: ReadonlyArray<ReportWaiver>): ReadonlyArray<Item> =>
  waivers.map(({ expires, inForce, expired }) => (expires > Date.now() ? inForce : expired))
