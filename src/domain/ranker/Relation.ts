/** How near a candidate's path is to the touched ones. */
import type { PathInfo } from "../paths/Role.ts"
import { isIdentifier, type JudgedChange } from "./JudgedChange.ts"
import type { Features } from "./Sheet.ts"

const wordsIn = (text: string): ReadonlySet<string> =>
  new Set(text.match(/[A-Z]?[a-z]{2,}|[A-Z]{2,}(?![a-z])/g)?.map((word) => word.toLowerCase().replace(/s$/, "")))

const shared = (left: ReadonlySet<string>, right: ReadonlySet<string>): number => {
  let count = 0
  for (const word of left) if (right.has(word)) count++
  return count
}

const likeness = (left: ReadonlySet<string>, right: ReadonlySet<string>): number =>
  shared(left, right) / Math.max(1, left.size + right.size - shared(left, right))

const stepsBetween = (left: ReadonlyArray<string>, right: ReadonlyArray<string>): number => {
  let common = 0
  while (common < left.length && left[common] === right[common]) common++
  return left.length + right.length - 2 * common
}

const viewOf = (path: string, { folder, stem }: PathInfo) => ({
  folders: folder.split("/").slice(0, -1),
  pathWords: wordsIn(path.replace(/\.\w+$|tests?|specs?|src|lib/gi, "/")),
  stemWords: wordsIn(stem),
})

/** Makes the function that gives these features for a candidate. */
export const measurer = ({
  changedFiles,
  mentions,
}: JudgedChange): ((path: string, pathInfo: PathInfo) => Features) => {
  const views = changedFiles.map(({ path, pathInfo }) => viewOf(path, pathInfo))
  const changed = mentions.filter((each) => each.fate !== "nearby" && isIdentifier(each)).slice(0, 500)
  const changedWords = wordsIn(changed.map(({ use }) => use.text).join(" "))
  const arrivedWords = wordsIn(changed.flatMap(({ use, holders }) => (holders.length < 3 ? use.text : [])).join(" "))
  return (path, pathInfo) => {
    const { folders, pathWords, stemWords } = viewOf(path, pathInfo)
    const steps = views.map((view) => stepsBetween(view.folders, folders))
    return {
      steps: Math.min(...steps),
      stepsFromMain: steps[0] ?? 0,
      depth: folders.length,
      pathLikeness: Math.max(...views.map((view) => likeness(view.pathWords, pathWords))),
      stemLikeness: Math.max(...views.map((view) => likeness(view.stemWords, stemWords))),
      stemInDiff: shared(stemWords, changedWords) / (stemWords.size + 0.5),
      stemInRareNames: shared(stemWords, arrivedWords) / (stemWords.size + 0.5),
      sameExtension:
        changedFiles.filter((changedFile) => changedFile.pathInfo.extension === pathInfo.extension).length /
        changedFiles.length,
      sameRoleAdded: changedFiles.filter(
        (changedFile) => changedFile.pathInfo.role === pathInfo.role && changedFile.status === "added",
      ).length,
      sameRoleFiles: changedFiles.filter((changedFile) => changedFile.pathInfo.role === pathInfo.role).length,
    }
  }
}
