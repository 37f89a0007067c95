import { createRequire } from "node:module"

/** Runs a sibling bundle. Each program is its own, so that none pays for loading another. */
export const launch = (bundle: string, args: ReadonlyArray<string>): void =>
  createRequire(import.meta.filename)(`./${bundle}`).main(args)
