/** Bundles each program into dist/. It prints nothing on standard output, which `npm pack --json` needs for itself. */
import { createHash } from "node:crypto"
import * as Fs from "node:fs"
import * as Path from "node:path"
import type { OutputChunk } from "rolldown"
import * as Runtime from "../../src/domain/install/Runtime.ts"
import { bundle, HOOK, type Recipe, ROOT, SERVER } from "./Bundle.ts"
import { asBundle, asEntryFile } from "./Forms.ts"

const dist = Path.join(ROOT, "dist")

/** Each program's recipe, by the name of its entry file. */
const PROGRAMS: Readonly<Record<string, Recipe>> = {
  [Runtime.COMMANDS]: { entry: "cli/main.ts" },
  [Runtime.SERVER]: SERVER,
  [Runtime.HOOK]: HOOK,
  [Runtime.PATHS]: { entry: "hook/paths.ts" },
}

/** An entry file must load on a Node that is too old for the rest, to say so. */
const entryFile = async (entry: string): Promise<string> => asEntryFile((await bundle({ entry, node: "14.18" })).code)

const licences = (chunks: ReadonlyArray<OutputChunk>): string => {
  const bundled = chunks.flatMap(({ modules }) => Object.keys(modules))
  const folders = new Set(bundled.flatMap((id) => /^.*node_modules[\\/](@[^\\/]+[\\/])?[^\\/]+/.exec(id)?.[0] ?? []))
  const notices = [ROOT, ...[...folders].sort()].map((folder) => {
    const { name, version, license } = JSON.parse(Fs.readFileSync(Path.join(folder, "package.json"), "utf8"))
    const file = Fs.readdirSync(folder).find((each) => /^licen[cs]e/i.test(each))
    if (file === undefined) throw new Error(`${name} ships no licence file`)
    return `${name} ${version} (${license})\n\n${Fs.readFileSync(Path.join(folder, file), "utf8").trim()}\n`
  })
  return `wjson and the libraries bundled with it\n\n${notices.join(`\n${"-".repeat(80)}\n\n`)}`.replaceAll(
    "\r\n",
    "\n",
  )
}

/** One file with its style and script inside, and a policy that lets nothing else load or run. */
const reportPage = (script: OutputChunk): string => {
  const source = (name: string): string => Fs.readFileSync(Path.join(ROOT, "src/programs/report", name), "utf8")
  const hash = createHash("sha256").update(script.code).digest("base64")
  const policy = `default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-${hash}'`
  return source("page.html")
    .replace("<!--policy-->", () => `<meta http-equiv="Content-Security-Policy" content="${policy}">`)
    .replace("<!--style-->", () => `<style>\n${source("page.css")}</style>`)
    .replace(
      "<!--script-->",
      () => `<script>${script.code}</script>\n<!--\n${licences([script]).replaceAll("--", "")}-->`,
    )
}

const pageScript = await bundle({ entry: "report/main.ts", platform: "browser" })
const programs = await Promise.all(
  Object.entries(PROGRAMS).map(async ([name, recipe]) => [name, await bundle(recipe)] as const),
)

const launcher = await entryFile("launch/entry.ts")

const outputs = new Map([
  ...programs.map(([name, { code }]) => [Runtime.bundleOf(name), asBundle(code, PROGRAMS[name]?.attachment)] as const),
  ...programs.map(([name]) => [name, launcher] as const),
  [Runtime.CLI, await entryFile("bin.ts")],
  [Runtime.REPORT_PAGE, reportPage(pageScript)],
  [Runtime.LICENCES, licences([...programs.map(([, chunk]) => chunk), pageScript])],
])

// Unchanged files are left alone, since `npm pack` builds too, perhaps while tests are running them.
Fs.mkdirSync(dist, { recursive: true })
for (const name of Fs.readdirSync(dist)) if (!outputs.has(name)) Fs.rmSync(Path.join(dist, name), { recursive: true })
for (const [name, text] of outputs) {
  const file = Path.join(dist, name)
  if (Fs.existsSync(file) && Fs.readFileSync(file, "utf8") === text) continue
  Fs.writeFileSync(file, text, { mode: name === Runtime.CLI ? 0o755 : 0o644 })
}
