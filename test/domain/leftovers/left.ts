import * as Edits from "../../../src/domain/leftovers/Edits.ts"
import * as SearchPlan from "../../../src/domain/leftovers/SearchPlan.ts"
import * as Sweep from "../../../src/domain/leftovers/Sweep.ts"
import * as TreeListing from "../../../src/domain/leftovers/TreeListing.ts"
import * as TextFile from "../../../src/domain/leftovers/text/TextFile.ts"

const bytesOf = (content) => Buffer.from(typeof content === "string" ? content : JSON.stringify(content, null, 2))

/** What a change leaves behind in a tree. In `change`, null deletes a file. */
export const sightings = (tree, change) => {
  const after = Object.fromEntries(Object.entries({ ...tree, ...change }).filter(([, content]) => content !== null))
  const side = (files, name) => (name in files ? TextFile.ifText(name, bytesOf(files[name])) : undefined)
  const sides = Object.keys(change).map((name) => ({
    name,
    status: name in tree ? (name in after ? "modified" : "deleted") : "added",
    before: side(tree, name),
    after: side(after, name),
  }))
  const plan = SearchPlan.make(Edits.from(sides, TreeListing.make(Object.keys(after))))
  const sweep = Sweep.make(plan.searches)
  for (const [name, content] of Object.entries(after)) sweep.read(name, bytesOf(content))
  return SearchPlan.eachLineOnce(plan.sightings())
}

/** The places of the proven ones, as `name:line`, in order. */
export const left = (tree, change) =>
  sightings(tree, change)
    .filter(({ isLead }) => !isLead)
    .map(({ name, line }) => `${name}:${line}`)
    .sort()
