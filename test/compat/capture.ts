/**
 * `node test/compat/capture.ts <built checkout of the newest release>` records that release in released/<commit>. It
 * only adds: a file that is there stays as it is, and surface.txt keeps every line.
 */
import { execFileSync } from "node:child_process"
import * as Fs from "node:fs"
import * as Path from "node:path"
import { Folder, HOST_NODE, newRepository, temporaryFolder } from "../../scripts/support/Scratch.ts"
import { machineWith, treeOf } from "../programs/machine.ts"
import { eventsOf } from "./events.ts"
import { GRAMMAR, LEDGER, MODEL, PARSER, PAY, pastRepository, TAX, UNRELATED, VIEW } from "./history.ts"
import { homeIn, movedHome, PLUGIN_PROGRAMS, RECORDED_HOME, RELEASED, readRecording } from "./recordings.ts"
import { surfaceOf } from "./surface.ts"

const checkout = Path.resolve(process.argv[2])
const release = execFileSync("git", ["rev-parse", "HEAD"], { cwd: checkout, encoding: "utf8" }).slice(0, 7)
const parent = temporaryFolder()
const cli = Path.join(checkout, "dist/wjson.cjs")

const wjson = (repo, args, env, input) => {
  const { code, stdout, stderr } = repo.run(HOST_NODE, [cli, ...args], { env, input })
  if (code !== 0) throw new Error(`wjson ${args.join(" ")}: ${stdout}${stderr}`)
  return stdout
}

const keep = (name, make) => {
  const file = Path.join(RELEASED, release, name)
  Fs.mkdirSync(Path.dirname(file), { recursive: true })
  if (!Fs.existsSync(file)) Fs.writeFileSync(file, make())
}

const printed = (value) => `${JSON.stringify(value, null, 2)}\n`

/** The bundles, their licences and the report's page are large, and an upgrade needs only to find them there. */
const filesIn = (folder) =>
  Object.fromEntries(
    Object.entries(treeOf(folder))
      .filter(([name, text]) => text !== null && !/^\.git(\/|config$)/.test(name))
      .map(([name, text]) => [name, /\.(cjs|bundle|txt|html)$/.test(name) ? "// left out\n" : text]),
  )

// Not named .json, so that no formatter changes its bytes.
keep("artifact.txt", () => {
  const { repo, env } = pastRepository(Path.join(parent, "artifact"))
  const cited = ["--commit", repo.git("rev-list", "--max-parents=0", "HEAD"), "--note", "Broke invoices twice"]
  wjson(repo, ["mine"], env)
  wjson(repo, ["record", PAY, "--reason", "Rounds money", "--partner", TAX, "--partner", LEDGER, ...cited], env)
  wjson(repo, ["waive", PAY, "--partner", LEDGER, "--reason", "Being rewritten", "--days", "30"], env)
  wjson(repo, ["record", TAX, "--needs", UNRELATED, "--reason", "Rates are written down"], env)
  wjson(repo, ["record", LEDGER, "--generated-by", "make ledger"], env)
  wjson(repo, ["dismiss", VIEW, "--partner", MODEL, "--reason", "No longer related"], env)
  return repo.read(".agents/workspace.json")
})

const OWN_HOOK =
  '# Our own\r\nmodel = "m"\r\n\r\n[[hooks.Stop]]\r\nhooks = [{ type = "command", command = "true" }]\r\n'
const OWN_SERVER = '[mcp_servers.workspacejson]\ncommand = "wjson" # by hand\nargs = ["server"]\n'
const OWN_SETTINGS = {
  ".claude/settings.json": '{\r\n\t"hooks": {},\r\n\t"env": { "A": "1" }\r\n}',
  ".gemini/settings.json": '\uFEFF// ours\n{ "theme": "x" }\n',
  ".cursor/hooks.json": '{"version":1,"hooks":{"stop":[{"command":"true"}]}}',
}
const EVERY_HOST = ["codex", "claude", "gemini", "copilot", "cursor"].flatMap((id) => ["--host", id])

const INSTALLS = {
  "server-only": { args: EVERY_HOST },
  copied: { args: ["--with-hook", ...EVERY_HOST] },
  linked: { args: ["--with-hook", "--linked", ...EVERY_HOST] },
  resident: { args: ["--with-hook", "--resident", "--host", "codex", "--host", "claude"] },
  worktrees: { args: ["--with-hook", "--with-worktrees"] },
  "beside-own-settings": {
    args: ["--with-hook", ...EVERY_HOST],
    originals: { ...OWN_SETTINGS, ".codex/config.toml": OWN_HOOK },
  },
  "beside-own-hooks-file": {
    args: ["--with-hook"],
    originals: { ".codex/hooks.json": '{"hooks":{"Stop":[{"hooks":[{"type":"command","command":"true"}]}]}}' },
  },
  "over-own-server": { args: ["--with-hook", "--resident"], originals: { ".codex/config.toml": OWN_SERVER } },
}

for (const [kind, { args, originals = {} }] of Object.entries(INSTALLS))
  keep(`installs/${kind}.json`, () => {
    const repo = newRepository(Path.join(parent, kind))
    repo.commit("start", originals)
    wjson(repo, ["install", ...args], machineWith(repo, { wjson: `exec node ${cli} "$@"` }))
    return printed({ args, originals, files: filesIn(repo.root) })
  })

const SETUPS = {
  configs: { programs: [], originals: { ...OWN_SETTINGS, ".codex/config.toml": OWN_HOOK } },
  plugins: {
    programs: Object.keys(PLUGIN_PROGRAMS),
    originals: { ".codex/config.toml": "# mine\n", ".claude/settings.json": "", ".copilot/settings.json": "" },
  },
}

for (const [kind, { programs, originals }] of Object.entries(SETUPS))
  keep(`setups/${kind}.json`, () => {
    const path = homeIn(Path.join(parent, `setup-${kind}`))
    const home = new Folder(path, path).write(originals)
    const env = machineWith(home, Object.fromEntries(programs.map((name) => [name, PLUGIN_PROGRAMS[name]])))
    wjson(home, ["setup", ...(programs.length > 0 ? [] : EVERY_HOST)], env)
    return printed({ programs, originals, files: movedHome(filesIn(path), path, RECORDED_HOME) })
  })

keep("journal.json", () => {
  const { repo, env } = pastRepository(Path.join(parent, "journal"))
  const rules = { coChangePatterns: [{ files: [PARSER, GRAMMAR] }], fragileFiles: [{ path: PARSER, reason: "r" }] }
  const artifact = { ...JSON.parse(readRecording(`${release}/artifact.txt`)), manual: rules }
  repo.commit("Add the rules", { ".agents/workspace.json": artifact })
  const send = (event) => wjson(repo, ["hook", "--deny-json"], env, JSON.stringify(event))
  for (const [session, alsoEdits] of Object.entries({ edited: { [GRAMMAR]: "edited\n" }, left: {} })) {
    const { prompt, edit, stop } = eventsOf(repo.root, PARSER, session).codex
    send(prompt)
    send(edit)
    repo.write({ [PARSER]: `${session}\n` })
    send(stop)
    repo.write(alsoEdits)
    send({ ...stop, stop_hook_active: true })
    repo.commit("Work")
  }
  repo.write({ ".agents/workspace.json": "{ broken" })
  send(eventsOf(repo.root, PARSER, "failed").claude.edit)
  repo.git("checkout", ".")
  const { keptIn, ...log } = JSON.parse(wjson(repo, ["log", "--json"], env))
  const files = Object.entries(filesIn(keptIn)).map(([name, text]) => [name, text.replaceAll(repo.root, "<checkout>")])
  return printed({ log, files: Object.fromEntries(files) })
})

keep("plugin-hooks.json", () => Fs.readFileSync(Path.join(checkout, ".codex-plugin/hooks.json")))

const PLUGIN_HOOKS = { claude: ".claude-plugin/hooks.json", copilot: ".plugin/hooks.json", gemini: "hooks/hooks.json" }
for (const [host, file] of Object.entries(PLUGIN_HOOKS))
  keep(`plugins/${host}.json`, () => Fs.readFileSync(Path.join(checkout, file)))

const list = Path.join(RELEASED, "surface.txt")
const known = Fs.readFileSync(list, "utf8").trim().split("\n")
const facts = new Set([...known, ...surfaceOf(checkout, Path.join(parent, "surface"))])
Fs.writeFileSync(list, `${[...facts].sort().join("\n")}\n`)
Fs.rmSync(parent, { recursive: true })
