/** Whether a tool writes a file, in which case it is to be regenerated and not edited. */
import * as Pattern from "../rules/Pattern.ts"
import { placeOf } from "./Role.ts"

const [HEADER_LINES, HEADER_LENGTH] = [12, 2_000]
const NOTICE =
  /@generated|do not (edit|modify)\b(?! (this|the) (line|section|block))|\b(file|code|page|document) (is|was|has been) (auto-?|automatically )?generated|^\W*(code |file )?((auto-?|automatically )generated|generated (automatically|by|from|with|file|code))\b/i

/** A notice in a string is the generator's own source. */
const QUOTED = /^[^"'`]*\w[^"'`]*[=(,]\s*\[?["'`]|^\s*["'`](?!""|\/\/"|_?comment)/

export const hasHeader = (text: string): boolean =>
  text
    .slice(0, HEADER_LENGTH)
    .split("\n", HEADER_LINES)
    .some((line) => NOTICE.test(line) && !QUOTED.test(line.slice(0, line.search(/generated|do not/i))))

/** What one .gitattributes says of a path below its folder, if anything. The last matching line decides. */
export const byAttributes = (attributes: string, path: string): boolean | undefined => {
  for (const line of attributes.split("\n").reverse()) {
    const [, quoted, bare = "", off, value] =
      /^\s*(?:"([^"]*)"|([^\s#]\S*))(?:\s.*)?\s([-!])?linguist-generated(?:=(\S+))?(?!\S)/.exec(line) ?? []
    const pattern = quoted ?? bare
    // With no slash a pattern matches a name at any depth. Unlike in .gitignore, a folder does not take its contents.
    const anchored = pattern.includes("/") ? pattern.replace(/^\//, "") : `**/${pattern}`
    if (pattern !== "" && !pattern.endsWith("/") && Pattern.matcher(anchored)(path))
      return off === undefined && value !== "false"
  }
  return undefined
}

export const isLockfile = (path: string): boolean => placeOf(path).role === "lock"
