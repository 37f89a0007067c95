/** Lays a folder out as the map's tiles. */
import { type HierarchyRectangularNode, hierarchy, treemap } from "d3-hierarchy"
import type { MapNode } from "../../domain/report/FolderTree.ts"

export type Tile = HierarchyRectangularNode<MapNode>

/** How much room, in pixels, each thing that can be pressed is given. */
export interface Sizes {
  /** The height of an open folder's heading. */
  readonly heading: number
  /** The folder's own entries get about this area, so that each can be seen, focused and pressed. */
  readonly leastArea: number
  /** How many levels of folders show what is in them. */
  readonly openLevels: number
  /** The least height of what an open folder shows, and the least area for each entry in it. */
  readonly openHeight: number
  readonly openArea: number
}

export const FOR_A_MOUSE: Sizes = { heading: 17, leastArea: 700, openLevels: Infinity, openHeight: 31, openArea: 60 }
export const FOR_A_FINGER: Sizes = { heading: 44, leastArea: 1_600, openLevels: 1, openHeight: 44, openArea: 900 }

const LEAST_OPEN_WIDTH = 56

export const widthOf = ({ x0, x1 }: Tile): number => x1 - x0
export const heightOf = ({ y0, y1 }: Tile): number => y1 - y0

/** Whether a folder's tile has room to show what is in it. */
export const isOpen = (tile: Tile, { heading, openLevels, openHeight, openArea }: Sizes): boolean =>
  tile.children !== undefined &&
  tile.depth <= openLevels &&
  widthOf(tile) >= LEAST_OPEN_WIDTH &&
  heightOf(tile) >= heading + openHeight &&
  widthOf(tile) * heightOf(tile) >= openArea * tile.children.length

const visibleUnder = (tile: Tile, sizes: Sizes): ReadonlyArray<Tile> =>
  (tile.children ?? []).flatMap((child) => (isOpen(child, sizes) ? [child, ...visibleUnder(child, sizes)] : [child]))

/** Each open folder comes before the tiles that lie on it. */
export const layOut = (folder: MapNode, width: number, height: number, sizes: Sizes): ReadonlyArray<Tile> => {
  const leastWeight = (folder.weight * sizes.leastArea) / Math.max(1, width * height)
  const top = hierarchy(folder, ({ children }) => children)
  const weights = new Map<MapNode, number>()
  for (const entry of top.children ?? []) {
    const scale = Math.max(1, leastWeight / entry.data.weight)
    for (const { data } of entry.leaves()) weights.set(data, scale * data.weight)
  }
  top.sum((node) => weights.get(node) ?? 0).sort((left, right) => right.data.weight - left.data.weight)
  const layout = treemap<MapNode>()
    .size([width, height])
    .round(true)
    .paddingInner(1)
    .paddingOuter(({ depth }) => (depth === 0 ? 0 : 2))
    .paddingTop(({ depth }) => (depth === 0 ? 0 : sizes.heading))
  return visibleUnder(layout(top), sizes)
}
