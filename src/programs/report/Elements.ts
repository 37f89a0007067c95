/** Small pieces that several parts of the page share. */
import { type BaseType, type Selection, select } from "d3-selection"

export type Choose = (path: string) => void
export type Part<E extends BaseType = BaseType> = Selection<E, unknown, BaseType, unknown>

export const emptied = (id: string): Part => {
  const part = select<BaseType, unknown>(`#${id}`)
  part.selectChildren().remove()
  return part
}

export const linkButton = <E extends BaseType>(
  parent: Part<E>,
  text: string,
  onClick: () => void,
): Part<HTMLButtonElement> =>
  parent.append("button").attr("type", "button").attr("class", "link").text(text).on("click", onClick)

export const fileButton = <E extends BaseType>(
  parent: Part<E>,
  path: string,
  choose: Choose,
  text: string = path,
): void => {
  linkButton(parent, text, () => choose(path)).attr("title", path)
}

export const aside = <E extends BaseType>(parent: Part<E>, text: string): void => {
  parent.append("p").attr("class", "quiet").text(text)
}
