/** The one place that starts git: no shell, a deadline, an output cap, no index write and no network. */

import * as Clock from "effect/Clock"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Porcelain from "../../domain/git/Porcelain.ts"
import * as Key from "../../domain/Key.ts"
import * as Limits from "../../domain/Limits.ts"
import * as Log from "../system/Log.ts"
import { Settings } from "../system/Settings.ts"
import type * as Subprocess from "../system/Subprocess.ts"
import * as Answers from "./Answers.ts"
import { GitError, reasonFor } from "./GitError.ts"
import * as Hardening from "./Hardening.ts"

export interface GitOptions {
  readonly millis?: number | undefined
  readonly bytes?: number
  readonly input?: string
  /** The command reads working files, which makes git run the repository's filters. */
  readonly readsFiles?: boolean
  /** The arguments come from the artifact. */
  readonly untrusted?: boolean
}

/** The time, in milliseconds, by which any git that starts must have ended. It keeps optional work from using a hook's time. */
export const Deadline: Context.Reference<number> = Context.Reference("workspacejson-codex/services/Git/Deadline", {
  defaultValue: () => Number.POSITIVE_INFINITY,
})

const make = Effect.fnUntraced(function* (runner: Subprocess.Runner) {
  const settings = yield* Settings

  /** Whether a person typed the command that is running, and `cwd` is the checkout where they typed it. */
  const isTypedIn = (cwd: string): boolean => settings.runsFilters && Key.isWithin(cwd, settings.cwd)

  /** Starts git, and fails unless it exits 0. */
  const start = Effect.fnUntraced(function* (
    cwd: string,
    args: ReadonlyArray<string>,
    onOutput: (chunk: Buffer) => void,
    { millis: allowed = settings.gitMillis, bytes = Limits.gitOutputBytes, input = "" }: GitOptions,
    config: Hardening.Config,
  ): Effect.fn.Return<void, GitError> {
    const millis = Math.max(1, Math.min(allowed, (yield* Deadline) - (yield* Clock.currentTimeMillis)))
    // `git commit -a` stages into a temporary index, which it names to its hooks. That holds for this checkout alone.
    const env = Hardening.environmentFor(settings.env, config, isTypedIn(cwd))
    const job = { program: "git", args: ["--no-pager", ...args], cwd, env, input, onOutput, millis, bytes }
    const ending = yield* Log.timed(`git ${args[0]}`)(runner(job))
    if (ending._tag !== "Exited" || ending.code !== 0)
      return yield* new GitError({ subcommand: args[0] ?? "", cwd, reason: reasonFor(ending) })
  })

  /** The same, unless this event has had the answer already. */
  const launch: typeof start = (cwd, args, onOutput, options, config) =>
    Answers.recallOrAsk([cwd, args, options.input, config], onOutput, (feed) => start(cwd, args, feed, options, config))

  const collect = (
    cwd: string,
    args: ReadonlyArray<string>,
    options: GitOptions,
    config: Hardening.Config,
  ): Effect.Effect<string, GitError> =>
    Effect.suspend(() => {
      const chunks: Array<Buffer> = []
      return launch(cwd, args, (chunk) => chunks.push(chunk), options, config).pipe(
        Effect.map(() => Buffer.concat(chunks).toString()),
      )
    })

  /**
   * Switches off the filters, such as Git LFS, that git would run on working files. A hook runs outside the agent's
   * sandbox, in repositories that the user has merely cloned, and an agent can write a repository's configuration.
   * So filters stay on only for a command that a person typed, in the checkout where they typed it.
   */
  const configFor = Effect.fnUntraced(function* (
    cwd: string,
    options: GitOptions,
  ): Effect.fn.Return<Hardening.Config, GitError> {
    if (!options.untrusted && (!options.readsFiles || isTypedIn(cwd))) return Hardening.ALWAYS
    const names = Porcelain.fields(
      yield* collect(cwd, ["config", "--list", "--name-only", "-z"], options, Hardening.ALWAYS),
    )
    return Hardening.withoutFilters(names, options.untrusted ?? false)
  })

  return Git.of({
    run: (cwd, args, options = {}) =>
      Effect.flatMap(configFor(cwd, options), (config) => collect(cwd, args, options, config)),
    stream: (cwd, args, onChunk, options = {}) => launch(cwd, args, onChunk, options, Hardening.ALWAYS),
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
      options?: Pick<GitOptions, "millis" | "bytes" | "input">,
    ) => Effect.Effect<void, GitError>
  }
>()("workspacejson-codex/services/Git") {
  static readonly layerNoDeps = (runner: Subprocess.Runner): Layer.Layer<Git, never, Settings> =>
    Layer.effect(Git, make(runner))
}
