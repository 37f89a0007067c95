/** This package's name and version. The build copies them from package.json. */
import manifest from "../../package.json" with { type: "json" }

export const name: string = manifest.name
export const version: string = manifest.version
