import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { Git } from "../../src/services/git/Git.ts"
import { GitError } from "../../src/services/git/GitError.ts"
import { Disk } from "../../src/services/system/Disk.ts"
import { Settings } from "../../src/services/system/Settings.ts"
import { ROOT } from "./memoryDisk.ts"

/** A git that answers from a function, and records what it was asked. */
export const scriptedGit = (answer = () => "") => {
  const calls = []
  const run = (cwd, args) =>
    Effect.suspend(() => {
      calls.push(args)
      const result = answer(args)
      if (typeof result === "string") return Effect.succeed(result)
      return Effect.isEffect(result) ? result : Effect.fail(new GitError({ subcommand: args[0], cwd, reason: result }))
    })
  // Every file is empty at HEAD, as it is on the test's disk.
  const stream = (cwd, args, onChunk, { input = "" } = {}) =>
    Effect.map(run(cwd, args), () => onChunk(Buffer.from(input.replace(/.*\n/g, `${"0".repeat(40)} blob 0\n\n`))))
  return { calls, run, stream }
}

export const fakeSystem = (disk, git, env = {}) =>
  Layer.mergeAll(
    Layer.succeed(Disk, disk),
    Layer.succeed(Git, git),
    Settings.layer({ cwd: ROOT, env: { HOME: "/home", ...env } }),
  )
