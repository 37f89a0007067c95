/** What an agent's edit tool is about to do to one file. The path is as the tool gave it. */
import type { Hunk } from "./Hunk.ts"

export type ProposedEdit =
  /** Creates the file, or replaces all of it. */
  | { readonly _tag: "Write"; readonly path: string; readonly content: string }
  | { readonly _tag: "Delete"; readonly path: string }
  /** Replaces text, at its first place or at all of them. */
  | {
      readonly _tag: "Replace"
      readonly path: string
      readonly before: string
      readonly after: string
      readonly everywhere: boolean
    }
  /** Applies hunks that are found by their content, in order, and perhaps moves the file. */
  | {
      readonly _tag: "Patch"
      readonly path: string
      readonly hunks: ReadonlyArray<Pick<Hunk, "heading" | "lines">>
      readonly movesTo?: string | undefined
    }
  /** Changes the file in a way that the event does not spell out, such as one cell of a notebook. */
  | { readonly _tag: "Unspecified"; readonly path: string }
