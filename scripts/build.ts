/** Bundles each program into dist/. It prints nothing on standard output, which `npm pack --json` needs for itself. */
import { createHash } from "node:crypto"
import * as Fs from "node:fs"
import * as Path from "node:path"
import { type OutputChunk, rolldown } from "rolldown"
import * as Runtime from "../src/domain/install/Runtime.ts"

const root = Path.dirname(import.meta.dirname)
const dist = Path.join(root, "dist")

const PROGRAMS: Readonly<Record<string, string>> = {
  [Runtime.CLI]: "bin.ts",
  [Runtime.COMMANDS]: "cli/main.ts",
  [Runtime.SERVER]: "server/main.ts",
  [Runtime.HOOK]: "hook/main.ts",
  "paths.cjs": "hook/paths.ts",
}

const bundle = async (entry: string, platform: "node" | "browser"): Promise<OutputChunk> => {
  const build = await rolldown({
    input: Path.join(root, "src/programs", entry),
    platform,
    // The default entry of jsonc-parser bundles, and then fails at run time.
    resolve: { alias: { "jsonc-parser": "jsonc-parser/lib/esm/main.js" } },
    transform: { target: platform === "node" ? "node20.19" : "es2022" },
    treeshake: { propertyReadSideEffects: false, unknownGlobalSideEffects: false },
  })
  const { output } = await build.generate({
    format: platform === "node" ? "cjs" : "iife",
    minify: true,
    codeSplitting: false,
    comments: false,
  })
  return output[0]
}

const licences = (chunks: ReadonlyArray<OutputChunk>): string => {
  const bundled = chunks.flatMap(({ modules }) => Object.keys(modules))
  const folders = new Set(bundled.flatMap((id) => /^.*node_modules[\\/](@[^\\/]+[\\/])?[^\\/]+/.exec(id)?.[0] ?? []))
  const notices = [root, ...[...folders].sort()].map((folder) => {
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
  const source = (name: string): string => Fs.readFileSync(Path.join(root, "src/programs/report", name), "utf8")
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

const pageScript = await bundle("report/main.ts", "browser")
const programs = await Promise.all(
  Object.entries(PROGRAMS).map(async ([name, entry]) => [name, await bundle(entry, "node")] as const),
)

Fs.rmSync(dist, { recursive: true, force: true })
Fs.mkdirSync(dist)
for (const [name, { code }] of programs)
  Fs.writeFileSync(Path.join(dist, name), code, { mode: name === Runtime.CLI ? 0o755 : 0o644 })
Fs.writeFileSync(Path.join(dist, Runtime.REPORT_PAGE), reportPage(pageScript))
Fs.writeFileSync(Path.join(dist, Runtime.LICENCES), licences([...programs.map(([, chunk]) => chunk), pageScript]))
