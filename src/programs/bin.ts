#!/usr/bin/env node
import * as Runtime from "../domain/install/Runtime.ts"
import { launch } from "./Launch.ts"

const args = process.argv.slice(2)
launch(args.join(" ") === "server" ? Runtime.SERVER : Runtime.COMMANDS, args)
