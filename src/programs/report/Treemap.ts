/** The zoomable map: area is churn, and colour is fragility and fixes. */
import { type HierarchyRectangularNode, hierarchy, treemap } from "d3-hierarchy"
import { scaleLinear } from "d3-scale"
import { select } from "d3-selection"
import * as Text from "../../domain/Text.ts"
import { type Choose, emptied, linkButton } from "./Elements.ts"
import type { Branch } from "./FolderTree.ts"

type Tile = HierarchyRectangularNode<Branch>

const HEADING = 17
const LEAST_OPEN = { width: 56, height: 48, areaPerChild: 60 }
const STEPS: Readonly<Record<string, number>> = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 }

const heat = scaleLinear([0.1, 0.7], [0, 100]).clamp(true)
const widthOf = ({ x0, x1 }: Tile): number => x1 - x0
const heightOf = ({ y0, y1 }: Tile): number => y1 - y0

const isOpen = (tile: Tile): boolean =>
  tile.children !== undefined &&
  widthOf(tile) >= LEAST_OPEN.width &&
  heightOf(tile) >= LEAST_OPEN.height &&
  widthOf(tile) * heightOf(tile) >= LEAST_OPEN.areaPerChild * tile.children.length

const visibleUnder = (tile: Tile): ReadonlyArray<Tile> =>
  (tile.children ?? []).flatMap((child) => (isOpen(child) ? [child, ...visibleUnder(child)] : [child]))

const describe = ({ name, file, commits, repairs, fragile }: Branch): string =>
  `${file?.path ?? name}: ${Text.count(commits, "commit")}, ${repairs} of them fixes or reverts${fragile === 0 ? "" : file ? ", fragile" : `, ${Text.count(fragile, "fragile file")}`}`

/** Returns a function that marks the chosen file. */
export const drawMap = (root: Branch, choose: Choose): ((path: string) => void) => {
  const map = select<HTMLElement, unknown>("#map")
  let trail: ReadonlyArray<Branch> = [root]
  let chosen: string | undefined

  const stops = (): ReadonlyArray<HTMLElement> => [...document.querySelectorAll<HTMLElement>("#map .stop")]
  const focusOn = (stop: HTMLElement | undefined): void => {
    if (stop === undefined) return
    for (const each of stops()) each.tabIndex = each === stop ? 0 : -1
    stop.focus({ preventScroll: true })
  }
  const mark = (): void =>
    void map
      .selectAll<HTMLElement, Tile>(".tile")
      .classed("chosen", ({ data }) => chosen !== undefined && data.file?.path === chosen)

  const zoom = (next: ReadonlyArray<Branch>): void => {
    const left = trail[next.length]
    trail = next
    draw()
    focusOn(stops().find((stop) => select<HTMLElement, Tile>(stop).datum().data === left) ?? stops()[0])
  }

  const draw = (): void => {
    const { width = 0, height = 0 } = map.node()?.getBoundingClientRect() ?? {}
    const nodes = hierarchy(trail.at(-1) ?? root, ({ children }) => children)
      .sum(({ file, weight }) => (file ? weight : 0))
      .sort((left, right) => right.data.weight - left.data.weight)
    const layout = treemap<Branch>()
      .size([width, height])
      .round(true)
      .paddingInner(1)
      .paddingOuter(({ depth }) => (depth === 0 ? 0 : 2))
      .paddingTop(({ depth }) => (depth === 0 ? 0 : HEADING))
    emptied("map")
      .selectAll("button")
      .data(visibleUnder(layout(nodes)))
      .join("button")
      .attr("type", "button")
      .attr(
        "class",
        (tile) =>
          `tile ${isOpen(tile) ? "open" : tile.data.fragile === 0 ? "" : tile.data.file ? "fragile" : "holds-fragile"}`,
      )
      // The keyboard walks one level at a time; the pointer can reach any tile.
      .classed("stop", ({ depth }) => depth === 1)
      .attr("tabindex", (_, index) => (index === 0 ? 0 : -1))
      .attr("aria-hidden", ({ depth }) => depth > 1 || null)
      .attr("aria-label", ({ data }) => describe(data))
      .attr("title", ({ data }) => describe(data))
      .style("left", ({ x0 }) => `${x0}px`)
      .style("top", ({ y0 }) => `${y0}px`)
      .style("width", (tile) => `${widthOf(tile)}px`)
      .style("height", (tile) => `${heightOf(tile)}px`)
      .style("--heat", ({ data }) => `${heat(data.repairs / (data.commits + 2))}%`)
      .on("click", (_, tile) => {
        if (tile.data.file) choose(tile.data.file.path)
        else
          zoom([
            ...trail.slice(0, -1),
            ...tile
              .ancestors()
              .reverse()
              .map(({ data }) => data),
          ])
      })
      .filter((tile) => widthOf(tile) > 38 && heightOf(tile) > 15)
      .append("span")
      .text(({ data }) => data.name)
    const crumbs = emptied("trail")
    for (const [depth, { name }] of trail.entries())
      linkButton(crumbs, name.replace(/\/$/, ""), () => zoom(trail.slice(0, depth + 1)))
    mark()
  }

  map.on("keydown", (event: KeyboardEvent) => {
    const step = STEPS[event.key]
    if (step !== undefined) {
      const all = stops()
      focusOn(all.at((all.findIndex((stop) => stop.matches(":focus")) + step) % all.length))
    } else if ((event.key === "Escape" || event.key === "Backspace") && trail.length > 1) zoom(trail.slice(0, -1))
    else return
    event.preventDefault()
  })
  addEventListener("resize", draw)
  draw()
  return (path) => {
    chosen = path
    mark()
  }
}
