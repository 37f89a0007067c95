/** The commands bundle: wires the layers, runs one command, and turns its outcome into an exit code. */
import * as NodeRuntime from "@effect/platform-node/NodeRuntime"
import * as NodeServices from "@effect/platform-node/NodeServices"
import * as CliConfig from "effect/cli/CliConfig"
import * as CliError from "effect/cli/CliError"
import * as Command from "effect/cli/Command"
import * as GlobalFlag from "effect/cli/GlobalFlag"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Product from "../../domain/Product.ts"
import * as Text from "../../domain/Text.ts"
import * as Hosts from "../../hosts/Hosts.ts"
import { Doctor } from "../../services/doctor/Doctor.ts"
import * as GitVerifier from "../../services/evidence/GitVerifier.ts"
import { Installer } from "../../services/install/Installer.ts"
import { Prober } from "../../services/install/Prober.ts"
import { Setup } from "../../services/install/Setup.ts"
import * as Judging from "../../services/Judging.ts"
import { Journal } from "../../services/journal/Journal.ts"
import { FileLock } from "../../services/system/FileLock.ts"
import * as Subprocess from "../../services/system/Subprocess.ts"
import { ArtifactWriter } from "../../services/workspace/ArtifactWriter.ts"
import { Refusal } from "./Failure.ts"
import * as Help from "./Help.ts"
import { Output, printAside } from "./Output.ts"
import { wjson } from "./Wjson.ts"

const wiring = Layer.mergeAll(Installer.layerNoDeps, Setup.layerNoDeps, Doctor.layerNoDeps).pipe(
  Layer.provide([ArtifactWriter.layerNoDeps, Hosts.layer, Journal.layerNoDeps, Prober.layerNoDeps]),
)

const services = (isTyped: boolean) =>
  Layer.mergeAll(ArtifactWriter.layerNoDeps, wiring).pipe(
    Layer.provideMerge(Judging.layerNoDeps),
    Layer.provideMerge(Layer.mergeAll(GitVerifier.layerNoDeps, FileLock.layerNoDeps)),
    Layer.provideMerge(Judging.system(Subprocess.run, { runsFilters: isTyped })),
  )

const terminal = Layer.mergeAll(
  Help.layer,
  NodeServices.layer,
  CliConfig.layer({ builtIns: [GlobalFlag.Help, GlobalFlag.Version] }),
).pipe(Layer.provideMerge(Output.layer))

/** A shell can still stand in a folder that is gone, such as a removed worktree. */
const requireFolder = Effect.try({
  try: () => process.cwd(),
  catch: () => new Refusal({ problem: "The current folder no longer exists.", remedy: "Change to one that does." }),
})

const exitWith = (code: number): Effect.Effect<void> =>
  Effect.sync(() => {
    // Set, not exited with, so that a slow pipe still gets all the output.
    process.exitCode = code
  })

const failWith = (text: string): Effect.Effect<void, never, Output> =>
  Effect.andThen(printAside([{ label: "wjson:", tone: "bad", text }]), exitWith(1))

export const main = (args: ReadonlyArray<string>): void =>
  Command.runWith(wjson, { version: Product.version })(
    args[0] === "help" ? [...args.slice(1), "--help"] : Help.withDashedValuesJoined(args),
  ).pipe(
    Effect.provide(services(!args.includes("--background"))),
    (command) => Effect.andThen(requireFolder, command),
    Effect.catch((error) => {
      if (error._tag === "Unsuccessful") return exitWith(error.exitCode)
      if (CliError.isCliError(error) && error._tag === "ShowHelp") return exitWith(error.errors.length > 0 ? 1 : 0)
      return failWith(error.message)
    }),
    Effect.catchDefect((defect) =>
      failWith(`internal error: ${Text.quote(String(defect))}. Please report it, with the command that you ran.`),
    ),
    Effect.provide(terminal),
    NodeRuntime.runMain,
  )
