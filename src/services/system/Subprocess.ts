/** Starts a program with no shell, and leaves nothing of it running once the scope closes. */
import type { ChildProcessWithoutNullStreams } from "node:child_process"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"

export interface Launch {
  readonly program: string
  readonly args: ReadonlyArray<string>
  readonly cwd: string
  readonly env: Readonly<Record<string, string | undefined>>
}

const hasGroups = process.platform !== "win32"

const kill = (child: ChildProcessWithoutNullStreams): Effect.Effect<void> =>
  Effect.ignore(
    Effect.try(() => {
      const isDone = child.exitCode !== null && child.stdout.closed && child.stderr.closed
      if (isDone || child.pid === undefined) return
      for (const stream of [child.stdin, child.stdout, child.stderr]) stream.destroy()
      // The whole group, since a wrapper script would otherwise leave its own children behind.
      process.kill(hasGroups ? -child.pid : child.pid, "SIGKILL")
    }),
  )

/** A program that cannot be found shows as an `error` event on the child. */
export const start = <E>(
  { program, args, cwd, env }: Launch,
  onRefused: (cause: unknown) => E,
): Effect.Effect<ChildProcessWithoutNullStreams, E, Scope.Scope> =>
  Effect.acquireRelease(
    Effect.try({
      try: () => {
        // Loaded on first use: most hook runs start no process.
        const { spawn } = process.getBuiltinModule("node:child_process")
        const child = spawn(program, args, { cwd, env, detached: hasGroups, windowsHide: true })
        // A child may exit without reading its input; its exit code tells the rest.
        child.stdin.on("error", () => {})
        return child
      },
      catch: onRefused,
    }),
    kill,
  )
