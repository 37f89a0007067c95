/** A machine with no agent on it, whatever the real one has, and a view of every file in a folder. */
import * as Fs from "node:fs"
import * as Path from "node:path"
import { HOST_NODE } from "../../scripts/support/Scratch.ts"

/** An environment whose PATH has Node, git, a shell and these scripts, and nothing else. */
export const machineWith = (repo, scripts = {}) => {
  const bin = Fs.mkdtempSync(repo.path("../bin-"))
  Fs.symlinkSync(HOST_NODE, Path.join(bin, "node"))
  for (const name of ["git", "bash", "sh"])
    Fs.symlinkSync(repo.run("sh", ["-c", `command -v ${name}`]).stdout.trim(), Path.join(bin, name))
  for (const [name, body] of Object.entries(scripts))
    Fs.writeFileSync(Path.join(bin, name), `#!/bin/sh\n${body}\n`, { mode: 0o755 })
  return { PATH: bin }
}

/** Each file's text, and null for each folder. */
export const treeOf = (folder) =>
  Object.fromEntries(
    Fs.readdirSync(folder, { recursive: true })
      .map((name) => [name, Path.join(folder, name)])
      .map(([name, path]) => [name, Fs.statSync(path).isFile() ? Fs.readFileSync(path, "utf8") : null]),
  )
