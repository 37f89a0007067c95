/** The layout that a repository's formatter wants for a new JSON file. Its config is only searched, never run. */
import * as Layout from "../artifact/Layout.ts"

/** Of those that exist, the first counts. */
export const CONFIGS: ReadonlyArray<string> = [
  "biome.json",
  "biome.jsonc",
  ...["", ".json", ".json5", ".yaml", ".yml", ".toml", ".js", ".cjs", ".mjs"].map((ending) => `.prettierrc${ending}`),
  ...["js", "cjs", "mjs", "ts"].map((ending) => `prettier.config.${ending}`),
]

export const styleFrom = (files: ReadonlyMap<string, string>): Layout.Style => {
  const name = CONFIGS.find((config) => files.has(config)) ?? ""
  const setting = (names: string): string | undefined =>
    new RegExp(`\\b(?:${names})["']?\\s*[:=]\\s*["']?(\\w+)`).exec(files.get(name) ?? "")?.[1]
  const usesTabs = name.startsWith("biome") ? setting("indentStyle") !== "space" : setting("useTabs") === "true"
  const spaces = Number(setting("indentWidth|tabWidth"))
  return {
    ...Layout.PRETTIER,
    unit: usesTabs ? "\t" : " ".repeat(spaces >= 1 && spaces <= 8 ? spaces : 2),
    width: Number(setting("lineWidth|printWidth")) || Layout.PRETTIER.width,
  }
}
