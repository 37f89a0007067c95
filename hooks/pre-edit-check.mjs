#!/usr/bin/env node
const Module = process.getBuiltinModule("node:module")
const args = process.argv.slice(2)
const bundle = args.some((arg) => arg.startsWith("--paths")) ? "paths" : "hook"

try {
  // Codex gives a plugin this folder, which its sandbox cannot write. Node's default is the temporary folder, which it can.
  if (process.env.PLUGIN_DATA) Module.enableCompileCache?.(process.env.PLUGIN_DATA)
  Module.createRequire(import.meta.url)(`../dist/${bundle}.cjs`).main(args)
} catch {
  // The one failure that the bundle cannot handle is its own absence.
  const notice = `Workspace intelligence unavailable: dist/${bundle}.cjs is missing or damaged, so nothing was checked. Reinstall wjson, or run npm run build in its checkout.`
  console.log(JSON.stringify({ hookSpecificOutput: { hookEventName: "PreToolUse", additionalContext: notice } }))
}
