/** Files as a tree of folders, each carrying its totals. */
import * as MultiMap from "../../domain/MultiMap.ts"
import type { ReportFile } from "../../domain/report/Report.ts"

export interface Branch {
  readonly name: string
  readonly file?: ReportFile
  readonly children: ReadonlyArray<Branch>
  /** Its area. A file that never changed still gets a little. */
  readonly weight: number
  readonly commits: number
  readonly repairs: number
  readonly fragile: number
}

/** A larger folder keeps its smaller entries in one tile, which opens like a folder. */
const MOST_CHILDREN = 150

const folderOf = (name: string, all: ReadonlyArray<Branch>): Branch => {
  const total = (field: "weight" | "commits" | "repairs" | "fragile"): number =>
    all.reduce((sum, child) => sum + child[field], 0)
  const ranked = all.toSorted(
    (left, right) => Math.sign(right.fragile) - Math.sign(left.fragile) || right.weight - left.weight,
  )
  const rest = ranked.slice(MOST_CHILDREN)
  const chunk = Math.max(MOST_CHILDREN, Math.ceil(rest.length / 20))
  const overflow = Array.from({ length: Math.ceil(rest.length / chunk) }, (_, index) =>
    rest.slice(index * chunk, (index + 1) * chunk),
  )
  const children = [...ranked.slice(0, MOST_CHILDREN), ...overflow.map((some) => folderOf(`${some.length} more`, some))]
  return {
    name,
    children,
    weight: total("weight"),
    commits: total("commits"),
    repairs: total("repairs"),
    fragile: total("fragile"),
  }
}

const branchesOf = (files: ReadonlyArray<ReportFile>, offset: number): ReadonlyArray<Branch> =>
  [...MultiMap.groupBy(files, ({ path }) => path.slice(offset, path.indexOf("/", offset) + 1 || undefined))].flatMap(
    ([name, own]): ReadonlyArray<Branch> => {
      if (!name.endsWith("/")) {
        return own.map((file) => ({
          name,
          file,
          children: [],
          weight: Math.max(file.commits, 0.5),
          commits: file.commits,
          repairs: file.repairs,
          fragile: file.fragility ? 1 : 0,
        }))
      }
      const children = branchesOf(own, offset + name.length)
      const [only] = children
      return children.length === 1 && only && !only.file
        ? [{ ...only, name: name + only.name }]
        : [folderOf(name, children)]
    },
  )

export const treeOf = (name: string, files: ReadonlyArray<ReportFile>): Branch => folderOf(name, branchesOf(files, 0))
