/** Lets Back return to a chosen file just as the reader left it: unfolded, scrolled and focused alike. */
import * as Address from "./Address.ts"

interface Departure {
  /** The panel's own elements, so that a list which was unfolded stays so. */
  readonly nodes: ReadonlyArray<Node>
  readonly panelScroll: number
  readonly pageScroll: number
  readonly focused: Element | null
}

const departures = new Map<string, Departure>()

const panel = (): HTMLElement | null => document.getElementById("detail")

/** Call it just before another file is chosen. */
export const noteDeparture = (): void => {
  departures.set(Address.step(), {
    nodes: [...(panel()?.childNodes ?? [])],
    panelScroll: panel()?.scrollTop ?? 0,
    pageScroll: scrollY,
    focused: document.activeElement,
  })
}

/** Puts the panel back as it was left at this step. False if it never was. */
export const restorePanel = (): boolean => {
  const departure = departures.get(Address.step())
  if (departure === undefined) return false
  panel()?.replaceChildren(...departure.nodes)
  panel()?.scrollTo({ top: departure.panelScroll })
  return true
}

/**
 * Scrolls the page to where it was left at this step, and focuses the control that led away. False if it never was left.
 * The browser's own scrolling will not do: it may run while the page still has the other file's shorter panel.
 */
export const restoreView = (): boolean => {
  const departure = departures.get(Address.step())
  if (departure === undefined) return false
  scrollTo({ top: departure.pageScroll })
  if (departure.focused instanceof HTMLElement) departure.focused.focus({ preventScroll: true })
  return true
}
