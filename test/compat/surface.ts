/** Runs a built checkout, and lists what a program written against it can rely on, one fact a line. */
import * as Fs from "node:fs"
import * as Path from "node:path"
import { editEvent, HOST_NODE, newRepository, patchOf } from "../../scripts/support/Scratch.ts"
import { machineWith } from "../programs/machine.ts"
import { eventsOf } from "./events.ts"
import { GRAMMAR, LEDGER, MODEL, PARSER, PAY, pastRepository, TAX, UNRELATED, VIEW } from "./history.ts"
import { readRecording } from "./recordings.ts"

const ARTIFACT = ".agents/workspace.json"

/** Each field of a JSON value with its type, and with its value where programs switch on that. */
const fieldsOf = (value, path = "") => {
  if (Array.isArray(value)) return [`${path} array`, ...value.flatMap((item) => fieldsOf(item, `${path}[]`))]
  if (value === null) return []
  if (typeof value === "object") return Object.entries(value).flatMap(([key, each]) => fieldsOf(each, `${path}.${key}`))
  const isKeyword = /\.(action|tier|decision|permission|permissionDecision|hookEventName|ruleId|level)$/.test(path)
  return [`${path} ${isKeyword ? JSON.stringify(value) : typeof value}`]
}

/** A caller relies on what an input may leave out, and on what an output always has. */
const schemaFacts = (schema, path, side) => [
  ...(schema.type === undefined ? [] : [`${path} ${schema.type}`]),
  ...(schema.enum ?? []).map((value) => `${path} may be ${JSON.stringify(value)}`),
  ...(schema.anyOf ?? []).flatMap((each) => schemaFacts(each, path, side)),
  ...(schema.items === undefined ? [] : schemaFacts(schema.items, `${path}[]`, side)),
  ...Object.entries(schema.properties ?? {}).flatMap(([key, each]) => {
    const isRequired = schema.required?.includes(key) ?? false
    const promise = side === "input" ? !isRequired && "is optional" : isRequired && "is always there"
    return [...(promise ? [`${path}.${key} ${promise}`] : []), ...schemaFacts(each, `${path}.${key}`, side)]
  }),
]

const answer = (label, { code, stdout }) => [
  `${label}: exit ${code}`,
  ...(stdout.startsWith("{") ? fieldsOf(JSON.parse(stdout)).map((field) => `${label}: ${field}`) : []),
]

const flags = (wjson) =>
  [...wjson("--help").stdout.matchAll(/^ {2}([a-z]+) {2}/gm)].flatMap(([, command]) =>
    [...wjson(`${command} --help`).stdout.matchAll(/^ +(--[a-z-]+)/gm)].map(([, flag]) => `flag: ${command} ${flag}`),
  )

/** In order: the later ones write. */
const COMMAND_LINES = [
  "--version",
  "no-such-command",
  "check --no-such-flag",
  "validate",
  `check ${PAY} --format json`,
  `check ${PAY} --format sarif`,
  `check ${PAY} --format github`,
  `check ${PAY} --format markdown`,
  `check ${PAY} --format text --verify`,
  `check ${PAY} ${TAX}`,
  `check ${PAY} ${TAX} --fail-on warn`,
  `check ${PARSER} ${GRAMMAR} --fail-on deny`,
  `check ${UNRELATED} --format json`,
  "check --staged",
  "check --base HEAD --format json",
  "check --base no-such-branch",
  `explain ${PAY} --verify`,
  "backtest --json --budget 5",
  "report --out ../report.html",
  "report --out ../report.html --journal",
  "log",
  "log --json",
  "suggest",
  "suggest --all --json",
  `record ${UNRELATED} --reason r --partner ${TAX} --note n`,
  `waive ${UNRELATED} --partner ${TAX} --reason r --days 30`,
  `record src/area2/ --needs ${UNRELATED} --if-new`,
  `record src/area3/ --needs ${UNRELATED} --if-added export`,
  `record ${LEDGER} --generated-by make`,
  `dismiss ${VIEW} --partner ${MODEL} --reason r`,
  "validate --fix",
  "mine --local",
  "mine --budget 5",
  "mine --check",
  "install --with-hook --dry-run",
  "init",
  "doctor --json",
  "install --with-hook --linked --host claude --dry-run",
  "install --with-hook --copied --host claude --host gemini --host copilot --host cursor",
  "install --host no-such-agent",
  "doctor --run --json",
  "uninstall",
  "setup",
  "setup --host gemini --dry-run",
  "setup --host gemini",
  "setup --remove",
]

const hookScript = (run, root) => {
  const session = { session_id: "s", turn_id: "t", cwd: root }
  const edit = (...names) => JSON.stringify(editEvent(root, patchOf(...names)))
  const event = (name) => JSON.stringify({ ...session, hook_event_name: name })
  const turn = () => {
    const prompt = answer("hook, prompt", run([], event("UserPromptSubmit")))
    Fs.appendFileSync(Path.join(root, PAY), "// edited\n")
    return [...prompt, ...answer("hook, stop", run([], event("Stop")))]
  }
  return [
    ...answer("hook, deny", run([], edit(PAY))),
    ...answer("hook --deny-json, deny", run(["--deny-json"], edit(PAY))),
    ...answer("hook --plugin, deny", run(["--plugin"], edit(PAY))),
    ...answer("hook, advice", run([], edit(PAY, TAX))),
    ...answer("hook, not JSON", run([], "?")),
    ...answer("hook, WJSON_DENY_ALL=1", run([], edit(UNRELATED), { WJSON_DENY_ALL: "1" })),
    ...answer("hook, WORKSPACE_JSON_ROOT", run(["--paths", PAY], "", { WORKSPACE_JSON_ROOT: root }, "..")),
    ...answer(
      "hook, WORKSPACE_JSON_PATH",
      run(["--paths", PAY], "", { WORKSPACE_JSON_PATH: `${root}/${ARTIFACT}` }, ".."),
    ),
    ...answer("hook --paths --verify", run(["--paths", PAY, "--verify"])),
    ...answer("hook --paths-stdin", run(["--paths-stdin"], `M\t${PAY}\n`)),
    ...turn(),
  ]
}

/** A turn on each host that edits a guarded file and leaves its partner. */
const hostTurns = (run, root) =>
  Object.keys(eventsOf(root, PAY)).flatMap((host) => {
    const events = eventsOf(root, PAY, host)[host]
    const send = (step) =>
      answer(`hook --via=${host}, ${step}`, run(["--deny-json", `--via=${host}`], JSON.stringify(events[step])))
    const beforeTheEdit = [...send("prompt"), ...send("edit")]
    Fs.appendFileSync(Path.join(root, PAY), `// edited in ${host}\n`)
    return [...beforeTheEdit, ...send("stop")]
  })

const TOOL_CALLS = {
  workspace_get_file_context: { path: PAY },
  workspace_get_cochange_partners: { path: PAY },
  workspace_list_fragile_files: {},
  workspace_assess_change: { paths: [PAY] },
}

/** The server answers what it was sent, and ends with its input. */
const tools = (wjson) => {
  const clientInfo = { name: "test", version: "1" }
  const requests = [
    { id: "start", method: "initialize", params: { protocolVersion: "2025-06-18", capabilities: {}, clientInfo } },
    { id: "list", method: "tools/list" },
    ...Object.entries(TOOL_CALLS).map(([name, input]) => ({
      id: name,
      method: "tools/call",
      params: { name, arguments: input },
    })),
  ]
  const input = requests.map((request) => `${JSON.stringify({ jsonrpc: "2.0", ...request })}\n`).join("")
  const lines = wjson("server", input).stdout.trim().split("\n")
  const results = Object.fromEntries(lines.map((line) => JSON.parse(line)).map(({ id, result }) => [id, result]))
  return results.list.tools.flatMap(({ name, inputSchema, outputSchema }) =>
    [
      ...schemaFacts(inputSchema, "input", "input"),
      ...schemaFacts(outputSchema, "output", "output"),
      ...fieldsOf(results[name]?.structuredContent ?? null, "answer"),
    ].map((fact) => `tool ${name}: ${fact}`),
  )
}

const entryPoints = (checkout, repo) => [
  `bin: wjson is ${JSON.parse(Fs.readFileSync(Path.join(checkout, "package.json"), "utf8")).bin.wjson}`,
  ...["hook", "server", "commands", "paths"].map((name) => {
    const script = `typeof require(${JSON.stringify(Path.join(checkout, `dist/${name}.cjs`))}).main`
    return `export: main of dist/${name}.cjs is a ${repo.run(HOST_NODE, ["-p", script]).stdout.trim()}`
  }),
]

/** In the history above, the releases give that file a lead only by coincidence. Here it has a real one. */
const withALead = (parent, cli) => {
  const repo = newRepository(parent, "lead")
  const line = "Orders ship from the northern depot\n"
  const copies = { "one.txt": line, "two.txt": line, "three.txt": line }
  repo.commit("start", { [ARTIFACT]: { manual: { minedFindings: true } }, [UNRELATED]: line, ...copies })
  repo.write({ [UNRELATED]: line.replace("northern", "southern") })
  return repo.run(HOST_NODE, [cli, "check", UNRELATED, "--format", "json"])
}

export const surfaceOf = (checkout, parent) => {
  const { repo, env } = pastRepository(parent)
  repo.commit("Add the rules", { [ARTIFACT]: readRecording("30a3b4f/artifact.txt") })
  const cli = Path.join(checkout, "dist/wjson.cjs")
  const withNoAgent = { ...env, ...machineWith(repo) }
  const wjson = (line, input) => repo.run(HOST_NODE, [cli, ...line.split(" ")], { env: withNoAgent, input })
  const script = (args, input, more, cwd) =>
    repo.run(HOST_NODE, [Path.join(checkout, "hooks/pre-edit-check.mjs"), ...args], {
      env: { ...env, ...more },
      input,
      cwd,
    })
  return new Set([
    ...entryPoints(checkout, repo),
    ...flags(wjson),
    ...tools(wjson),
    ...hookScript(script, repo.root),
    ...hostTurns(script, repo.root),
    ...COMMAND_LINES.flatMap((line) => answer(`wjson ${line}`, wjson(line))),
    ...answer(`wjson check ${UNRELATED} --format json`, withALead(parent, cli)),
    ...answer("wjson check, with no artifact", newRepository(parent, "bare").run(HOST_NODE, [cli, "check"])),
  ])
}
