/**
 * The scripts that Codex runs through `node -e`. They find the installed runtime from the current folder, so they are
 * the same bytes in every clone. They use no double quote, `$`, backtick, `%`, `!` or backslash, so bash, cmd and
 * PowerShell all pass them on unchanged.
 *
 * Only the top of a checkout is tried. A linked worktree prefers its main checkout's copy: Codex takes the hook
 * definitions from there, and a sandboxed agent may be able to write the worktree's own. A submodule falls back to
 * the checkout around it. A plain `require` would first read the project's package.json, and fail if that is broken.
 * Node 22 and later keep their own checksummed compile cache beside the runtime, where the sandbox cannot write.
 */
import * as Runtime from "./Runtime.ts"

export const pathOf = (bundle: string): string => `${Runtime.FOLDER}/${bundle}`

const script = (bundle: string, args: string, onFailure: string): string =>
  [
    "try{let r;",
    "for(let d=process.cwd();;d=path.dirname(d)){",
    "const g=path.join(d,'.git');",
    "if(fs.existsSync(g)){",
    "const t=fs.statSync(g).isFile()?path.resolve(d,fs.readFileSync(g,'utf8').slice(8).trim(),'..'):'',",
    "m=t.endsWith(path.join('.git','worktrees'))?path.join(t,'../..'):d;",
    `r=[m,d].map(c=>path.join(c,'${pathOf(bundle)}')).find(fs.existsSync);`,
    "if(r||t.split(path.sep).indexOf('modules')<0)break}",
    "if(d==path.dirname(d))break}",
    "const M=process.getBuiltinModule('module');",
    `M.enableCompileCache?.(path.join(r,'../${Runtime.CACHE}'));`,
    `M.createRequire(r)(r).main([${args}])}`,
    `catch{${onFailure}}`,
  ].join("")

const GONE = `'wjson is off: ${Runtime.FOLDER} is missing or damaged. Restore it from git, or run wjson install.'`

export const HOOK_COMMAND: string = `node -e "${script(Runtime.HOOK, "'--deny-json'", `console.log(JSON.stringify({systemMessage:${GONE}}))`)}"`

export const SERVER_ARGUMENTS: ReadonlyArray<string> = ["-e", script(Runtime.SERVER, "", `console.error(${GONE})`)]
