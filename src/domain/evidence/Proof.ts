/** Checks that a command's output is about a given file, and builds evidence that passes that check. */
import type { Evidence } from "../rules/Evidence.ts"
import * as Text from "../Text.ts"
import type { EvidenceCommand } from "./EvidenceCommand.ts"

/** Escapes a file name that git would otherwise read as a glob or as pathspec magic. */
export const literalPath = (name: string): string => (/[*?[\\]|^:/.test(name) ? `:(literal)${name}` : name)

/** Restricts a command to one file. If it still prints the recorded output, that output is about this file. */
export const narrowTo = (command: EvidenceCommand, name: string): EvidenceCommand => {
  const { subcommand, operands } = command
  const namesItsBlob = (operand: string): boolean => operand.replace(/^[^:]+:(\.\/)?/, "\0") === `\0${name}`
  if (subcommand !== "grep" && operands.length > 0 && operands.every(namesItsBlob)) return command
  const paths = [literalPath(name)]
  const isItsPath = (operand: string): boolean =>
    operand === "." || `${name}/`.startsWith(operand.replace(/^\.\//, "").replace(/\/?$/, "/"))
  // `git show rev:other` prints that file whatever paths follow.
  const revisions = operands.filter((operand) => !isItsPath(operand) && !operand.includes(":"))
  if (subcommand === "status") return { ...command, operands: [], paths }
  if (subcommand === "rev-parse")
    return { subcommand: "show", options: ["-s", "--format=%H %h"], operands: revisions, paths }
  // Unlike show, log prints no blob, tree or tag of its own accord.
  if (subcommand === "show")
    return { subcommand: "log", options: ["--no-walk", "--cc", ...command.options], operands: revisions, paths }
  return { ...command, operands: revisions, paths }
}

/**
 * Whether `stdout` contains `output` as whole words, so that a part of a word proves nothing. An abbreviated commit id
 * also matches the start of a full one.
 */
export const shows = (stdout: string, output: string): boolean => {
  const actual = Text.squeeze(stdout)
  const expected = Text.squeeze(output)
  const isInsideWord = (at: number): boolean => /^\w\w$/.test(actual.slice(Math.max(0, at - 1), at + 1))
  const isCommitId = /^[0-9a-f]{7,}$/.test(expected)
  for (let at = actual.indexOf(expected); at >= 0; at = actual.indexOf(expected, at + 1)) {
    if (!isInsideWord(at) && (isCommitId || !isInsideWord(at + expected.length))) return true
  }
  return false
}

/** Builds evidence that a commit changed the file `name`. Leave the name out if the file has been renamed since. */
export const citeCommit = (claim: string, commit: string, name: string | undefined, isMerge = false): Evidence => ({
  claim,
  command: `git log -1 ${isMerge ? "--first-parent " : ""}--format=%H ${commit.slice(0, 12)}${name === undefined ? "" : ` -- ${Text.shellWord(literalPath(name))}`}`,
  output: commit,
})
