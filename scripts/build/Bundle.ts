/** Bundles one program with rolldown. */

import * as Path from "node:path"
import { type OutputChunk, rolldown } from "rolldown"
import * as TrainedModel from "../../src/domain/ranker/TrainedModel.ts"

export const ROOT: string = Path.resolve(import.meta.dirname, "../..")

export interface Recipe {
  /** The entry file, relative to src/programs. */
  readonly entry: string
  readonly platform?: "node" | "browser"
  /** The oldest Node that can parse it. */
  readonly node?: string
  readonly alias?: Readonly<Record<string, string>>
  /** Runs before anything else in the bundle. */
  readonly intro?: string
  /** Data that the bundle holds as JSON outside its code, and is parsed only when it is needed. */
  readonly attachment?: object
}

/** The hook and the server never print a stack, and V8 would record one for each error that a library makes and handles. */
const NO_STACKS = "Error.stackTraceLimit = 0;"

export const HOOK: Recipe = {
  entry: "hook/main.ts",
  intro: NO_STACKS,
  alias: { "./TrainedModel.ts": Path.join(ROOT, "src/programs/hook/AttachedModel.ts") },
  attachment: TrainedModel.load(),
}

const NO_VALIDATOR = Path.join(ROOT, "src/programs/server/NoValidator.ts")

export const SERVER: Recipe = {
  entry: "server/main.ts",
  intro: NO_STACKS,
  alias: { ajv: NO_VALIDATOR, "ajv-formats": NO_VALIDATOR },
}

export const bundle = async ({
  entry,
  platform = "node",
  node = "20.19",
  alias,
  intro,
}: Recipe): Promise<OutputChunk> => {
  const build = await rolldown({
    input: Path.join(ROOT, "src/programs", entry),
    platform,
    // The default entry of jsonc-parser bundles, and then fails at run time.
    resolve: { alias: { "jsonc-parser": "jsonc-parser/lib/esm/main.js", ...alias } },
    transform: { target: platform === "node" ? `node${node}` : "es2022" },
    // A module whose exports go unused is left out, whatever it does as it loads. The formatter of jsonc-parser, for
    // one, builds 1,200 strings, which no program of ours reads.
    treeshake: { moduleSideEffects: false, propertyReadSideEffects: false, unknownGlobalSideEffects: false },
  })
  const format = platform === "node" ? "cjs" : "iife"
  const { output } = await build.generate({
    format,
    intro,
    minify: true,
    strict: true,
    codeSplitting: false,
    comments: false,
  })
  return output[0]
}
