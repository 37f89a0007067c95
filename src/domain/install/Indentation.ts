/** How to indent a new JSON file so that the project's formatter leaves it alone. */

/** Files that the formatter has itself laid out. The first that a project has is followed. */
export const MODELS: ReadonlyArray<string> = [
  "biome.json",
  "biome.jsonc",
  ".prettierrc.json",
  ".prettierrc",
  "package.json",
]

/** Biome's default is a tab, and Prettier's two spaces. */
export const of = (model: string, text: string): string =>
  /^[ \t]+(?=")/m.exec(text)?.[0] ?? (model.startsWith("biome") ? "\t" : "  ")

/** For text that is indented by two spaces. */
export const apply = (text: string, unit: string): string =>
  text.replace(/^( {2})+/gm, (indent) => unit.repeat(indent.length / 2))
