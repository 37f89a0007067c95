/** Finds files by what was typed into the page's search box. */
import type { ReportFile } from "./Report.ts"

/** People type a name without its case or its joiners, and with accents composed either way. */
const folded = (text: string): string =>
  text
    .normalize()
    .toLowerCase()
    .replace(/\u200c|\u200d|\ufe0f/g, "")

/**
 * Files that hold every word. An exact path comes first, then an exact name, then a name that lacks only its ending.
 */
export const searcher = (files: ReadonlyArray<ReportFile>): ((typed: string) => ReadonlyArray<ReportFile>) => {
  const known = files.map((file) => ({ file, text: `/${folded(file.path).replaceAll("\\", "/")}` }))
  return (typed) => {
    const meant = typed.trim().replace(/^\.[\\/]/, "")
    const query = folded(meant).replaceAll("\\", "/")
    if (query === "") return files
    const words = query.split(/\s+/)
    const tail = `/${query}`
    const rankOf = ({ file, text }: (typeof known)[number]): number =>
      [file.path === meant, text === tail, text.endsWith(tail), text.includes(`${tail}.`), true].indexOf(true)
    return known
      .filter(({ text }) => words.every((word) => text.includes(word)))
      .map((match) => ({ file: match.file, rank: rankOf(match) }))
      .sort((left, right) => left.rank - right.rank)
      .map(({ file }) => file)
  }
}
