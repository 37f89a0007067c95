/** Where each release's recordings are kept, and how one is moved from the folder it was made in to another. */
import { createHash } from "node:crypto"
import * as Fs from "node:fs"
import * as Path from "node:path"

export const RELEASED = Path.join(import.meta.dirname, "released")

/** Each release's folder is named after its commit. */
const RELEASES = Fs.readdirSync(RELEASED).filter((name) => /^[0-9a-f]{7}$/.test(name))

export const readRecording = (name) => Fs.readFileSync(Path.join(RELEASED, name), "utf8")

/** The recordings with this name, or in the folder with this name, of every release that has any. */
export const recordings = (name) =>
  RELEASES.flatMap((release) => {
    const path = Path.join(RELEASED, release, name)
    if (!Fs.existsSync(path)) return []
    const names = Fs.statSync(path).isDirectory() ? Fs.readdirSync(path).map((file) => `${name}/${file}`) : [name]
    return names.map((each) => `${release}/${each}`)
  })

/** A receipt holds offsets into configs that name the home, so every home that a recording moves to is equally long. */
export const homeIn = (parent) => Path.join(parent, "home").padEnd(120, "_")

export const RECORDED_HOME = homeIn("/recorded")

const digest = (text) => createHash("sha256").update(text).digest("hex")

/** The files as they would have been written in another home, with the digests that their receipt holds of them. */
export const movedHome = (files, from, to) => {
  const move = (text) => text.replaceAll(from, to)
  const digests = new Map(Object.values(files).map((text) => [digest(text), digest(move(text))]))
  const withNewDigests = (text) => text.replace(/[0-9a-f]{64}/g, (found) => digests.get(found) ?? found)
  return Object.fromEntries(Object.entries(files).map(([name, text]) => [name, withNewDigests(move(text))]))
}

/** Stands in for an agent's plugin commands: it names the plugin in the agent's settings, as the real one does. */
const registers = (verb, file, text) => `[ "$2" != ${verb} ] || printf '${text}' "$3" >> "$HOME/${file}"`
const unregisters = (file) => `[ "$2" != uninstall ] || : > "$HOME/${file}"`
const inJson = (file) => `${unregisters(file)}\n${registers("install", file, '{"enabledPlugins":{"%s":true}}')}`

export const PLUGIN_PROGRAMS = {
  codex: registers("add", ".codex/config.toml", '\\n[plugins."%s"]\\nenabled = true\\n'),
  claude: inJson(".claude/settings.json"),
  copilot: inJson(".copilot/settings.json"),
}
