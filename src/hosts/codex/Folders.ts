/** Where Codex keeps its config. */
import * as Path from "node:path"
import type { Site } from "../../domain/install/Site.ts"

export const FOLDER = ".codex"

export const userFolder = ({ env, home }: Site): string => Path.resolve(env.CODEX_HOME || Path.join(home, FOLDER))

export const projectFolder = (checkout: string): string => Path.join(checkout, FOLDER)

export const folderAt = (site: Site): string => (site.scope === "user" ? userFolder(site) : projectFolder(site.root))

export const configIn = (folder: string): string => Path.join(folder, "config.toml")
export const hooksIn = (folder: string): string => Path.join(folder, "hooks.json")
