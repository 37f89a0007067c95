/** The bundle behind Deferred.ts. */
import * as Glob from "effect/Glob"

export { make } from "effect/Glob"
export { parse, parseTree } from "jsonc-parser"

export const matchPath = (path: string): ((glob: Glob.Glob) => boolean) => Glob.match(path)
