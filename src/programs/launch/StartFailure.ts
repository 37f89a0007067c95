/** Says why a program did not start: a Node that is too old, a file that is missing or damaged, or the error itself. */

/**
 * Tests for `getBuiltinModule`, rather than comparing versions: Node 20.19 has it, while 21 and the first releases of
 * 22 do not.
 */
const isNodeTooOld = (): boolean => process.getBuiltinModule === undefined

const oldNode = (): string =>
  `Node ${process.version} is too old. wjson needs Node 20.19, or 22.3 or later, as \`node\` on PATH.`

const damaged = (file: string): string => `${file} is missing or damaged. Restore it from git, or install wjson again.`

const isDamage = (error: unknown): boolean =>
  error instanceof SyntaxError ||
  (error instanceof Error && "code" in error && (error.code === "ENOENT" || error.code === "MODULE_NOT_FOUND"))

const unexpected = (file: string, error: unknown): string => `${file} could not start: ${String(error).split("\n")[0]}`

type Main = (args: ReadonlyArray<string>) => void

/** Loads a program from `file` and starts it. Gives the cause if that fails. */
export const start = (
  file: string,
  load: () => { readonly main?: Main },
  args: ReadonlyArray<string>,
): string | undefined => {
  if (isNodeTooOld()) return oldNode()
  let main: Main | undefined
  try {
    main = load().main
    if (main === undefined) return damaged(file)
    main(args)
    return undefined
  } catch (error) {
    return main === undefined && isDamage(error) ? damaged(file) : unexpected(file, error)
  }
}

/** Prints the cause, if there is one, on standard error and sets exit code 1. */
export const exitWith = (cause: string | undefined): void => {
  if (cause === undefined) return
  console.error(`wjson: ${cause}`)
  process.exitCode = 1
}
