/**
 * Decides which recorded commands may run. The artifact is untrusted, so an option
 * passes only in a spelling listed here: git also accepts abbreviations and bundles, and some of those write files.
 */
import * as Result from "effect/Result"
import { split } from "shlex"
import * as Text from "../Text.ts"

export interface EvidenceCommand {
  readonly subcommand: string
  readonly options: ReadonlyArray<string>
  readonly operands: ReadonlyArray<string>
  readonly paths: ReadonlyArray<string>
}

interface Grammar {
  readonly flags: ReadonlyArray<string>
  /** Written `--name=value`, or followed by the value. */
  readonly valued: ReadonlyArray<string>
  /** Matches the options whose value is part of the same word, such as `-U3`. */
  readonly attached?: RegExp
  /** Options that are always added, to switch off any program that the repository's configuration could start. */
  readonly forced: ReadonlyArray<string>
}

const words = (list: string): ReadonlyArray<string> => list.split(" ")

const DIFF_FLAGS = words(
  "-p --patch -s --no-patch --stat --shortstat --numstat --name-only --name-status --summary --raw -w -M --no-renames --no-color",
)
const DIFF_FORCED = words("--no-ext-diff --no-textconv --ignore-submodules=all --no-color")
const HISTORY: Grammar = {
  flags: [
    ...DIFF_FLAGS,
    ...words("--oneline --follow --all --no-merges --merges --first-parent --full-history --reverse --abbrev-commit"),
    ...words("-i --regexp-ignore-case -E --extended-regexp -F --fixed-strings --all-match --invert-grep --no-decorate"),
  ],
  valued: words("-n --max-count --skip --grep --author --since --until --after --before -S -G --diff-filter"),
  attached: /^(-n?\d+|-U\d+|-[SG].+|--abbrev=\d+|--(format|pretty)=.*|--date=(short|iso|iso-strict|unix|raw))$/s,
  forced: [...DIFF_FORCED, "--no-show-signature"],
}
const GRAMMARS: ReadonlyMap<string, Grammar> = new Map([
  ["log", HISTORY],
  ["show", HISTORY],
  ["diff", { flags: [...DIFF_FLAGS, "--cached", "--staged"], valued: [], attached: /^-U\d+$/, forced: DIFF_FORCED }],
  [
    "grep",
    {
      flags: words(
        "-n --line-number -i --ignore-case -w -F --fixed-strings -E --extended-regexp -l -c -h -H -I --cached",
      ),
      valued: ["-e"],
      forced: words("--no-textconv --no-recurse-submodules --no-color"),
    },
  ],
  ["rev-parse", { flags: words("--verify --short"), valued: [], attached: /^--short=\d+$/, forced: [] }],
  [
    "status",
    {
      flags: words("-s --short --porcelain"),
      valued: [],
      forced: words("--untracked-files=no --ignore-submodules=all"),
    },
  ],
])

const NAMED_FORMAT = /^(oneline|short|medium|full|fuller|reference|raw)$/
/**
 * Allows only placeholders and punctuation. With letters or digits of its own, a format could print any recorded
 * output.
 */
const PLACEHOLDER_FORMAT = /^(t?format:)?(%([HhTtPpsbBn]|[ac][neadtiIs])|[ :|,;()[\]<>-])*$/
const SHELL_SYNTAX = /^([|;&]|\d?[<>])|;$/
const LEAVES_THE_CHECKOUT = /^([\\/]|[A-Za-z]:[\\/])|(^|[\\/:])\.\.([\\/]|$)/
const SHORTEST_OUTPUT = 4

const formatFlaw = (option: string): string | undefined => {
  const format = /^--(?:format|pretty)=(.*)$/s.exec(option)?.[1]
  return format === undefined || NAMED_FORMAT.test(format) || PLACEHOLDER_FORMAT.test(format)
    ? undefined
    : "its format holds more than plain placeholders and punctuation"
}

const parseArguments = (
  subcommand: string,
  grammar: Grammar,
  rest: Array<string>,
): Result.Result<EvidenceCommand, string> => {
  const options: Array<string> = []
  const operands: Array<string> = []
  for (let word = rest.shift(); word !== undefined && word !== "--"; word = rest.shift()) {
    if (!word.startsWith("-")) operands.push(word)
    else if (grammar.valued.includes(word)) {
      const value = rest.shift()
      if (!value) return Result.fail(`option ${word} has no value`)
      // Joined, so that git cannot read the value as an option of its own.
      options.push(word.startsWith("--") ? `${word}=${value}` : word + value)
    } else {
      const isValued = word.startsWith("--") && grammar.valued.includes(word.split("=")[0] ?? "")
      if (!isValued && !grammar.flags.includes(word) && !grammar.attached?.test(word)) {
        return Result.fail(`option ${Text.quote(word, 40)} is not on the allow-list`)
      }
      const flaw = formatFlaw(word)
      if (flaw !== undefined) return Result.fail(flaw)
      options.push(word)
    }
  }
  // grep's pattern may look like a path or like shell syntax, so it is moved to `-e` before the operands are checked.
  const lacksPattern = subcommand === "grep" && !options.some((option) => option.startsWith("-e"))
  if (lacksPattern) {
    const pattern = operands.shift()
    if (!pattern) return Result.fail("it has no pattern")
    options.push(`-e${pattern}`)
  }
  const positional = [...operands, ...rest]
  if (positional.some((word) => SHELL_SYNTAX.test(word))) return Result.fail("it needs a shell")
  if (positional.some((word) => LEAVES_THE_CHECKOUT.test(word))) return Result.fail("it names a path outside the root")
  return Result.succeed({ subcommand, options, operands, paths: rest })
}

/** Parses a recorded command. Fails with the reason if it may not run, or if `output` could prove nothing. */
export const parse = (text: string, output: string): Result.Result<EvidenceCommand, string> => {
  if (text.length > 4_000 || text.includes("\0")) return Result.fail("it is too long, or holds a NUL character")
  const argv = Result.try({ try: () => split(text), catch: () => "it has an unclosed quote" })
  return Result.flatMap(argv, ([program, ...all]) => {
    const [subcommand = "", ...rest] = all[0] === "--no-pager" ? all.slice(1) : all
    const grammar = GRAMMARS.get(subcommand)
    if (program !== "git" || grammar === undefined)
      return Result.fail(`only git ${[...GRAMMARS.keys()].join("|")} may run`)
    if (rest.some((word) => word.includes("\0"))) return Result.fail("it holds a NUL character")
    return Result.flatMap(parseArguments(subcommand, grammar, [...rest]), (command) => {
      const expected = Text.squeeze(output)
      if (expected.replace(/[\s\p{P}\p{S}]/gu, "").length < SHORTEST_OUTPUT) {
        return Result.fail("the recorded output is blank, or too short to prove anything")
      }
      return Text.squeeze(rest.join(" ")).includes(expected)
        ? Result.fail("the recorded output only repeats the command's own arguments")
        : Result.succeed(command)
    })
  })
}

export const toArguments = ({ subcommand, options, operands, paths }: EvidenceCommand): ReadonlyArray<string> => [
  subcommand,
  ...(GRAMMARS.get(subcommand)?.forced ?? []),
  ...options,
  ...operands,
  ...(paths.length > 0 ? ["--", ...paths] : []),
]

export const isSame = (one: EvidenceCommand, other: EvidenceCommand): boolean =>
  toArguments(one).join("\0") === toArguments(other).join("\0")
