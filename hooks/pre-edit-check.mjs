#!/usr/bin/env node
// An import costs more than the first form, which an old Node lacks. The entry file then names that Node as the cause.
const Module = process.getBuiltinModule?.("node:module") ?? (await import("node:module"))
const args = process.argv.slice(2)
const entry = `dist/${args.some((arg) => arg.startsWith("--paths")) ? "paths" : "hook"}.cjs`

try {
  Module.createRequire(import.meta.url)(`../${entry}`).main(args)
} catch (error) {
  // The entry file reports every failure but its own.
  const isDamage = error.code === "MODULE_NOT_FOUND" || error instanceof SyntaxError || error instanceof TypeError
  const notice = isDamage
    ? `Workspace intelligence unavailable: ${entry} is missing or damaged, so nothing was checked. Reinstall wjson, or run npm run build in its checkout.`
    : `Workspace intelligence unavailable: ${entry} could not start, so nothing was checked. ${error}`
  // A plugin runs this for every event and host, and all of them take a systemMessage.
  const forEdit = { hookSpecificOutput: { hookEventName: "PreToolUse", additionalContext: notice } }
  console.log(JSON.stringify(args.includes("--plugin") ? { systemMessage: notice } : forEdit))
}
