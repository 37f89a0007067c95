/**
 * The scripts that a host runs through `node -e`. A project's find the runtime from the current folder, so they are
 * the same bytes in every clone. They use no double quote, `$`, backtick, `%`, `!` or backslash, so bash, cmd and
 * PowerShell all pass them on unchanged. They never fail: what they cannot start, they name in a notice.
 */
import * as Path from "node:path"
import * as Predicate from "effect/Predicate"
import * as Product from "../Product.ts"
import * as Shell from "../Shell.ts"
import * as Runtime from "./Runtime.ts"
import type { RuntimePlace, Site } from "./Site.ts"

const pathOf = (bundle: string): string => `${Runtime.FOLDER}/${bundle}`

/** Opens every notice, and so marks a command as ours. */
const OFF = "wjson is off"
const LINKED = `${Product.name}/dist`

/**
 * Sets `r` to the checkout's copy of a bundle. Only the top of a checkout is tried. A linked worktree prefers its main
 * checkout's copy, since a sandboxed agent may be able to write the worktree's own. A submodule falls back to the
 * checkout around it.
 */
const findCopy = (bundle: string): string =>
  [
    "let r;",
    "for(let d=process.cwd();;d=path.dirname(d)){",
    "const g=path.join(d,'.git');",
    "if(fs.existsSync(g)){",
    "const t=fs.statSync(g).isFile()?path.resolve(d,fs.readFileSync(g,'utf8').slice(8).trim(),'..'):'',",
    "m=t.endsWith(path.join('.git','worktrees'))?path.join(t,'../..'):d;",
    `r=[m,d].map(c=>path.join(c,'${pathOf(bundle)}')).find(fs.existsSync);`,
    "if(r||t.split(path.sep).indexOf('modules')<0)break}",
    "if(d==path.dirname(d))break}",
  ].join("")

/**
 * Runs the bundle `r`. A plain `require` would first read the project's package.json, and fail if that is broken. An old
 * Node gets as far as the entry file, which names it as the cause.
 */
const start = (args: string): string => `module.constructor.createRequire(r)(r).main(${args})`

/** Runs the bundle in the nearest `node_modules`, or else beside the `wjson` on PATH, or else that `wjson`, a shim. */
const startLinked = (bundle: string, args: string): string =>
  [
    `const a=${args},p='${LINKED}/${Runtime.CLI}',w=[...module.paths.map(d=>d+'/'+p),`,
    "...process.env.PATH.split(path.delimiter).flatMap(d=>[d+'/node_modules/'+p,d+'/wjson'])].find(fs.existsSync),",
    `r=path.join(fs.realpathSync(w),'../${bundle}');fs.existsSync(r)?${start("a")}:`,
    `child_process.execFileSync(w,['${Path.parse(bundle).name}',...a],{stdio:[0,1]})`,
  ].join("")

const STARTERS: Readonly<Record<RuntimePlace["_tag"], (bundle: string, args: string) => string>> = {
  Copied: (bundle, args) => findCopy(bundle) + start(args),
  Linked: startLinked,
  Personal: (bundle, args) => `const r=path.join(process.argv[1],'${bundle}');${start(args)}`,
}

const WHY_MISSING: Readonly<Record<RuntimePlace["_tag"], string>> = {
  Copied: `${Runtime.FOLDER} is missing or damaged. Restore it from git, or run wjson install.`,
  Linked: `it is not in node_modules or on PATH. To install it, npm pack the git URL of ${Product.name}, then npm install --global that file.`,
  Personal: "its runtime is missing or damaged. Run wjson setup.",
}

const script = (
  { scope, runtime: { _tag } }: Pick<Site, "scope" | "runtime">,
  bundle: string,
  args: ReadonlyArray<string>,
  tell: (notice: string) => string,
  startsIn?: string,
): string => {
  const list = `[${[...args, ...(scope === "user" ? ["--user"] : [])].map((arg) => `'${arg}'`)}]`
  const move = startsIn === undefined ? "" : `process.chdir(process.env.${startsIn}||'.');`
  return `try{${move}${STARTERS[_tag](bundle, list)}}catch{${tell(`'${OFF}: ${WHY_MISSING[_tag]}'`)}}`
}

const toUser = (notice: string): string => `console.log(JSON.stringify({systemMessage:${notice}}))`

/** A teammate without the package is told once a session: creating the marker file fails from the second time on. */
const toUserOnce = (notice: string): string =>
  [
    "try{fs.writeFileSync(os.tmpdir()+'/wjson-told-'+encodeURIComponent(path.basename(process.cwd())+",
    "Object.entries(JSON.parse(fs.readFileSync(0))).find(e=>/^(session|conversation)_?id/i.test(e[0]))),'',{flag:'wx'});",
    `${toUser(notice)}}catch{}`,
  ].join("")

const operands = (runtime: RuntimePlace): ReadonlyArray<string> => (runtime._tag === "Personal" ? [runtime.folder] : [])

/**
 * The shell command that runs the hook with these arguments. At user scope it adds `--user`. `startsIn` names a variable
 * that holds the folder to look for the runtime from, for a host that starts its hooks wherever the model has gone.
 */
export const hookCommand = (
  site: Pick<Site, "scope" | "runtime">,
  args: ReadonlyArray<string>,
  startsIn?: string,
): string => {
  const code = script(site, Runtime.HOOK, args, site.runtime._tag === "Linked" ? toUserOnce : toUser, startsIn)
  return ["node -e", `"${code}"`, ...operands(site.runtime).map(Shell.word)].join(" ")
}

/** The program and arguments that start the MCP server. At user scope it adds `--user`. */
export const server = (
  site: Pick<Site, "scope" | "runtime">,
): { readonly command: string; readonly args: ReadonlyArray<string> } => ({
  command: "node",
  args: ["-e", script(site, Runtime.SERVER, [], (notice) => `console.error(${notice})`), ...operands(site.runtime)],
})

const mentions = (settings: unknown, mark: string): boolean =>
  Object.values(settings ?? {}).some((value) =>
    [value].flat().some((each) => Predicate.isString(each) && each.includes(mark)),
  )

/** Whether a handler's or a server's settings hold one of these scripts, or name the copied runtime. */
export const isIn = (settings: unknown): boolean =>
  [OFF, pathOf(Runtime.HOOK), pathOf(Runtime.SERVER)].some((mark) => mentions(settings, mark))

export const isLinked = (settings: unknown): boolean => isIn(settings) && mentions(settings, LINKED)

/** The hook command of version 0.1.0. Users have approved these bytes, so an upgrade keeps them. */
export const HOOK_COMMAND: string = [
  `node -e "try{${findCopy(Runtime.HOOK)}`,
  "const M=process.getBuiltinModule('module');",
  `M.enableCompileCache?.(path.join(r,'../${Runtime.CACHE}'));`,
  "M.createRequire(r)(r).main(['--deny-json'])}",
  `catch{${toUser(`'${OFF}: ${WHY_MISSING.Copied}'`)}}"`,
].join("")
