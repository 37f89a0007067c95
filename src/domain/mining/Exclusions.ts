/** Paths that mining neither learns from nor speaks about. */
import * as Glob from "effect/Glob"
import * as Location from "../artifact/Location.ts"

/** Our own files change with whatever commit happens to refresh them. */
const isOwn = (path: string): boolean => path.startsWith(".codex/") || Location.isStandardName(path)

/** As in .gitignore, a pattern with no inner slash matches at any depth, and a folder takes its contents with it. */
export const matcher = (patterns: ReadonlyArray<string>): ((path: string) => boolean) => {
  const globs = patterns.flatMap((pattern) => {
    const bare = pattern.replace(/\/$/, "")
    const anchored = bare.includes("/") ? bare.replace(/^\//, "") : `**/${bare}`
    return [anchored, `${anchored}/**`].map((each) => Glob.make(each, { dot: true }))
  })
  // A name such as app/[id]/page.ts is also a pattern that does not match itself.
  return (path) => isOwn(path) || patterns.includes(path) || globs.some(Glob.match(path))
}
