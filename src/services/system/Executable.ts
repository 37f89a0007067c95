/**
 * Finds the file to start for a program's name. Only absolute entries of PATH are searched. Windows would look in the
 * current folder first, as a relative entry does on any system, and a cloned repository could keep a `git` of its own
 * there.
 */
import * as Path from "node:path"

type Environment = Readonly<Record<string, string | undefined>>

export interface Platform {
  readonly isWindows: boolean
  readonly env: Environment
  readonly canRun: (file: string) => boolean
}

export interface ResolvedProgram {
  readonly file: string
  readonly args: ReadonlyArray<string>
  /** The arguments are already quoted, for cmd. */
  readonly isVerbatim: boolean
}

const WINDOWS_EXTENSIONS = [".com", ".exe", ".bat", ".cmd"]

/** Windows ignores the case of a variable's name, but a copy of its environment does not. */
const windowsVariable = (env: Environment, name: string): string | undefined =>
  env[name] ?? Object.entries(env).find(([key]) => key.toUpperCase() === name)?.[1]

export const windowsProgram = (env: Environment, name: string): string =>
  Path.win32.join(windowsVariable(env, "SYSTEMROOT") ?? "C:\\Windows", "System32", name)

const onWindows = (program: string, env: Environment): ReadonlyArray<string> => {
  const hasExtension = WINDOWS_EXTENSIONS.includes(Path.win32.extname(program).toLowerCase())
  const names = hasExtension ? [program] : WINDOWS_EXTENSIONS.map((extension) => program + extension)
  if (/[\\/]/.test(program)) return names
  const folders = (windowsVariable(env, "PATH") ?? "").replaceAll('"', "").split(";")
  return folders.filter(Path.win32.isAbsolute).flatMap((folder) => names.map((name) => Path.win32.join(folder, name)))
}

const onPosix = (program: string, env: Environment): ReadonlyArray<string> =>
  (env.PATH ?? "/usr/bin:/bin")
    .split(":")
    .filter((folder) => folder.startsWith("/"))
    .map((folder) => `${folder}/${program}`)

/** Quotes a word for cmd. Throws if it holds a quote, `%` or a line break, which cmd interprets even inside quotes. */
const quotedForCmd = (word: string): string => {
  if (/["%\r\n]/.test(word)) throw new Error(`cmd cannot pass ${JSON.stringify(word)} on as it is`)
  return `"${word.replace(/\\+$/, "$&$&")}"`
}

/** Throws ENOENT, as Node would, if there is no such program. A batch file, such as npm's `codex.cmd`, runs in cmd. */
export const invocation = (program: string, args: ReadonlyArray<string>, platform: Platform): ResolvedProgram => {
  const { isWindows, env, canRun } = platform
  if (!isWindows && program.includes("/")) return { file: program, args, isVerbatim: false }
  const file = (isWindows ? onWindows : onPosix)(program, env).find(canRun)
  if (file === undefined) throw Object.assign(new Error(`${program} is not on PATH (ENOENT)`), { code: "ENOENT" })
  if (!isWindows || !/\.(bat|cmd)$/i.test(file)) return { file, args, isVerbatim: false }
  const line = [file, ...args].map(quotedForCmd).join(" ")
  return { file: windowsProgram(env, "cmd.exe"), args: ["/d", "/v:off", "/s", "/c", `"${line}"`], isVerbatim: true }
}
