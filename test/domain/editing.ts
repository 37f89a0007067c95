/** The installer's pure core, applied to one config's text. */
import * as Result from "effect/Result"
import * as Editor from "../../src/domain/config/Editor.ts"
import * as Receipt from "../../src/domain/install/Receipt.ts"
import * as Unwiring from "../../src/domain/install/Unwiring.ts"
import * as Wiring from "../../src/domain/install/Wiring.ts"
import { digest } from "../../src/services/install/Receipts.ts"

export const SITE = { scope: "project", root: "/repo", runtime: { _tag: "Copied" }, home: "/home", env: {} }

export const editing = (config) => {
  const found = ({ text, receipt = Receipt.UNTOUCHED }) => {
    const data = Result.getOrElse(Editor.parse(config.file, text ?? ""), () => ({}))
    return { config, text, data, receipt, hasPredecessorRuntime: false, digest }
  }
  const attempt = (state, wish = { hook: "process" }, usual = undefined) => {
    const read = found(state)
    const entries = config.entries(wish, (file) => (file === config.file ? read.data : {}))
    return Wiring.install(read, entries, usual)
  }
  return {
    attempt,
    install: (...args) => Result.getOrThrow(attempt(...args)),
    uninstall: (state) => Result.getOrThrow(Unwiring.uninstall(found(state))).text,
  }
}
