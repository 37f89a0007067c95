/** Where an artifact may live, relative to the folder that it describes. */
import * as Path from "node:path"

export const FOLDER = ".agents"
export const CANONICAL = `${FOLDER}/workspace.json`
export const STANDARD_NAMES: ReadonlyArray<string> = [CANONICAL, `${FOLDER}/agents.workspace.json`]

/** Nx, Angular and Obsidian use these names too, so they count only when the content has our shape. */
export const SHARED_NAMES: ReadonlyArray<string> = [".workspace.json", "workspace.json"]

export const isStandardName = (path: string): boolean => /(^|[\\/])\.agents[\\/](agents\.)?workspace\.json$/.test(path)

/** Returns the folder that an artifact file describes, which its paths are relative to. */
export const rootOf = (file: string): string => Path.dirname(isStandardName(file) ? Path.dirname(file) : file)

export const isPossibleName = (path: string): boolean =>
  path.endsWith("workspace.json") && (isStandardName(path) || /(^|[\\/])\.?workspace\.json$/.test(path))
