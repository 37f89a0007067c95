/** The folder of linked worktrees that a host's sandbox is allowed to write. */
import * as Path from "node:path"
import * as Key from "../Key.ts"

export const byDefault = (mainCheckout: string): string => `${mainCheckout}.worktrees`

/** Why a folder may not be the worktree root, as the end of a sentence. Undefined if it may. */
export const flawOf = (root: string, mainCheckout: string, guarded: ReadonlyArray<string>): string | undefined => {
  if (Key.isWithin(root, Path.dirname(mainCheckout)))
    return "is the repository's parent or above, which would open every neighbouring project"
  if (root === mainCheckout) return "is the repository itself"
  const isGuarded = guarded.some((name) => Key.isWithin(Path.join(mainCheckout, name), root))
  return isGuarded ? "is in a folder that the sandbox must keep read-only" : undefined
}
