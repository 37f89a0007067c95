/** Quotes the words of a command that is shown to a reader, so that it runs as it is pasted into their shell. */
import * as Path from "node:path"
import * as Text from "./Text.ts"

/**
 * Matches what a shell would change inside double quotes. PowerShell reads curly quotes as straight ones, and Bash
 * treats a backslash as an escape before another backslash or the closing quote.
 */
const SPECIAL_IN_DOUBLE_QUOTES = /[$`"\u201c-\u201e]|\\(\\|$)/

const powerShellEscape = (unit: string): string => `$([char]0x${unit.charCodeAt(0).toString(16)})`

/**
 * Quotes a word for Windows, where the reader may have PowerShell, cmd or Git Bash. All three read double quotes alike.
 * A word that double quotes would not protect is quoted for PowerShell, the default of Windows Terminal and most
 * agents.
 */
export const windowsWord = (text: string): string => {
  if (/^[\w+=:./-]+$/.test(text)) return text
  if (Text.visible(text) !== text) return `"${text.replace(/[^\w ./-]/g, powerShellEscape)}"`
  return SPECIAL_IN_DOUBLE_QUOTES.test(text) ? `'${text.replace(/['\u2018-\u201b]/g, "$&$&")}'` : `"${text}"`
}

export const word: (text: string) => string = Path.sep === "\\" ? windowsWord : Text.shellWord
