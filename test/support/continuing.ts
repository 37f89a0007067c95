/** A hook command that continues the first turn with a reply of ours, so that a real host can be asked to read it. */
import { quote } from "shlex"

export const REASON = "look-again"
export const NOTICE = "for-the-person"

export const continuingOnce = (protocol) => {
  const reply = protocol.encode({ _tag: "TurnEnding" }, { _tag: "Continue", text: REASON, notice: NOTICE })
  return `cat >/dev/null; mkdir "$HOME/continued" 2>/dev/null && printf '%s\\n' ${quote(reply)}; exit 0`
}
