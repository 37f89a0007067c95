/** Small pieces that several parts of the page share. */
import { type BaseType, type Selection, select } from "d3-selection"

export type Part<E extends BaseType = BaseType> = Selection<E, unknown, BaseType, unknown>

/** The files that the page can show. */
export interface Files {
  readonly has: (path: string) => boolean
  readonly choose: (path: string) => void
}

/** A name longer than this may not fit a phone's line, so it may also break at its punctuation. */
const LONG_NAME = 28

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
