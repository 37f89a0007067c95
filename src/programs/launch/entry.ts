/**
 * The entry file of every program: `hook.cjs` starts `hook.bundle`, and so on. The code is in a file that no linter or
 * formatter takes for JavaScript, and this one is small and plain enough for an old Node to say that it is too old.
 */
import { readFileSync } from "node:fs"
import { basename, join } from "node:path"
import { Script } from "node:vm"
import * as Runtime from "../../domain/install/Runtime.ts"
import * as CodeCache from "./CodeCache.ts"
import * as RunKind from "./RunKind.ts"
import * as StartFailure from "./StartFailure.ts"

const entry = basename(import.meta.filename)
const file = join(import.meta.dirname, Runtime.bundleOf(entry))

/** When the server's code is cached. By then a host has started it and listed its tools. */
const SERVER_STARTED_MILLIS = 1_000

const compile = (source: Buffer): Script => {
  // Commands keep no cache: `--help` and `--dry-run` promise to write nothing.
  if (entry === Runtime.COMMANDS) return new Script(source.toString("latin1"), { filename: file })
  const { script, keep } = CodeCache.compile(basename(entry, ".cjs"), file, source)
  if (entry === Runtime.SERVER) {
    setTimeout(keep, SERVER_STARTED_MILLIS, "start").unref()
    process.on("exit", () => keep("start"))
  } else RunKind.listen(keep)
  return script
}

/**
 * A bundle is a comment line that holds its attachment, and then one function expression. That takes what a CommonJS
 * module is given, and then the attachment.
 */
const load = (): object => {
  const bundle = readFileSync(file)
  const codeStart = bundle.indexOf("\n") + 1
  const attachment = bundle.subarray("//".length, codeStart)
  const code = bundle.subarray(codeStart)
  const exported = {}
  compile(code).runInThisContext()?.(exported, require, file, import.meta.dirname, attachment)
  return exported
}

export const main = (args: ReadonlyArray<string>): void => {
  const cause = StartFailure.start(file, load, args)
  const failsOpen = entry === Runtime.HOOK || entry === Runtime.PATHS
  if (!failsOpen) StartFailure.exitWith(cause)
  else if (cause !== undefined) console.log(JSON.stringify({ systemMessage: `wjson is off: ${cause}` }))
}
