/** Files as a tree of folders, for the map. */
import * as MultiMap from "../MultiMap.ts"
import * as Text from "../Text.ts"
import type { ChurnCounts, Report, ReportFile } from "./Report.ts"

export interface MapNode {
  /** Its path, which for a folder ends in a slash. It stands for the node in the page's address. */
  readonly id: string
  readonly name: string
  readonly file?: ReportFile
  readonly children: ReadonlyArray<MapNode>
  /** Its area: the sum of its files' commits. A file that never changed still gets a little. */
  readonly weight: number
  /** Undefined for a tile that groups the smaller entries, since their commits overlap and cannot be added up. */
  readonly counts: ChurnCounts | undefined
  readonly files: number
  readonly fragile: number
}

/** A larger folder keeps its smaller entries in a few tiles, which open like folders. */
const MOST_CHILDREN = 150

const folderOf = (id: string, name: string, counts: ChurnCounts | undefined, all: ReadonlyArray<MapNode>): MapNode => {
  const total = (field: "weight" | "files" | "fragile"): number => all.reduce((sum, child) => sum + child[field], 0)
  const ranked = all.toSorted(
    (left, right) => Math.sign(right.fragile) - Math.sign(left.fragile) || right.weight - left.weight,
  )
  const rest = ranked.slice(MOST_CHILDREN)
  const chunk = Math.max(MOST_CHILDREN, Math.ceil(rest.length / 20))
  const groups = Array.from({ length: Math.ceil(rest.length / chunk) }, (_, index) => {
    const some = rest.slice(index * chunk, (index + 1) * chunk)
    // No path has a doubled slash, so this cannot be a real folder's id.
    return folderOf(`${id}/${index + 1}/`, `${Text.number(some.length)} more`, undefined, some)
  })
  const children = [...ranked.slice(0, MOST_CHILDREN), ...groups]
  return { id, name, children, counts, weight: total("weight"), files: total("files"), fragile: total("fragile") }
}

const leafOf = (name: string, file: ReportFile): MapNode => ({
  id: file.path,
  name,
  file,
  children: [],
  weight: Math.max(file.commits, 0.5),
  counts: file,
  files: 1,
  fragile: file.fragility ? 1 : 0,
})

export const build = (report: Pick<Report, "name" | "files" | "folders">): MapNode => {
  const counts = new Map(report.folders)
  const countsOf = (folder: string): ChurnCounts => counts.get(folder) ?? { commits: 0, repairs: 0 }
  const nodesIn = (folder: string, files: ReadonlyArray<ReportFile>): ReadonlyArray<MapNode> => {
    const nameOf = ({ path }: ReportFile): string =>
      path.slice(folder.length, path.indexOf("/", folder.length) + 1 || undefined)
    return [...MultiMap.groupBy(files, nameOf)].flatMap(([name, own]): ReadonlyArray<MapNode> => {
      if (!name.endsWith("/")) return own.map((file) => leafOf(name, file))
      const children = nodesIn(folder + name, own)
      const [only] = children
      return children.length === 1 && only && !only.file
        ? [{ ...only, name: name + only.name }]
        : [folderOf(folder + name, name, countsOf(folder + name), children)]
    })
  }
  return folderOf("", report.name, countsOf(""), nodesIn("", report.files))
}

/** The folders from the top down to the one with this id; undefined if there is none. */
export const trailTo = (node: MapNode, id: string): ReadonlyArray<MapNode> | undefined => {
  if (node.file) return undefined
  if (node.id === id) return [node]
  for (const child of node.children) {
    const rest = trailTo(child, id)
    if (rest !== undefined) return [node, ...rest]
  }
  return undefined
}

export const describeCounts = ({ commits, repairs }: ChurnCounts): string =>
  `${Text.count(commits, "commit")}, ${Text.number(repairs)} of them fixes or reverts`

/** The whole path, where it has one. */
export const titleOf = ({ id, name, counts }: MapNode): string => (counts && id) || name

export const factsOf = ({ file, counts, files, fragile }: MapNode): string => {
  const facts = [
    !file && Text.count(files, "file"),
    counts && describeCounts(counts),
    fragile > 0 && (file ? "fragile" : Text.count(fragile, "fragile file")),
  ]
  return facts.filter(Boolean).join("; ")
}
