/** Takes apart a path that is written as git writes it: relative, and with forward slashes. */

export const basename = (path: string): string => path.slice(path.lastIndexOf("/") + 1)

/** Returns the folder with no closing slash, or "" for a file at the top. */
export const folderOf = (path: string): string => path.slice(0, Math.max(0, path.lastIndexOf("/")))

/** Returns all that comes before the base name: the folder with its closing slash, or "" for a file at the top. */
export const prefixOf = (path: string): string => path.slice(0, path.lastIndexOf("/") + 1)

/** Returns the base name up to its first dot: `a` for `src/a.test.ts`, and `.env` for `.env.local`. */
export const stemOf = (path: string): string => {
  const start = path.lastIndexOf("/") + 1
  const dot = path.indexOf(".", start + 1)
  return dot < 0 ? path.slice(start) : path.slice(start, dot)
}

export const inFolder = (folder: string, name: string): string => (folder === "" ? name : `${folder}/${name}`)

/** Every folder above a path, nearest first. The top is not among them. */
export const foldersAbove = (path: string): ReadonlyArray<string> => {
  const folder = folderOf(path)
  return folder === "" ? [] : [folder, ...foldersAbove(folder)]
}

/** Every folder above a path, outermost first and each with its closing slash. The top is not among them. */
export const prefixesOf = (path: string): ReadonlyArray<string> =>
  Array.from(path.matchAll(/\//g), ({ index }) => path.slice(0, index + 1))
