/** The kinds of remark that `check` pins to a line. SARIF calls them rules, and shows these descriptions. */
import { command, type Viewpoint } from "../../../domain/verdict/Wording.ts"

interface RemarkKind {
  readonly short: string
  readonly full: string
  /** What to do about it, with commands that this reader can run. */
  readonly help: (view: Viewpoint) => string
}

export const REMARK_KINDS = {
  "missing-partner": {
    short: "A file changed without a file that changes with it.",
    full: "A rule in .agents/workspace.json, or the repository's history, says that another file changes along with this one, and the change leaves that file out.",
    help: (view) =>
      `Update the partner if the change affects it. If it truly needs no edit, record why with ${command(view, "waive")}, and commit the waiver on this branch.`,
  },
  leftover: {
    short: "A line was left behind.",
    full: "The line still has a name, a path or a value that the change removed, moved or replaced, or the file lacks what the change added to its twin.",
    help: (view) =>
      `Update the line. If it should stay as it is, record why with ${command(view, "waive")} or ${command(view, "dismiss")}.`,
  },
  "fragile-file": {
    short: "A fragile file changed.",
    full: "This file is recorded as fragile, or its history has many fixes and reverts.",
    help: () => "Read the evidence in the message, and check that the change does not repeat what went wrong before.",
  },
  lead: {
    short: "Another file may be affected.",
    full: "The diff and the history suggest a further file. A lead is a guess, and never fails a change.",
    help: () => "Check the fact in the message, and update that file only if the change affects it.",
  },
  "weakened-rule": {
    short: "The branch weakens a rule.",
    full: "The branch removes or weakens a rule, or leaves one naming a file that is gone. The branch itself is still judged by the rules of its base.",
    help: (view) =>
      `Check that the team means to lose this rule. If a file was renamed, ${command(view, "validate")} --fix follows it.`,
  },
  "added-waiver": {
    short: "The branch adds a waiver.",
    full: "The branch excuses a partner from changing with a file, until the waiver expires.",
    help: () => "Check that the reason holds, and that the partner truly needs no edit.",
  },
  "added-dismissal": {
    short: "The branch dismisses a mined pair.",
    full: "The branch says for good that two files do not belong together, which silences mined findings and leads between them.",
    help: () => "Check that the reason holds. Unlike a waiver, a dismissal never expires.",
  },
} satisfies Readonly<Record<string, RemarkKind>>
