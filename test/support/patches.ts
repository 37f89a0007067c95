import { mayChangeAnything } from "../../src/domain/change/ProposedEdit.ts"
import * as ApplyPatch from "../../src/hosts/ApplyPatch.ts"

/** The paths whose content a patch in Codex's format changes, as the hook reads it. */
export const changedBy = (patch) =>
  ApplyPatch.parse(patch)
    ?.filter(mayChangeAnything)
    .flatMap(({ path, movesTo }) => (movesTo === undefined ? [path] : [movesTo, path]))
