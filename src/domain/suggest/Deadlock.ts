/** Whether one-way rules could leave an agent with no file that it may edit first. */
import * as Pattern from "../rules/Pattern.ts"

/** A rule that can deny an edit before it lands: the files that set it off, and the files that meet it. */
export interface Link {
  readonly subjects: ReadonlyArray<string>
  readonly partners: ReadonlySet<string>
}

export const linkOf = (tree: ReadonlySet<string>, what: string, needs: string): Link => {
  const filesOf = (pattern: string): ReadonlyArray<string> =>
    tree.has(pattern) ? [pattern] : [...tree].filter(Pattern.matcher(pattern))
  const partners = new Set(filesOf(needs))
  // A file that is its own partner meets the rule by being edited.
  return { subjects: filesOf(what).filter((path) => !partners.has(path)), partners }
}

const leadsTo = (from: Link, to: Link): boolean => to.subjects.some((path) => from.partners.has(path))

/** Whether a chain of the other rules leads from this rule's partner back to a file that sets it off. */
export const closesCircle = (link: Link, others: ReadonlyArray<Link>): boolean => {
  const reached = new Set([link])
  for (const from of reached) for (const to of others) if (leadsTo(from, to)) reached.add(to)
  return [...reached].some((from) => leadsTo(from, link))
}

/**
 * Whether the partner is a folder or glob with a generated file in it. The source would be denied until that folder
 * changes, and the generated file may not be edited. A partner that is just the generated file is asked for later.
 */
export const hidesGenerated = ({ partners }: Link, isGenerated: (path: string) => boolean): boolean =>
  partners.size > 1 && [...partners].some(isGenerated)
