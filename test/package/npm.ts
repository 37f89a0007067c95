import * as Fs from "node:fs"
import { expect } from "vitest"
import { PROJECT } from "../support/fixtures.ts"

/** Makes `folder` a git repository of the project as it stands now, committed or not. */
export const copyOfProject = (folder) => {
  const names = folder.git("-C", PROJECT, "ls-files", "-z", "--cached", "--others", "--exclude-standard").split("\0")
  for (const name of names.filter((name) => name !== "" && Fs.existsSync(`${PROJECT}/${name}`)))
    Fs.cpSync(`${PROJECT}/${name}`, folder.path(name))
  folder.git("init", "-q")
  folder.commit("source")
  return folder
}

/** npm keeps the user's own registry settings and cache. The product runs in the folder's clean environment. */
export const withNpmSettings = (folder, program, args, env = {}) => {
  const ran = folder.run(program, args, { env: { ...process.env, PATH: folder.env.PATH, ...env }, timeout: 900_000 })
  expect(ran.code, ran.stderr).toBe(0)
  return ran.stdout
}

export const npm = (folder, ...args) => withNpmSettings(folder, "npm", args)
