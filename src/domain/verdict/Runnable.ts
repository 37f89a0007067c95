/** Our sentences write a command as `wjson mine`. This respells it for a reader who has no `wjson` on PATH. */
import * as Wording from "./Wording.ts"

/** The first alternative passes over quoted text, which is the repository's. */
const QUOTED_OR_COMMAND =
  /"(?:[^"\\]|\\.)*"|(?<=^|[ (])wjson (check|dismiss|explain|init|mine|record|validate|waive)\b/g

export const sentence = (view: Wording.Viewpoint, text: string): string =>
  text.replace(QUOTED_OR_COMMAND, (found, name?: string) => (name === undefined ? found : Wording.command(view, name)))
