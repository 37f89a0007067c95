/** Starts a program with no shell, and leaves nothing of it running afterwards. */
import type * as ChildProcess from "node:child_process"
import * as Fs from "node:fs"
import * as Effect from "effect/Effect"
import * as Predicate from "effect/Predicate"
import * as Result from "effect/Result"
import type * as Scope from "effect/Scope"
import * as Executable from "./Executable.ts"

export interface Launch {
  readonly program: string
  readonly args: ReadonlyArray<string>
  readonly cwd: string
  readonly env: Readonly<Record<string, string | undefined>>
}

export interface Job extends Launch {
  readonly input: string
  readonly onOutput: (chunk: Buffer) => void
  readonly millis: number
  readonly bytes: number
}

export type Ending =
  | { readonly _tag: "NotStarted"; readonly cause: unknown }
  | { readonly _tag: "TimedOut"; readonly millis: number }
  | { readonly _tag: "Flooded"; readonly bytes: number }
  | { readonly _tag: "Exited"; readonly code: number | null; readonly stderr: string }

/** Runs a program to its end, or to one of its limits. */
export type Runner = (job: Job) => Effect.Effect<Ending>

const MOST_STDERR = 2_000

const isWindows = process.platform === "win32"

/** Loaded on first use: most hook runs start no process. */
const childProcess = (): typeof ChildProcess => process.getBuiltinModule("node:child_process")

const canRun = (file: string): boolean =>
  Fs.existsSync(file) &&
  Result.try(() => {
    Fs.accessSync(file, Fs.constants.X_OK)
    return Fs.statSync(file).isFile()
  }).pipe(Result.getOrElse(() => false))

export const isOnPath = (program: string, env: Launch["env"]): boolean =>
  Result.isSuccess(Result.try(() => Executable.invocation(program, [], { isWindows, env, canRun })))

/** What `spawn` takes. Throws if there is no such program. */
const spawning = ({
  program,
  args,
  cwd,
  env,
}: Launch): [string, ReadonlyArray<string>, ChildProcess.SpawnOptionsWithoutStdio] => {
  const invocation = Executable.invocation(program, args, { isWindows, env, canRun })
  const options = isWindows
    ? // The variable keeps the program's own children, such as the `node` of a batch file, off the current folder too.
      { env: { ...env, NoDefaultCurrentDirectoryInExePath: "1" }, windowsVerbatimArguments: invocation.isVerbatim }
    : { env, detached: true }
  return [invocation.file, invocation.args, { cwd, windowsHide: true, ...options }]
}

const notStarted = (cause: unknown): Ending => ({ _tag: "NotStarted", cause })

/** Ends a process and its children, which a wrapper script would otherwise leave behind. */
const kill = (pid: number): void => {
  const taskkill = (): unknown =>
    childProcess().spawnSync(Executable.windowsProgram(process.env, "taskkill.exe"), ["/t", "/f", "/pid", `${pid}`])
  Result.try(isWindows ? taskkill : () => process.kill(-pid, "SIGKILL"))
}

const stop = (child: ChildProcess.ChildProcessWithoutNullStreams): Effect.Effect<void> =>
  Effect.sync(() => {
    const isDone = child.exitCode !== null && child.stdout.closed && child.stderr.closed
    if (isDone || child.pid === undefined) return
    for (const stream of [child.stdin, child.stdout, child.stderr]) stream.destroy()
    kill(child.pid)
  })

/**
 * Starts a program, and ends it when the scope closes. One that is not on PATH fails with `onRefused`. Any other
 * failure to start shows as an `error` event on the child.
 */
export const start = <E>(
  launch: Launch,
  onRefused: (cause: unknown) => E,
): Effect.Effect<ChildProcess.ChildProcessWithoutNullStreams, E, Scope.Scope> =>
  Effect.acquireRelease(
    Effect.try({
      try: () => {
        const child = childProcess().spawn(...spawning(launch))
        // A child may exit without reading its input; its exit code tells the rest.
        child.stdin.on("error", () => {})
        return child
      },
      catch: onRefused,
    }),
    stop,
  )

const LOWEST_PRIORITY = 19

/** Starts a program at low priority, and lets it outlive this process. */
export const detach = (launch: Launch): Effect.Effect<void> =>
  Effect.try(() => {
    const [file, args, options] = spawning(launch)
    const child = childProcess().spawn(file, args, { ...options, detached: true, stdio: "ignore" })
    // A failure to start shows as a missing id, below.
    child.on("error", () => {}).unref()
    if (child.pid === undefined) throw new Error("it could not be started")
    process.getBuiltinModule("node:os").setPriority(child.pid, LOWEST_PRIORITY)
  }).pipe(Effect.catch(({ cause }) => Effect.logDebug(`ignored: ${launch.program} in the background: ${cause}`)))

export const run: Runner = ({ input, onOutput, millis, bytes, ...launch }) =>
  start(launch, notStarted).pipe(
    Effect.flatMap((child) =>
      Effect.callback<Ending>((resume) => {
        let received = 0
        let stderr = ""
        const end = (ending: Ending): void => {
          clearTimeout(deadline)
          resume(Effect.succeed(ending))
        }
        const deadline = setTimeout(() => end({ _tag: "TimedOut", millis }), millis).unref()
        child.on("error", (cause) => end(notStarted(cause)))
        child.stdout.on("data", (chunk: Buffer) => {
          received += chunk.length
          if (received > bytes) end({ _tag: "Flooded", bytes })
          else onOutput(chunk)
        })
        child.stderr.on("data", (chunk: Buffer) => {
          if (stderr.length < MOST_STDERR) stderr += chunk.toString()
        })
        child.on("close", (code) => end({ _tag: "Exited", code, stderr }))
        // Closing is cheaper than ending, and most commands take no input.
        if (input === "") child.stdin.destroy()
        else child.stdin.end(input)
      }),
    ),
    Effect.catch(Effect.succeed),
    Effect.scoped,
  )

/**
 * A runner that blocks the thread, at half the cost, for a process that serves one request. No timer can fire
 * meanwhile, so a job gets at most what is left of the `lifeMillis` that the whole process may take.
 */
export const runBlocking =
  (lifeMillis: number): Runner =>
  ({ input, onOutput, bytes, ...job }) =>
    Effect.try({
      try: (): Ending => {
        const millis = Math.max(1, Math.min(job.millis, Math.round(lifeMillis - process.uptime() * 1000)))
        const limits = { input, timeout: millis, maxBuffer: bytes, killSignal: "SIGKILL" } as const
        const [file, args, options] = spawning(job)
        const ran = childProcess().spawnSync(file, args, { ...options, ...limits })
        const code = Predicate.hasProperty(ran.error, "code") ? ran.error.code : undefined
        if (!ran.pid) return notStarted(ran.error)
        if (code === "ETIMEDOUT" || code === "ENOBUFS") {
          // End its children too. Not on Windows, where the id is free by now and may belong to another process.
          if (!isWindows) kill(ran.pid)
          return code === "ENOBUFS" ? { _tag: "Flooded", bytes } : { _tag: "TimedOut", millis }
        }
        onOutput(ran.stdout)
        return { _tag: "Exited", code: ran.status, stderr: ran.stderr.toString("utf8", 0, MOST_STDERR) }
      },
      catch: notStarted,
    }).pipe(Effect.catch(Effect.succeed))
