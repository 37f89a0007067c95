/**
 * The ways in which a script under `node -e` finds a program of ours and starts it. They use no double quote, `$`,
 * backtick, `%`, `!` or backslash, so bash, cmd and PowerShell all pass them on unchanged.
 */
import * as Product from "../Product.ts"
import * as Pin from "./Pin.ts"
import * as Runtime from "./Runtime.ts"
import type { RuntimeLocation } from "./Site.ts"

export type Program = "hook" | "server"

export interface Starter {
  /** JavaScript that starts the program with these arguments, or throws. */
  readonly script: (program: Program, args: ReadonlyArray<string>) => string
  /** What the user is told if it throws. */
  readonly whyOff: string
  /** Whether the user hears that once a session, rather than at every event. */
  readonly tellsOnce?: boolean
  /** Follows the script on the command line. A folder goes here, since its name may hold any character. */
  readonly operand?: string
}

const ENTRIES: Readonly<Record<Program, string>> = { hook: Runtime.HOOK, server: Runtime.SERVER }

/** A copied program's entry file, from the top of a checkout. */
export const pathOf = (program: Program): string => `${Runtime.FOLDER}/${ENTRIES[program]}`

/** The arguments as a JavaScript array literal. */
const listOf = (args: ReadonlyArray<string>): string => `[${args.map((arg) => `'${arg}'`)}]`

/**
 * JavaScript that sets `r` to the entry file of the checkout's copy of a program. `accepts` is the source of a function
 * that tests a candidate.
 *
 * Only the top of a checkout is tried. A linked worktree prefers its main checkout's copy, since a sandboxed agent may
 * be able to write the worktree's own. A submodule falls back to the checkout around it.
 */
export const findCopy = (program: Program, accepts = "fs.existsSync"): string =>
  [
    "let r;",
    "for(let d=process.cwd();;d=path.dirname(d)){",
    "const g=path.join(d,'.git');",
    "if(fs.existsSync(g)){",
    "const t=fs.statSync(g).isFile()?path.resolve(d,fs.readFileSync(g,'utf8').slice(8).trim(),'..'):'',",
    "m=t.endsWith(path.join('.git','worktrees'))?path.join(t,'../..'):d;",
    `r=[m,d].map(c=>path.join(c,'${pathOf(program)}')).find(${accepts});`,
    "if(r||t.split(path.sep).indexOf('modules')<0)break}",
    "if(d==path.dirname(d))break}",
  ].join("")

/**
 * JavaScript that runs the entry file `r`. A plain `require` would first read the project's package.json, and fail if
 * that is broken. This form also works on a Node that is too old, so that the entry file can say so.
 */
const runWith = (expression: string): string => `module.constructor.createRequire(r)(r).main(${expression})`

export const run = (args: ReadonlyArray<string>): string => runWith(listOf(args))

/** Runs the checkout's copy without checking it. The script is the same in every clone and in every version. */
export const copied: Starter = {
  script: (program, args) => findCopy(program) + run(args),
  whyOff: `${Runtime.FOLDER} is missing or damaged. Restore it from git, or run wjson install.`,
}

/** Runs the checkout's copy only if it matches these digests. */
export const pinned = (pins: Pin.Pins): Starter => ({
  script: (program, args) =>
    findCopy(program, Pin.matcher(program, pins)) + run([...args, Pin.COMMANDS_FLAG + pins.commands]),
  whyOff: `${Runtime.FOLDER} is missing, or is not the copy that this config was written for. After an upgrade, restart the agent. Otherwise restore it from git, or run wjson install.`,
})

export const LINKED_FOLDER = `${Product.name}/dist`

/**
 * Runs the program from the nearest `node_modules`, or else from beside the `wjson` on PATH. If that `wjson` is a shim
 * with no program beside it, the shim is run instead.
 */
export const linked: Starter = {
  script: (program, args) =>
    [
      `const a=${listOf(args)},p='${LINKED_FOLDER}/${Runtime.CLI}',w=[...module.paths.map(d=>d+'/'+p),`,
      "...process.env.PATH.split(path.delimiter).flatMap(d=>[d+'/node_modules/'+p,d+'/wjson'])].find(fs.existsSync),",
      `r=path.join(fs.realpathSync(w),'../${ENTRIES[program]}');fs.existsSync(r)?${runWith("a")}:`,
      `child_process.execFileSync(w,['${program}',...a],{stdio:[0,1]})`,
    ].join(""),
  whyOff: `it is not in node_modules or on PATH. To install it, run npm install --global --install-links --allow-git=root git+URL, with the git URL of ${Product.name}.`,
  tellsOnce: true,
}

/**
 * Runs the program in a folder that is named from the user's home, so that one settings file serves every machine. If
 * another machine wrote the setting and keeps its data elsewhere, it looks where `setup` puts the runtime on this one.
 */
export const personal = (fromHome: string): Starter => ({
  script: (program, args) =>
    [
      `const r=[process.argv[1],(process.env.XDG_DATA_HOME||'.local/share')+'/wjson/${Runtime.PERSONAL_FOLDER}']`,
      `.map(d=>path.resolve(os.homedir(),d,'${ENTRIES[program]}')).find(fs.existsSync);${run(args)}`,
    ].join(""),
  whyOff: "its runtime is missing or damaged. Run wjson setup.",
  operand: fromHome,
})

export const forRuntime = (runtime: RuntimeLocation): Starter => {
  switch (runtime._tag) {
    case "Copied":
      return runtime.pins === undefined ? copied : pinned(runtime.pins)
    case "Linked":
      return linked
    case "Personal":
      return personal(runtime.fromHome)
  }
}
