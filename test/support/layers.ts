import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { Git, GitError } from "../../src/services/git/Git.ts"
import { Disk, DiskError } from "../../src/services/system/Disk.ts"
import { Settings } from "../../src/services/system/Settings.ts"

export const ROOT = "/repo"

/** A disk that holds these files, named from ROOT, and takes no writes. */
export const memoryDisk = (files) => {
  const contents = new Map(
    Object.entries({ ".git/HEAD": "", ...files }).map(([name, text]) => [`${ROOT}/${name}`, text]),
  )
  const look = (path) => {
    const isFolder = [...contents.keys()].some((file) => file.startsWith(`${path}/`))
    return Effect.succeed(
      contents.has(path) || isFolder
        ? { kind: isFolder ? "folder" : "file", size: 0, modified: 0, stamp: "1" }
        : undefined,
    )
  }
  const refuse = (operation, code) => (path) => Effect.fail(new DiskError({ operation, path, code, detail: code }))
  const write = refuse("write", "EROFS")
  return {
    stat: look,
    lstat: look,
    areFiles: (paths) => Effect.succeed(paths.map((path) => contents.has(path))),
    realPath: Effect.succeed,
    list: refuse("read", "ENOENT"),
    readBytes: (path) =>
      contents.has(path) ? Effect.succeed(Buffer.from(contents.get(path))) : refuse("read", "ENOENT")(path),
    readText: (path) => (contents.has(path) ? Effect.succeed(contents.get(path)) : refuse("read", "ENOENT")(path)),
    checkWritable: write,
    write,
    append: write,
    remove: write,
    removeIfEmpty: () => Effect.void,
  }
}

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
