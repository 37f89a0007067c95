/** Lays a folder out as the map's tiles. */
import { type HierarchyRectangularNode, hierarchy, treemap } from "d3-hierarchy"
import type { Branch } from "../../domain/report/FolderTree.ts"

export type Tile = HierarchyRectangularNode<Branch>

const HEADING = 17
const LEAST_OPEN = { width: 56, height: 48, areaPerChild: 60 }
/** In square pixels. The folder's own entries get about this much, so that each can be seen, focused and tapped. */
const LEAST_AREA = 700

export const widthOf = ({ x0, x1 }: Tile): number => x1 - x0
export const heightOf = ({ y0, y1 }: Tile): number => y1 - y0

/** Whether a folder's tile has room to show what is in it. */
export const isOpen = (tile: Tile): boolean =>
  tile.children !== undefined &&
  widthOf(tile) >= LEAST_OPEN.width &&
  heightOf(tile) >= LEAST_OPEN.height &&
  widthOf(tile) * heightOf(tile) >= LEAST_OPEN.areaPerChild * tile.children.length

const visibleUnder = (tile: Tile): ReadonlyArray<Tile> =>
  (tile.children ?? []).flatMap((child) => (isOpen(child) ? [child, ...visibleUnder(child)] : [child]))

/** Each open folder comes before the tiles that lie on it. */
export const layOut = (folder: Branch, width: number, height: number): ReadonlyArray<Tile> => {
  const leastWeight = (folder.weight * LEAST_AREA) / Math.max(1, width * height)
  const top = hierarchy(folder, ({ children }) => children)
  const weights = new Map<Branch, number>()
  for (const entry of top.children ?? []) {
    const scale = Math.max(1, leastWeight / entry.data.weight)
    for (const { data } of entry.leaves()) weights.set(data, scale * data.weight)
  }
  top.sum((branch) => weights.get(branch) ?? 0).sort((left, right) => right.data.weight - left.data.weight)
  const layout = treemap<Branch>()
    .size([width, height])
    .round(true)
    .paddingInner(1)
    .paddingOuter(({ depth }) => (depth === 0 ? 0 : 2))
    .paddingTop(({ depth }) => (depth === 0 ? 0 : HEADING))
  return visibleUnder(layout(top))
}
