import { createRequire } from "node:module"
import * as Path from "node:path"

/** Runs a sibling bundle. Each program is its own, so that none pays for loading another. */
export const launch = (bundle: string, args: ReadonlyArray<string>): void => {
  try {
    createRequire(import.meta.filename)(`./${bundle}`).main(args)
  } catch {
    const file = Path.join(Path.dirname(import.meta.filename), bundle)
    console.error(`wjson: ${file} is missing or damaged. Restore it from git, or install wjson again.`)
    process.exitCode = 1
  }
}
