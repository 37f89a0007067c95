/**
 * npm's `prepare`: builds the package. It is JavaScript because it may start on a Node that reads no TypeScript.
 *
 * A global install from a git URL, which is how pre-commit installs a hook, runs it without the devDependencies. So it
 * installs them, and that runs it again. It does so only under --install-links: without that flag npm would report
 * success, and leave a link to a temporary folder that it has deleted.
 */
import { spawnSync } from "node:child_process"
import { existsSync } from "node:fs"

const { npm_execpath: npm, npm_config_global: isGlobal, npm_config_install_links: installsLinks } = process.env

if (isGlobal !== "true" || existsSync("node_modules/rolldown")) await import("./main.ts")
else if (installsLinks === "true") {
  const flags = ["--global=false", "--prefix=.", "--include=dev", "--prefer-offline", "--no-audit"]
  // Standard output belongs to `npm pack`.
  process.exitCode = spawnSync(process.execPath, [npm, "ci", ...flags], { stdio: ["ignore", 2, 2] }).status ?? 1
} else {
  console.error("To install wjson globally from a git URL, add --install-links.")
  process.exitCode = 1
}
