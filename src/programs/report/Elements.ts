/** Small pieces that several parts of the page share. */
import { type BaseType, type Selection, select } from "d3-selection"
import type { Item } from "../../domain/report/Report.ts"
import * as Text from "../../domain/Text.ts"

export type Part<E extends BaseType = BaseType> = Selection<E, unknown, BaseType, unknown>

/** The files that the page can show. */
export interface Files {
  readonly has: (path: string) => boolean
  readonly choose: (path: string) => void
}

/** A name longer than this may not fit a phone's line, so it may also break at its punctuation. */
const LONG_NAME = 28
const FIRST_ITEMS = 5
const MORE_ITEMS = 100

export const emptied = (id: string): Part => {
  const part = select<BaseType, unknown>(`#${id}`)
  part.selectChildren().remove()
  return part
}

export const linkButton = <E extends BaseType>(parent: Part<E>, onClick: () => void): Part<HTMLButtonElement> =>
  parent.append("button").attr("type", "button").attr("class", "link").on("click", onClick)

/** Writes a whole path. Lines break after a slash, and a right-to-left name cannot change places with its neighbours. */
export const writePath = <E extends BaseType>(parent: Part<E>, path: string): void => {
  const whole = parent.append("span")
  for (const [index, name] of path.split("/").entries()) {
    if (index > 0) whole.node()?.append("/", document.createElement("wbr"))
    const isLong = name.length > LONG_NAME
    const [first = "", ...rest] = isLong ? name.split(/(?<=[_.])|(?<=[a-z])(?=[A-Z])/) : [name]
    const holder = whole
      .append("bdi")
      .attr("dir", "ltr")
      .attr("class", isLong ? "long-name" : "name")
    holder.node()?.append(first, ...rest.flatMap((piece) => [document.createElement("wbr"), piece]))
  }
}

export const writeFile = <E extends BaseType>(parent: Part<E>, path: string, files: Files): void => {
  if (!files.has(path)) writePath(parent, path)
  else writePath(linkButton(parent, () => files.choose(path)).attr("aria-label", path), path)
}

export const aside = <E extends BaseType>(parent: Part<E>, text: string): void => {
  parent.append("p").attr("class", "quiet").attr("dir", "auto").text(text)
}

const writeItem = (row: Part<HTMLLIElement>, { says, asides }: Item, files: Files): void => {
  const line = row.append("p")
  for (const piece of says) {
    if (typeof piece === "string") line.append("span").text(piece)
    else writeFile(line, piece.path, files)
  }
  for (const text of asides) aside(row, text)
}

/** A list that shows its first few items, says how many it has, and offers the rest. */
export const writeList = <E extends BaseType>(parent: Part<E>, items: ReadonlyArray<Item>, files: Files): void => {
  const list = parent.append("ul")
  const footer = parent.append("p").attr("class", "quiet")
  const extend = (from: number, amount: number): void => {
    const rows = items.slice(from, from + amount).map((item) => list.append("li").call(writeItem, item, files))
    const shown = from + rows.length
    footer.text(shown < items.length ? `Showing ${shown} of ${Text.number(items.length)}. ` : "")
    if (shown < items.length) linkButton(footer, () => extend(shown, MORE_ITEMS)).text("Show more")
    // The button that was pressed is gone.
    if (from > 0) rows[0]?.attr("tabindex", -1).node()?.focus()
  }
  extend(0, FIRST_ITEMS)
}

/** A list under a heading; nothing if it is empty. */
export const writeGroup = (parent: Part, heading: string, items: ReadonlyArray<Item>, files: Files): void => {
  if (items.length === 0) return
  parent.append("h3").text(heading)
  writeList(parent, items, files)
}
