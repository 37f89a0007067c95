/** The one place that starts git: no shell, a deadline, an output cap, no index write and no network. */
import * as Context from "effect/Context"
import * as Data from "effect/Data"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Porcelain from "../../domain/git/Porcelain.ts"
import * as Key from "../../domain/Key.ts"
import * as Limits from "../../domain/Limits.ts"
import * as Text from "../../domain/Text.ts"
import { Settings } from "../system/Settings.ts"
import * as Subprocess from "../system/Subprocess.ts"

export type GitFailure =
  | { readonly _tag: "NotStarted"; readonly detail: string }
  | { readonly _tag: "NotARepository" }
  | { readonly _tag: "TimedOut"; readonly millis: number }
  | { readonly _tag: "Flooded"; readonly bytes: number }
  | { readonly _tag: "Exited"; readonly code: number | null; readonly stderr: string }

export class GitError extends Data.TaggedError("GitError")<{
  readonly subcommand: string
  readonly cwd: string
  readonly reason: GitFailure
}> {
  override get message(): string {
    return explain(this)
  }
}

const explain = ({ reason, subcommand, cwd }: GitError): string => {
  switch (reason._tag) {
    case "NotStarted":
      return `git could not be started (${reason.detail}). Check that it is installed and on PATH.`
    case "NotARepository":
      return `${Text.fileName(cwd)} is not in a git repository. Run this inside one, or run git init.`
    case "TimedOut":
      return `git ${subcommand} gave no answer within ${reason.millis / 1000} s.`
    case "Flooded":
      return `git ${subcommand} printed more than the limit of ${Limits.inMebibytes(reason.bytes)}.`
    case "Exited":
      return `git ${subcommand} exited with ${reason.code}${reason.stderr ? `: ${Text.quote(reason.stderr.trim())}` : ""}.`
  }
}

export interface GitOptions {
  readonly millis?: number
  readonly bytes?: number
  readonly input?: string
  /** The command reads working files, which makes git run the repository's filters. */
  readonly readsFiles?: boolean
  /** The arguments come from the artifact. */
  readonly untrusted?: boolean
}

type Config = ReadonlyArray<readonly [string, string]>

const ALWAYS: Config = [
  ["core.fsmonitor", "false"],
  ["core.hooksPath", "/dev/null"],
  ["diff.autoRefreshIndex", "false"],
  ["log.showSignature", "false"],
]
const FOR_UNTRUSTED: Config = [
  ["format.pretty", "medium"],
  ["grep.fallbackToNoIndex", "false"],
  ["core.quotePath", "false"],
  ["diff.submodule", "short"],
  ["log.diffMerges", "separate"],
]
const ENVIRONMENT = {
  LC_ALL: "C",
  GIT_OPTIONAL_LOCKS: "0",
  GIT_TERMINAL_PROMPT: "0",
  GIT_NO_LAZY_FETCH: "1",
  GIT_ALLOW_PROTOCOL: "",
  GIT_FLUSH: "0",
}

/** Unlike `-c`, these variables can carry a key with `=` in it. The caller's own entries stay in front. */
const asVariables = (config: Config, first: number): Record<string, string> =>
  Object.fromEntries([
    ["GIT_CONFIG_COUNT", String(first + config.length)],
    ...config.flatMap(([key, value], index) => [
      [`GIT_CONFIG_KEY_${first + index}`, key],
      [`GIT_CONFIG_VALUE_${first + index}`, value],
    ]),
  ])

const make = Effect.gen(function* () {
  const settings = yield* Settings

  const launch = (
    cwd: string,
    args: ReadonlyArray<string>,
    onChunk: (chunk: Buffer) => void,
    { millis = settings.gitMillis, bytes = Limits.gitOutputBytes, input = "" }: GitOptions,
    config: Config,
  ): Effect.Effect<void, GitError> => {
    const failure = (reason: GitFailure): GitError => new GitError({ subcommand: args[0] ?? "", cwd, reason })
    const notStarted = (cause: unknown): GitError =>
      failure({ _tag: "NotStarted", detail: Text.excerpt(String(cause)) })
    const env = { ...settings.env, ...ENVIRONMENT, ...asVariables(config, Number(settings.env.GIT_CONFIG_COUNT) || 0) }
    return Subprocess.start({ program: "git", args: ["--no-pager", ...args], cwd, env }, notStarted).pipe(
      Effect.flatMap((child) =>
        Effect.callback<void, GitError>((resume) => {
          let [received, stderr] = [0, ""]
          const deadline = setTimeout(() => resume(Effect.fail(failure({ _tag: "TimedOut", millis }))), millis).unref()
          child.on("error", (cause) => resume(Effect.fail(notStarted(cause))))
          child.stdout.on("data", (chunk: Buffer) => {
            received += chunk.length
            if (received > bytes) resume(Effect.fail(failure({ _tag: "Flooded", bytes })))
            else onChunk(chunk)
          })
          child.stderr.on("data", (chunk: Buffer) => {
            if (stderr.length < 2_000) stderr += chunk.toString()
          })
          child.on("close", (code) => {
            clearTimeout(deadline)
            if (code === 0) return resume(Effect.void)
            const isOutside = /not a git repository|invalid gitfile/i.test(stderr)
            resume(Effect.fail(failure(isOutside ? { _tag: "NotARepository" } : { _tag: "Exited", code, stderr })))
          })
          // Closing is cheaper than ending, and most commands take no input.
          if (input === "") child.stdin.destroy()
          else child.stdin.end(input)
        }),
      ),
      Effect.scoped,
    )
  }

  const collect = (
    cwd: string,
    args: ReadonlyArray<string>,
    options: GitOptions,
    config: Config,
  ): Effect.Effect<string, GitError> =>
    Effect.suspend(() => {
      const chunks: Array<Buffer> = []
      return launch(cwd, args, (chunk) => chunks.push(chunk), options, config).pipe(
        Effect.map(() => Buffer.concat(chunks).toString()),
      )
    })

  /**
   * We run outside Codex's sandbox, and an agent can write the configuration of any repository but the one that the
   * session started in. So only that one's filters, such as Git LFS, are left on.
   */
  const configFor = Effect.fnUntraced(function* (cwd: string, options: GitOptions): Effect.fn.Return<Config, GitError> {
    if (!options.untrusted && (!options.readsFiles || Key.isWithin(cwd, settings.cwd))) return ALWAYS
    const names = Porcelain.fields(yield* collect(cwd, ["config", "--list", "--name-only", "-z"], options, ALWAYS))
    const filters = names.filter((name) => /^filter\..*\.(clean|smudge|process|required)$/s.test(name))
    return [...ALWAYS, ...(options.untrusted ? FOR_UNTRUSTED : []), ...filters.map((name) => [name, ""] as const)]
  })

  return Git.of({
    run: (cwd, args, options = {}) =>
      Effect.flatMap(configFor(cwd, options), (config) => collect(cwd, args, options, config)),
    stream: (cwd, args, onChunk, options = {}) => launch(cwd, args, onChunk, options, ALWAYS),
  })
})

export class Git extends Context.Service<
  Git,
  {
    /** Standard output, if git exits 0. */
    readonly run: (cwd: string, args: ReadonlyArray<string>, options?: GitOptions) => Effect.Effect<string, GitError>
    readonly stream: (
      cwd: string,
      args: ReadonlyArray<string>,
      onChunk: (chunk: Buffer) => void,
      options?: Pick<GitOptions, "millis" | "bytes">,
    ) => Effect.Effect<void, GitError>
  }
>()("workspacejson-codex/services/Git") {
  static readonly layerNoDeps: Layer.Layer<Git, never, Settings> = Layer.effect(Git, make)
}

/** For questions that git answers "no" to by exiting non-zero. A git that is missing or stuck still fails. */
export const orNo = <A>(asked: Effect.Effect<A, GitError>): Effect.Effect<A | undefined, GitError> =>
  Effect.catch(asked, (error) => (error.reason._tag === "Exited" ? Effect.succeed(undefined) : Effect.fail(error)))
