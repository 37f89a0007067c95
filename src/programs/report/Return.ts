/** Lets Back return to a chosen file just as the reader left it: unfolded, scrolled and focused alike. */
import * as Place from "./Place.ts"

interface Departure {
  /** The panel's own elements, so that a list which was unfolded stays so. */
  readonly nodes: ReadonlyArray<Node>
  readonly scrollTop: number
  readonly focused: Element | null
}

const departures = new Map<string, Departure>()

const panel = (): HTMLElement | null => document.getElementById("detail")

/** Call it just before another file is chosen. */
export const noteDeparture = (): void => {
  const nodes = [...(panel()?.childNodes ?? [])]
  departures.set(Place.step(), { nodes, scrollTop: panel()?.scrollTop ?? 0, focused: document.activeElement })
}

/** Puts the panel back as it was left at this step. False if it never was. */
export const restorePanel = (): boolean => {
  const departure = departures.get(Place.step())
  if (departure === undefined) return false
  panel()?.replaceChildren(...departure.nodes)
  panel()?.scrollTo({ top: departure.scrollTop })
  return true
}

/** Returns to the control that led away from this step, which the browser's own scrolling may miss. False if none did. */
export const restoreFocus = (): boolean => {
  const origin = departures.get(Place.step())?.focused
  if (!(origin instanceof HTMLElement) || !origin.isConnected || origin === document.body) return false
  origin.focus({ preventScroll: true })
  origin.scrollIntoView({ block: "nearest" })
  return true
}
