/** The layout that a repository's formatter wants for a new JSON file. Its config is only searched, never run. */
import * as Layout from "./Layout.ts"

/** The formatters' config files. The first one that exists is used. */
const CONFIGS: ReadonlyArray<string> = [
  "biome.json",
  "biome.jsonc",
  ...["", ".json", ".json5", ".yaml", ".yml", ".toml", ".js", ".cjs", ".mjs"].map((ending) => `.prettierrc${ending}`),
  ...["js", "cjs", "mjs", "ts"].map((ending) => `prettier.config.${ending}`),
]

export const FILES: ReadonlyArray<string> = [...CONFIGS, ".editorconfig", "package.json"]

/** `files` holds the text of each of FILES that exists. */
export const styleFrom = (files: ReadonlyMap<string, string>): Layout.Style => {
  const name = CONFIGS.find((config) => files.has(config)) ?? ""
  const setting = (names: string): string | undefined =>
    new RegExp(`\\b(?:${names})["']?\\s*[:=]\\s*["']?(\\w+)`).exec(files.get(name) ?? "")?.[1]
  const tabs = setting("indentStyle|useTabs")
  const spaces = setting("indentWidth|tabWidth")
  const usesTabs = name.startsWith("biome") ? tabs !== "space" : tabs === "true"
  const stated = {
    ...Layout.PRETTIER,
    unit: usesTabs ? "\t" : " ".repeat(/^[1-8]$/.test(spaces ?? "") ? Number(spaces) : 2),
    width: Number(setting("lineWidth|printWidth")) || Layout.PRETTIER.width,
  }
  // Settings for file patterns are not evaluated. The formatter applies them to package.json too, so we copy its layout.
  const goesByPattern = /overrides/.test(files.get(name) ?? "") || (files.has(".editorconfig") && !(tabs ?? spaces))
  return goesByPattern ? Layout.styleOf(files.get("package.json") ?? "", stated) : stated
}
