/**
 * Finds what a line of code defines for others to use: a name, a key, a flag, an environment variable or a message.
 * Local variables, and a library's names that the line only uses, are left out.
 */
import { forRegExp } from "../../Text.ts"
import * as Syntax from "./Syntax.ts"
import * as Words from "./Words.ts"

export interface Declaration {
  readonly text: string
  readonly form: "name" | "key" | "flag" | "message"
}

const NAME = String.raw`([A-Za-z_]\w*)`
const MODIFIERS = String.raw`(?:(?:export|pub(?:\(\w+\))?|public|private|protected|static|readonly|final|async|override|default|declare|abstract)\s+)`

const NAMED_BY: ReadonlyArray<RegExp> = [
  // A function, a type or a macro, after its keyword and any receiver.
  String.raw`^\s*${MODIFIERS}*(?:function\*?|def|fn|func|fun|sub|class|struct|enum|interface|trait|type|module|macro_rules!|#\s*define)\s+(?:\([^)]*\)\s*|self\.)?${NAME}`,
  // A variable that is exported, or stands outside any function.
  String.raw`^(?:\s*${MODIFIERS}+)?(?:const|let|var|val|static)\s+(?:mut\s+)?${NAME}`,
  String.raw`^${NAME}\s*(?::[^=]+)?=[^=]`,
  // A constant, or a member of an enumeration.
  String.raw`^\s*(?:const\s+)?([A-Z][A-Z\d]*_[A-Z\d_]+)\s*(?:[:=][^=:]|,?$)`,
  // A method or a field with modifiers, a C or shell function, and a method that opens its body.
  String.raw`^\s*${MODIFIERS}+(?:[\w<>[\],.?]+\s+)?${NAME}\s*[(:=;]`,
  String.raw`^(?!await |new |return )\w[\w ]*[ *]+${NAME}\s*\([^;]*\)\s*\{?$`,
  String.raw`^${NAME}\s*\((?:[^;]*\)\s*\{|(?:void|\w+[ *]+\w[\w *,]*)\))$`,
  String.raw`^\s+${NAME}\([^()]*\)(?::\s*[^=]+)?\s*\{$`,
  // A field with its type, as TypeScript, Python and Go write it.
  String.raw`^\s+${NAME}\??:\s*(?:string|number|boolean|str|int|bool|float|z\.|Optional\[)[^,]*$`,
  String.raw`^\t([A-Z]\w*)\s+[\w*.[\]]+\s*(?:""\s*)?$`,
].map((source) => new RegExp(source))

const ENVIRONMENT_VARIABLE = /(?:env\.|ENV\W+)([A-Z][A-Z\d]*_[A-Z\d_]+)/g
const KEY = /^[A-Za-z]\w*(?:[.-][A-Za-z]\w*)*$/
const STRUCT_TAG = /\b(?:json|yaml|toml|env|mapstructure):"([\w-]+)/g
const FLAG = /(?:^|[\s,|])(--[a-z][a-z\d-]+)/g
const DEFINES_A_FLAG = /option|argument|flag|arg\b|case\b|===?|\)\s*$/i
const READS_A_SETTING = /env|config|setting|get|const|case\b|===?/i
const STARTS_A_PROGRAM = /\b(push|append|spawn\w*|exec\w*)\(/
const FILE_NAME = /\.(?:[a-z]{1,2}|json|ya?ml|toml|txt|html|zip|log|pid|lock|com|org|dev)$/
const LEAST_WORDS_OF_A_MESSAGE = 4

/** The stretches of a string, between its placeholders, that read as a sentence. */
const messagesIn = (string: string): ReadonlyArray<string> =>
  Syntax.fixedPartsOf(string)
    .map((part) => part.replace(/^\W+|\W+$/g, ""))
    .filter((part) => (part.match(/(?<!\S)[A-Za-z][a-z]+(?![^\s,.:])/g) ?? []).length >= LEAST_WORDS_OF_A_MESSAGE)

const groupsOf = (text: string, pattern: RegExp): ReadonlyArray<string> =>
  Array.from(text.matchAll(pattern), ([, group = ""]) => group)

/** Returns the functions, types, constants and fields that a line defines. */
export const namesIn = (line: string): ReadonlyArray<string> => {
  const bare = Syntax.withoutStrings(line)
  return NAMED_BY.flatMap((pattern) => pattern.exec(bare)?.[1] ?? [])
}

/** Returns everything that a line defines, in every form. */
export const inLine = (line: string): ReadonlyArray<Declaration> => {
  // What an import names belongs to another file, or to a library.
  if (/^\s*(?:import\b|from\s|use\s|#\s*include)|\bfrom\s+["']|\brequire\b/.test(line)) return []
  const strings = Syntax.stringsIn(line)
  // A name in capitals that the line only passes on, such as another program's variable, is not the product's own.
  const isOwn = (key: string): boolean => /[a-z]/.test(key) || READS_A_SETTING.test(Syntax.withoutStrings(line))
  const keys = [
    ...strings.filter(
      (string) => KEY.test(string) && isOwn(string) && !FILE_NAME.test(string) && !/\d\w*\d\w*\d/.test(string),
    ),
    ...groupsOf(line, STRUCT_TAG),
    ...groupsOf(line, ENVIRONMENT_VARIABLE),
  ]
  const flags =
    DEFINES_A_FLAG.test(line) && !STARTS_A_PROGRAM.test(line)
      ? strings.filter((string) => string.startsWith("-")).flatMap((string) => groupsOf(string, FLAG))
      : []
  return [
    ...namesIn(line).map((text): Declaration => ({ text, form: "name" })),
    ...keys.filter((key) => Words.partsOf(key).length > 1).map((text): Declaration => ({ text, form: "key" })),
    ...flags.map((text): Declaration => ({ text, form: "flag" })),
    ...strings.flatMap(messagesIn).map((text): Declaration => ({ text, form: "message" })),
  ]
}

const declaresVariable = (line: string, name: string): boolean =>
  new RegExp(String.raw`\b(?:const|let|var|val)(?:\s+(?:mut\s+)?|!?\(:)${forRegExp(name)}\b`).test(line)

/** Whether a line reads this variable from the environment. */
export const readsVariable = (line: string, name: string): boolean =>
  new RegExp(String.raw`(?:env\w*\W{1,3}|\$\{?)${forRegExp(name)}\b(?!\W{0,3}=[^=])`, "i").test(line)

/** Whether a line defines a variable or a function with this name, even inside a comment. */
export const definesInAnExample = (line: string, name: string): boolean =>
  declaresVariable(line, name) || new RegExp(String.raw`\b(?:def|fn|func) ${forRegExp(name)}\(`).test(line)

/** Whether a line defines this name in any way, even as a local variable or an alias. */
export const introduces = (line: string, name: string): boolean =>
  namesIn(line).includes(name) ||
  declaresVariable(line, name) ||
  new RegExp(
    String.raw`\b(?:as|for)\s+(?:mut\s+)?${forRegExp(name)}\b|^\s*${forRegExp(name)}\s*(?:,[\w, ]*)?:?=[^=]`,
  ).test(line)
