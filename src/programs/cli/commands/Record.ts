/** `wjson record` adds a rule to the artifact. */
import * as Argument from "effect/cli/Argument"
import * as Command from "effect/cli/Command"
import * as Flag from "effect/cli/Flag"
import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import * as Arguments from "../Arguments.ts"
import { Refusal } from "../Failure.ts"
import * as Recording from "../Recording.ts"

const repeated = (name: string, placeholder: string, description: string): Flag.Flag<ReadonlyArray<string>> =>
  Arguments.text(name, placeholder, `${description}; may be repeated`).pipe(Flag.atLeast(0))

const optional = (name: string, placeholder: string, description: string): Flag.Flag<string | undefined> =>
  Arguments.text(name, placeholder, description).pipe(Flag.optional, Flag.map(Option.getOrUndefined))

export const record = Command.make(
  "record",
  {
    files: Argument.String("file").pipe(
      Argument.withDescription("The file. With --needs or --generated-by, also a folder (db/) or a quoted glob"),
      Argument.atLeast(1),
    ),
    reason: optional("reason", "text", "Why the rule exists; a fragile file needs one"),
    partners: repeated("partner", "path", "A file that always changes with it, in both directions"),
    needs: repeated("needs", "what", "A file, folder or glob that must change when it does, one way"),
    ifNew: Arguments.toggle("if-new", "With --needs: only when a matching file is added"),
    ifAdded: optional(
      "if-added",
      "text",
      "With --needs: only when an added line holds this text, in which * is anything",
    ),
    command: optional(
      "generated-by",
      "command",
      "The command that writes it; agents are told to run that, not to edit it",
    ),
    commits: repeated("commit", "rev", "A commit to cite as evidence"),
    notes: repeated("note", "text", "Evidence in words"),
  },
  Effect.fn("record")(function* ({ files, partners, needs, ifNew, ifAdded, command, ...grounds }) {
    const refuse = (problem: string) => new Refusal({ problem })
    const [file = ""] = files
    if (files.length > 1)
      return yield* new Refusal({
        problem: `record takes one file, folder or glob, and got ${files.length}.`,
        remedy:
          "Put a glob in quotes, so that the shell leaves it alone, and repeat --needs or --partner for each partner.",
      })
    if ([partners.length > 0, needs.length > 0, command !== undefined].filter(Boolean).length > 1)
      return yield* refuse("Give only one of --partner, --needs and --generated-by. Each makes a rule of its own.")
    if (needs.length === 0 && (ifNew || ifAdded !== undefined))
      return yield* refuse("--if-new and --if-added go with --needs.")
    if (ifAdded !== undefined && /[\r\n]/.test(ifAdded))
      return yield* refuse("--if-added is matched against one line at a time, so it cannot hold a line break.")
    if (needs.length > 0) return yield* Recording.needs(file, needs, { ifNew, ifAdded }, grounds)
    if (command !== undefined) return yield* Recording.generated(file, command, grounds)
    if (grounds.reason === undefined) return yield* refuse("Give --reason: why the file is fragile.")
    return yield* Recording.fragile(file, partners, grounds)
  }),
).pipe(Command.withDescription("Add a rule: a fragile file, what a change needs, or how a file is generated"))
