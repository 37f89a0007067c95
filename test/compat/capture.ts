/**
 * `node test/compat/capture.ts <built checkout of a release>` records that release in released/. It only adds: a file
 * that is there stays as it is, and surface.txt keeps every line.
 */
import * as Fs from "node:fs"
import * as Path from "node:path"
import { HOST_NODE, newRepository, temporaryFolder } from "../../scripts/support/Scratch.ts"
import { LEDGER, PAY, pastRepository, TAX } from "./history.ts"
import { RELEASED, surfaceOf } from "./surface.ts"

const checkout = Path.resolve(process.argv[2])
const parent = temporaryFolder()

const wjson = (repo, args, env) => {
  const { code, stderr } = repo.run(HOST_NODE, [Path.join(checkout, "dist/wjson.cjs"), ...args], { env })
  if (code !== 0) throw new Error(`wjson ${args.join(" ")}: ${stderr}`)
}

const keep = (name, make) => {
  const file = Path.join(RELEASED, name)
  Fs.mkdirSync(Path.dirname(file), { recursive: true })
  if (!Fs.existsSync(file)) Fs.writeFileSync(file, make())
}

// Not named .json, so that no formatter changes its bytes.
keep("artifact.txt", () => {
  const { repo, env } = pastRepository(Path.join(parent, "artifact"))
  const cited = ["--commit", repo.git("rev-list", "--max-parents=0", "HEAD"), "--note", "Broke invoices twice"]
  wjson(repo, ["mine"], env)
  wjson(repo, ["record", PAY, "--reason", "Rounds money", "--partner", TAX, "--partner", LEDGER, ...cited], env)
  wjson(repo, ["waive", PAY, "--partner", LEDGER, "--reason", "Being rewritten", "--days", "30"], env)
  return repo.read(".agents/workspace.json")
})

const OWN_HOOK =
  '# Our own\r\nmodel = "m"\r\n\r\n[[hooks.Stop]]\r\nhooks = [{ type = "command", command = "true" }]\r\n'
const OWN_SERVER = '[mcp_servers.workspacejson]\ncommand = "wjson" # by hand\nargs = ["server"]\n'

const INSTALLS = {
  "server-only": { args: [] },
  hook: { args: ["--with-hook"] },
  resident: { args: ["--with-hook", "--resident"] },
  worktrees: { args: ["--with-hook", "--with-worktrees"] },
  "beside-own-hook": { args: ["--with-hook"], original: OWN_HOOK },
  "over-own-server": { args: ["--with-hook", "--resident"], original: OWN_SERVER },
}

for (const [kind, { args, original }] of Object.entries(INSTALLS))
  keep(`installs/${kind}.json`, () => {
    const repo = newRepository(Path.join(parent, kind))
    repo.commit("start", original === undefined ? {} : { ".codex/config.toml": original })
    wjson(repo, ["install", ...args])
    const names = repo.git("ls-files", "--cached", "--others", "--exclude-standard").split("\n")
    // The bundles and their licences are large, and an upgrade needs only to find them there.
    const files = names.map((name) => [name, /\.(cjs|bundle|txt)$/.test(name) ? "// left out\n" : repo.read(name)])
    return `${JSON.stringify({ args, original, files: Object.fromEntries(files) }, null, 2)}\n`
  })

keep("plugin-hooks.json", () => Fs.readFileSync(Path.join(checkout, "hooks/hooks.json")))

const list = Path.join(RELEASED, "surface.txt")
const known = Fs.existsSync(list) ? Fs.readFileSync(list, "utf8").trim().split("\n") : []
const facts = new Set([...known, ...surfaceOf(checkout, Path.join(parent, "surface"))])
Fs.writeFileSync(list, `${[...facts].sort().join("\n")}\n`)
Fs.rmSync(parent, { recursive: true })
