/** The zoomable map: area is churn, and colour is fragility and fixes. */
import { scaleLinear } from "d3-scale"
import { select } from "d3-selection"
import * as FolderTree from "../../domain/report/FolderTree.ts"
import * as Neighbour from "../../domain/report/Neighbour.ts"
import * as Address from "./Address.ts"
import { emptied, type Files, linkButton, writePath } from "./Elements.ts"
import { FOR_A_FINGER, FOR_A_MOUSE, heightOf, isOpen, layOut, type Tile, widthOf } from "./Tiles.ts"

const ARROWS: Readonly<Record<string, Neighbour.Direction>> = {
  ArrowLeft: "left",
  ArrowRight: "right",
  ArrowUp: "up",
  ArrowDown: "down",
}

const sizes = matchMedia("(pointer: coarse)").matches ? FOR_A_FINGER : FOR_A_MOUSE

const heat = scaleLinear([0.1, 0.7], [0, 100]).clamp(true)

const describe = ({ data }: Tile): string => `${FolderTree.titleOf(data)}: ${FolderTree.factsOf(data)}`

const classOf = (tile: Tile): string => {
  if (isOpen(tile, sizes)) return "tile open"
  if (tile.data.fragile === 0) return "tile"
  return tile.data.file ? "tile fragile" : "tile holds-fragile"
}

/** Returns a function that shows a folder, and marks the chosen file. */
export const drawMap = (root: FolderTree.MapNode, files: Files): ((folder: string, chosen: string) => void) => {
  const map = select<HTMLElement, unknown>("#map")
  let trail: ReadonlyArray<FolderTree.MapNode> = []
  let chosen = ""
  let pressed: FolderTree.MapNode | undefined

  const tiles = (selector: string) => map.selectAll<HTMLElement, Tile>(selector)
  const focused = (): Tile | undefined => tiles(":focus").data()[0]
  const mark = (): void => void tiles(".tile").classed("chosen", ({ data }) => data.file?.path === chosen)

  /**
   * What the map describes when no mouse points at it: the tile with the keyboard's focus, the chosen file if its tile
   * was pressed, or else the folder. A press on a folder moves the focus too, but to a tile that nobody asked about.
   */
  const atRest = (): FolderTree.MapNode =>
    tiles(":focus-visible").data()[0]?.data ?? (pressed?.id === chosen ? pressed : trail.at(-1)) ?? root

  /** Names a tile under the map, since a small one has no room for a label and a tooltip needs a mouse. */
  const readOut = (node = atRest()): void => {
    const line = emptied("readout")
    writePath(line, FolderTree.titleOf(node))
    line.append("span").text(`: ${FolderTree.factsOf(node)}`)
  }

  /** The keyboard walks one level at a time, with one stop in the tab order; the pointer can reach any tile. */
  const focusOn = (node: FolderTree.MapNode | undefined): void => {
    const stops = tiles(".stop")
    const stop = stops.filter(({ data }) => data === node).node() ?? stops.node()
    stops.attr("tabindex", -1)
    select(stop).attr("tabindex", 0)
    stop?.focus({ preventScroll: true })
  }

  const draw = (): void => {
    const { width = 0, height = 0 } = map.node()?.getBoundingClientRect() ?? {}
    emptied("map")
      .selectAll("button")
      .data(layOut(trail.at(-1) ?? root, width, height, sizes))
      .join("button")
      .attr("type", "button")
      .attr("class", classOf)
      .classed("stop", ({ depth }) => depth === 1)
      .attr("tabindex", (_, index) => (index === 0 ? 0 : -1))
      .attr("aria-hidden", ({ depth }) => depth > 1 || null)
      .attr("aria-label", describe)
      .attr("title", describe)
      .style("left", ({ x0 }) => `${x0}px`)
      .style("top", ({ y0 }) => `${y0}px`)
      .style("width", (tile) => `${widthOf(tile)}px`)
      .style("height", (tile) => `${heightOf(tile)}px`)
      .style("--heat", ({ data: { counts } }) => `${heat(counts ? counts.repairs / (counts.commits + 2) : 0)}%`)
      .on("click", (_, { data }) => {
        pressed = data
        if (data.file) files.choose(data.file.path)
        else zoom(data.id)
      })
      .on("focus", () => readOut())
      // After a tap, a browser may report a mouse entering whatever tile is now under the finger. It reports no move.
      .on("pointermove", ({ pointerType }: PointerEvent, { data }) => pointerType === "mouse" && readOut(data))
      .filter((tile) => widthOf(tile) > 38 && heightOf(tile) > 15)
      .append("span")
      .text(({ data }) => data.name)
    const crumbs = emptied("trail")
    for (const { id, name } of trail)
      writePath(
        linkButton(crumbs, () => zoom(id)),
        name.replace(/\/$/, ""),
      )
    mark()
    readOut()
  }

  const showFolder = (id: string): void => {
    const next = FolderTree.trailTo(root, id) ?? [root]
    if (next.at(-1) === trail.at(-1)) return
    const cameFrom = trail[next.length]
    const hadFocus = document.activeElement?.closest("#map, #trail")
    trail = next
    pressed = undefined
    draw()
    if (hadFocus) focusOn(cameFrom)
  }

  const zoom = (folder: string): void => {
    Address.goTo({ folder })
    showFolder(folder)
  }

  map.on("pointerleave focusout", () => readOut())
  map.on("keydown", (event: KeyboardEvent) => {
    // Alt and an arrow is the browser's Back.
    if (event.altKey || event.ctrlKey || event.metaKey) return
    const direction = ARROWS[event.key]
    const from = focused()
    const above = trail.at(-2)
    if (direction && from) {
      const next = Neighbour.towards(direction, from, tiles(".stop").data())
      if (next !== undefined) focusOn(next.data)
    } else if ((event.key === "Escape" || event.key === "Backspace") && above) zoom(above.id)
    else return
    event.preventDefault()
  })
  // The whole map always fits the window, so with it in view the focused tile and its read-out are too.
  const frame = select<HTMLElement, unknown>("#map-frame").on("focusin keydown", ({ target }: Event) => {
    if (target instanceof Element && target.matches(":focus-visible"))
      frame.node()?.scrollIntoView({ block: "nearest" })
  })
  addEventListener("resize", () => {
    const before = focused()
    draw()
    if (before !== undefined) focusOn(before.data)
  })

  return (folder, file) => {
    chosen = file
    showFolder(folder)
    mark()
    readOut()
  }
}
