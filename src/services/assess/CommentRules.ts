/** Finds the blocks between IfChange and ThenChange comments that a change edits, and the partners that they name. */
import * as Effect from "effect/Effect"
import * as Hunk from "../../domain/change/Hunk.ts"
import * as Key from "../../domain/Key.ts"
import * as IfChange from "../../domain/rules/IfChange.ts"
import { lineId } from "../../domain/turn/Attribution.ts"
import type { Gap, Touched } from "../../domain/verdict/Verdict.ts"
import { type Change, isWhole } from "../change/Change.ts"
import { hunksOfAnyFile } from "../change/Comparison.ts"
import * as Trees from "../git/Trees.ts"

interface EditedBlock {
  readonly block: IfChange.Block
  /** Empty if the block's content is unchanged, even if it was moved or indented differently. */
  readonly edits: ReadonlyArray<IfChange.EditedLine>
}

const MARKS = [Buffer.from(IfChange.MARK), Buffer.from(IfChange.MARK, "utf16le")]

/** Returns the changed files that had an IfChange comment before the change. Git reads them all in one run. */
const markedFiles = Effect.fnUntraced(function* ({ spans }: Change) {
  const marked = new Set<string>()
  for (const { checkout, before, statuses } of spans) {
    const stored = [...statuses].flatMap(([name, status]) =>
      status === "added" ? [] : { name, object: `${before}:${name}` },
    )
    yield* Trees.readEach(checkout, yield* Trees.findObjects(checkout, stored), (name, bytes) => {
      if (MARKS.some((mark) => bytes.includes(mark))) marked.add(Key.toHost(checkout, name))
    })
  }
  return marked
})

const contentsIn = (path: string, text: string | undefined): ReadonlyArray<string> =>
  text?.includes(IfChange.MARK) ? IfChange.blocksIn(path, text).map(IfChange.contentOf) : []

/** Returns the content of each block in the added files. A deleted file's block that is among them was only moved. */
const contentsOfNewFiles = Effect.fnUntraced(function* (change: Change) {
  const contents: Array<string> = []
  for (const { path } of change.files.filter(({ status }) => status === "added")) {
    const text = (yield* change.hunks(path))?.flatMap(Hunk.added).join("\n")
    contents.push(...contentsIn(path, text))
  }
  return contents
})

/** Returns a function that takes a touched file, and gives the partners that its edited blocks ask for. */
export const finder = Effect.fnUntraced(function* (change: Change) {
  const marked = yield* Effect.cached(markedFiles(change))
  const inNewFiles = yield* Effect.cached(contentsOfNewFiles(change))

  /** Reads a file's blocks as they were before the change, since a block that the change adds asks for nothing yet. */
  const readBlocks = Effect.fnUntraced(function* (path: string) {
    if (isWhole(change) && !(yield* marked).has(path)) return []
    const before = yield* change.read(path, "before")
    const blocks = before?.includes(IfChange.MARK) ? IfChange.blocksIn(path, before) : []
    if (blocks.length === 0) return []
    const hunks = yield* hunksOfAnyFile(change, path)
    const after = yield* change.read(path, "after")
    const intact = new Set(after === undefined ? yield* inNewFiles : contentsIn(path, after))
    return blocks.map(
      (block): EditedBlock => ({
        block,
        edits: intact.has(IfChange.contentOf(block)) ? [] : IfChange.editsIn(block, hunks),
      }),
    )
  })
  const known = new Map<string, ReadonlyArray<EditedBlock>>()
  const blocksOf = Effect.fnUntraced(function* (path: string) {
    const blocks = known.get(path) ?? (yield* readBlocks(path))
    known.set(path, blocks)
    return blocks
  })

  /** Whether the change edits a file, but not the block in it that has this label. */
  const missesBlock = Effect.fnUntraced(function* (path: string, label: string | undefined) {
    if (label === undefined || !isWhole(change)) return false
    const named = (yield* blocksOf(path)).filter(({ block }) => block.label === label)
    return named.length > 0 && named.every(({ edits }) => edits.length === 0)
  })

  return Effect.fnUntraced(function* ({ path, key, rules }: Touched) {
    const gaps: Array<Gap> = []
    for (const { block, edits } of yield* blocksOf(path)) {
      const ownEdit = edits.find(({ sign, text }) => !change.earlierWork?.linesIn(path)(lineId(sign, text)))
      const line = (ownEdit ?? edits[0])?.line
      // As with a one-way rule's condition, each new edit of a block needs an edit of its target.
      const since = ownEdit && (change.earlierWork?.paths.has(path) ? "this change" : "last commit")
      for (const typed of line === undefined ? [] : block.targets) {
        const readings = IfChange.readings(key, typed, Key.relativeTo(rules.root, rules.checkout ?? rules.root))
        const exist = yield* change.exist(readings.map((target) => Key.toHost(rules.root, target.key)))
        const target = readings.find((_, index) => exist[index])
        if (target === undefined) continue
        const isMissed = yield* missesBlock(Key.toHost(rules.root, target.key), target.label)
        const inComment = { opens: block.opens, label: target.label, isMissed }
        gaps.push({ origin: "recorded", partners: [target.key], line, inComment, since })
      }
    }
    return gaps
  })
})
