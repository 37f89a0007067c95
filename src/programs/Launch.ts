/** Hands the process over to one of the bundled programs. */
import { join } from "node:path"
import * as StartFailure from "./launch/StartFailure.ts"

/** Runs a sibling program by its entry file. Each is bundled apart, so that none pays for loading another. */
export const launch = (entry: string, args: ReadonlyArray<string>): void => {
  const file = join(import.meta.dirname, entry)
  StartFailure.exitWith(StartFailure.start(file, () => require(file), args))
}
