/** The tool that lists the fragile files. */
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import * as Workspace from "../../../domain/artifact/Workspace.ts"
import * as Text from "../../../domain/Text.ts"
import * as Assessment from "../../../domain/verdict/Assessment.ts"
import { tierOf } from "../../../domain/verdict/Decision.ts"
import * as Wording from "../../../domain/verdict/Wording.ts"
import type { Shortener } from "../Budget.ts"
import * as Query from "../Query.ts"
import * as Tool from "../Tool.ts"

const DEFAULT_LIMIT = 50
const MOST_FRAMEWORKS = 25

export const fragileFiles: Tool.Tool = Tool.define({
  name: "workspace_list_fragile_files",
  title: "Fragile files",
  description:
    "Lists the repository's fragile files, highest score first. Call it when planning work in unfamiliar code.",
  input: Schema.Struct({
    limit: Schema.optionalKey(
      Schema.Int.annotate({ description: `How many to list (default ${DEFAULT_LIMIT})` }).check(
        Schema.isBetween({ minimum: 1, maximum: 500 }),
      ),
    ),
    cwd: Query.cwd,
  }),
  output: Schema.Struct({
    count: Schema.Int,
    total: Schema.Int,
    workspaceVersion: Schema.NullOr(Schema.String),
    framework: Schema.NullOr(
      Schema.Record(Schema.String, Schema.Union([Schema.String, Schema.Finite, Schema.Boolean])),
    ),
    files: Schema.Array(
      Schema.Struct({
        path: Schema.String,
        reason: Schema.optionalKey(Schema.String),
        score: Schema.optionalKey(Schema.Finite),
        tier: Assessment.Tier,
        source: Assessment.Source,
      }),
    ),
    ...Query.commonFields,
  }),
  answer: Effect.fnUntraced(function* (input, sessionFolder) {
    const { place, view, notesWith } = yield* Query.open(sessionFolder, input.cwd)
    const rules = yield* Query.requireRules(place)
    const all = Workspace.fragileFiles(rules.workspace)
    const asked = all.slice(0, input.limit ?? DEFAULT_LIMIT)
    const notes = notesWith(...(yield* Query.notesOn(rules, view)))
    const write = (cut: Shortener) => {
      const shown = cut.list(asked, cut.entries)
      const frameworks = cut
        .list(Object.entries(rules.workspace.frameworks() ?? {}), MOST_FRAMEWORKS)
        .map(
          ([name, version]) =>
            [Text.excerpt(name, 60), typeof version === "string" ? Text.excerpt(version, 40) : version] as const,
        )
      return {
        structured: {
          count: shown.length,
          total: all.length,
          workspaceVersion: Query.versionOf(rules),
          framework: frameworks.length === 0 ? null : Object.fromEntries(frameworks),
          files: shown.map(([path, { reason, score, evidence, origin }]) => ({
            path,
            ...(reason === undefined ? {} : { reason: cut.text(reason) }),
            ...(score === undefined ? {} : { score }),
            tier: tierOf(evidence),
            source: Assessment.sourceOf(origin),
          })),
          notes,
        },
        text: [
          all.length === 0
            ? "No fragile file is recorded. That is an absence of evidence, not a finding."
            : `${shown.length} of ${Text.count(all.length, "fragile file")}:`,
          ...shown.map(
            ([path, each]) => `- ${Text.fileName(path)} ${Wording.fragile(each)} [tier ${tierOf(each.evidence)}]`,
          ),
          ...(frameworks.length > 0 ? [`Frameworks: ${frameworks.map(([name]) => Text.quote(name)).join(", ")}.`] : []),
          ...notes,
        ].join("\n"),
      }
    }
    return { entries: asked.length, essential: asked.length, write }
  }),
})
