#!/usr/bin/env node
/** The `wjson` executable. It only chooses which bundle to run. */
import * as Runtime from "../domain/install/Runtime.ts"
import { launch } from "./Launch.ts"

const args = process.argv.slice(2)
const [command, ...rest] = args

/** What a host's config passes. With these alone, `server` and `hook` start without loading the commands. */
const isForHost = rest.every((arg) => /^--(deny-json|plugin|user|via=\w+)$/.test(arg))

if (isForHost && command === "server") launch(Runtime.SERVER, rest)
else if (isForHost && command === "hook" && rest.length > 0) launch(Runtime.HOOK, rest)
else launch(Runtime.COMMANDS, args)
