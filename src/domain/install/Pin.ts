/**
 * A config pins the copied runtime by holding the SHA-256 of each program that it starts. A host protects its own config
 * from pull requests and from the model, but not our folder, so only code that matches the config may run.
 */
import * as Runtime from "./Runtime.ts"

/** The digest of each program's files. */
export interface Pins {
  readonly hook: string
  readonly server: string
  /** The CLI's commands, which the hook and the server start for their background job. */
  readonly commands: string
}

export const FILES: Readonly<Record<keyof Pins, ReadonlyArray<string>>> = {
  hook: [Runtime.HOOK, Runtime.bundleOf(Runtime.HOOK)],
  server: [Runtime.SERVER, Runtime.bundleOf(Runtime.SERVER)],
  commands: [Runtime.CLI, Runtime.COMMANDS, Runtime.bundleOf(Runtime.COMMANDS)],
}

/** Hands the commands' digest to the hook or the server. */
export const COMMANDS_FLAG = "--commands-sha256="

/** Undoes what line-end and final-newline fixers do. Neither changes what JavaScript means. */
export const withoutLayout = (text: string): string => text.replaceAll("\r\n", "\n").trimEnd()

/** The text that a program's digest is taken of. Built code has no NUL, so no other files give the same text. */
export const digested = (texts: ReadonlyArray<string>): string => texts.map(withoutLayout).join("\0")

/**
 * The source of a function that says whether the program with this entry file matches its pin. It does what `digested`
 * does. A link never matches, since Node would look for the bundle beside the link's target.
 */
export const matcher = (program: keyof Pins, pins: Pins): string =>
  [
    "e=>{try{const c=String.fromCharCode;",
    `return require('crypto').createHash('sha256').update([${FILES[program].map((name) => `'${name}'`)}]`,
    ".map(f=>path.join(e,'..',f))",
    ".map(f=>fs.lstatSync(f).isFile()&&fs.readFileSync(f,'utf8').split(c(13,10)).join(c(10)).trimEnd())",
    `.join(c(0))).digest('hex')=='${pins[program]}'}catch{}}`,
  ].join("")
