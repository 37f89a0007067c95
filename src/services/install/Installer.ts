/** Plans an install or an uninstall as a list of file changes, and applies a plan. */
import { createHash } from "node:crypto"
import * as Path from "node:path"
import * as Context from "effect/Context"
import * as Data from "effect/Data"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Result from "effect/Result"
import * as Schema from "effect/Schema"
import * as Entries from "../../domain/install/Entries.ts"
import * as Receipt from "../../domain/install/Receipt.ts"
import * as Runtime from "../../domain/install/Runtime.ts"
import * as Wiring from "../../domain/install/Wiring.ts"
import * as Key from "../../domain/Key.ts"
import * as Text from "../../domain/Text.ts"
import { Disk, type DiskError, orAbsent } from "../system/Disk.ts"
import { FileLock, type LockBusy } from "../system/FileLock.ts"
import { Settings } from "../system/Settings.ts"

export class InstallRefused extends Data.TaggedError("InstallRefused")<{
  readonly file: string
  readonly detail: string
}> {
  override get message(): string {
    return `Nothing was changed. ${Text.fileName(this.file)} needs your attention first: ${Text.visible(this.detail)}.`
  }
}

export interface Step {
  readonly part: "runtime" | "config" | "rules" | "legacy"
  /** From the top of the checkout. */
  readonly name: string
  readonly before: string | undefined
  /** Undefined removes it. */
  readonly after: string | undefined
}

export interface Plan {
  readonly checkout: string
  /** Only what differs, in an order that leaves a working config wherever it is cut short. */
  readonly steps: ReadonlyArray<Step>
}

export interface InstallPlan extends Plan {
  readonly wired: Wiring.Wired
}

export interface UninstallPlan extends Plan {
  /** What the user had set on our server, which cannot stay without it. */
  readonly dropped: ReadonlyArray<string>
}

export type PlanError = InstallRefused | DiskError

export const CONFIG = ".codex/config.toml"
const RECEIPT = `${Runtime.FOLDER}/${Receipt.FILE}`
const FIXTURES: Readonly<Record<string, string>> = {
  // Ends Node's search for a package.json here, whatever state the project's own is in.
  [`${Runtime.FOLDER}/package.json`]: '{ "private": true, "type": "commonjs" }\n',
  // A project that ignores *.txt or *.cjs would otherwise commit half a runtime.
  [`${Runtime.FOLDER}/.gitignore`]: `!*\n${Runtime.CACHE}/\n`,
  // Line-ending conversion would make every clone's copy look outdated.
  [`${Runtime.FOLDER}/.gitattributes`]: "* -text linguist-generated\n",
}
const OWN_FILES = [...Runtime.FILES.map((name) => `${Runtime.FOLDER}/${name}`), ...Object.keys(FIXTURES), RECEIPT]
const MOST_CONFIG_BYTES = 1024 * 1024

const digest = (text: string): string => createHash("sha256").update(text).digest("hex")
const differing = (steps: ReadonlyArray<Step>): ReadonlyArray<Step> =>
  steps.filter(({ before, after }) => before !== after)

const make = Effect.gen(function* () {
  const disk = yield* Disk
  const locks = yield* FileLock
  const settings = yield* Settings

  const read = (checkout: string, name: string, limit?: number): Effect.Effect<string | undefined, DiskError> =>
    orAbsent(disk.readText(Key.toHost(checkout, name), limit))

  /** Our own files are replaced whatever state they are in. */
  const step = (checkout: string, part: Step["part"], name: string, after: string | undefined): Effect.Effect<Step> =>
    read(checkout, name).pipe(
      Effect.orElseSucceed(() => ""),
      Effect.map((before) => ({ part, name, before, after })),
    )

  const refuseUserLevel = Effect.fn("Installer.refuseUserLevel")(function* (file: string) {
    const real = (path: string): Effect.Effect<string> => Effect.orElseSucceed(disk.realPath(path), () => path)
    const userLevel = Path.join(settings.codexHome(), "config.toml")
    const isSameFolder = (yield* real(Path.dirname(file))) === (yield* real(Path.dirname(userLevel)))
    if (isSameFolder || (yield* real(file)) === (yield* real(userLevel))) {
      return yield* new InstallRefused({ file, detail: "it is your user-level Codex config, which wjson never edits" })
    }
  })

  const survey = Effect.fn("Installer.survey")(function* (checkout: string) {
    const file = Key.toHost(checkout, CONFIG)
    yield* refuseUserLevel(file)
    // Writing through a link that came with a clone could overwrite any file of the user's.
    for (const name of [Runtime.FOLDER, Entries.RULES_FILE, ...OWN_FILES]) {
      const path = Key.toHost(checkout, name)
      if ((yield* disk.lstat(path))?.kind === "link")
        return yield* new InstallRefused({ file: path, detail: "it is a link; remove it" })
    }
    const receipt = yield* read(checkout, RECEIPT).pipe(
      Effect.flatMap(Schema.decodeUnknownEffect(Schema.fromJsonString(Receipt.Receipt))),
      Effect.orElseSucceed(() => Receipt.NONE),
    )
    const hasLegacyRuntime =
      (yield* disk.lstat(Key.toHost(checkout, `${Entries.LEGACY_FOLDER}/${Entries.LEGACY_OWNER_FILE}`))) !== undefined
    const found: Wiring.Found = {
      text: yield* read(checkout, CONFIG, MOST_CONFIG_BYTES),
      receipt,
      hasLegacyRuntime,
      digest,
    }
    const rules = yield* read(checkout, Entries.RULES_FILE)
    const legacy: ReadonlyArray<Step> = hasLegacyRuntime
      ? [{ part: "legacy", name: Entries.LEGACY_FOLDER, before: "", after: undefined }]
      : []
    const orRefuse = <A>(result: Result.Result<A, string>): Effect.Effect<A, InstallRefused> =>
      Effect.fromResult(Result.mapError(result, (detail) => new InstallRefused({ file, detail })))
    return { found, rules, ownsRules: rules?.startsWith(Entries.RULES_MARK) ?? false, legacy, orRefuse }
  })

  const planInstall = Effect.fn("Installer.planInstall")(function* (checkout: string, wanted: Wiring.Wanted) {
    const { found, rules, ownsRules, legacy, orRefuse } = yield* survey(checkout)
    const wired = yield* orRefuse(Wiring.install(found, wanted))
    if (wanted.worktreeRoot !== undefined && rules !== undefined && !ownsRules) {
      return yield* new InstallRefused({
        file: Key.toHost(checkout, Entries.RULES_FILE),
        detail: "wjson did not write it; rename it",
      })
    }
    const runtime = yield* Effect.forEach(Runtime.FILES, (name) =>
      Effect.flatMap(disk.readText(Path.join(settings.runtimeFolder, name)), (text) =>
        step(checkout, "runtime", `${Runtime.FOLDER}/${name}`, text),
      ),
    )
    const keepsRules =
      rules?.replaceAll("\r\n", "\n") === Entries.RULES_TEXT || (!ownsRules && wanted.worktreeRoot === undefined)
    const steps = differing([
      ...runtime,
      ...(yield* Effect.forEach(Object.entries(FIXTURES), ([name, text]) => step(checkout, "runtime", name, text))),
      yield* step(checkout, "runtime", RECEIPT, Receipt.print(wired.receipt)),
      { part: "config", name: CONFIG, before: found.text, after: wired.text },
      { part: "rules", name: Entries.RULES_FILE, before: rules, after: keepsRules ? rules : Entries.RULES_TEXT },
      ...legacy,
    ])
    return { checkout, steps, wired }
  })

  const planUninstall = Effect.fn("Installer.planUninstall")(function* (checkout: string) {
    const { found, rules, ownsRules, legacy, orRefuse } = yield* survey(checkout)
    const text = yield* orRefuse(Wiring.uninstall(found))
    const isLink = (yield* disk.lstat(Key.toHost(checkout, CONFIG)))?.kind === "link"
    const steps = differing([
      {
        part: "config",
        name: CONFIG,
        before: found.text,
        after: isLink && found.text !== undefined ? (text ?? "") : text,
      },
      { part: "rules", name: Entries.RULES_FILE, before: rules, after: ownsRules ? undefined : rules },
      ...(yield* Effect.forEach([`${Runtime.FOLDER}/${Runtime.CACHE}`, ...OWN_FILES], (name) =>
        step(checkout, "runtime", name, undefined),
      )),
      ...legacy,
    ])
    return { checkout, steps, dropped: Wiring.droppedSettings(found) }
  })

  const apply = Effect.fn("Installer.apply")(function* ({ checkout, steps }: Plan) {
    for (const { name } of steps) yield* disk.checkWritable(Key.toHost(checkout, name))
    for (const { name, after } of steps) {
      const path = Key.toHost(checkout, name)
      yield* after === undefined ? disk.remove(path) : disk.write(path, after)
    }
    for (const name of [Runtime.FOLDER, Path.dirname(Entries.RULES_FILE), ".codex"]) {
      const folder = Key.toHost(checkout, name)
      yield* Effect.ignore(locks.sweep(folder))
      if (steps.some((each) => each.after === undefined && each.name.startsWith(`${name}/`)))
        yield* disk.removeIfEmpty(folder)
    }
  })

  return Installer.of({
    planInstall,
    planUninstall,
    carryOut: (checkout, planning) => locks.withLock(Key.toHost(checkout, ".codex"), Effect.tap(planning, apply)),
  })
})

export class Installer extends Context.Service<
  Installer,
  {
    readonly planInstall: (checkout: string, wanted: Wiring.Wanted) => Effect.Effect<InstallPlan, PlanError>
    readonly planUninstall: (checkout: string) => Effect.Effect<UninstallPlan, PlanError>
    /** Plans and applies under one lock, so that no other install slips in between. */
    readonly carryOut: <P extends Plan>(
      checkout: string,
      planning: Effect.Effect<P, PlanError>,
    ) => Effect.Effect<P, PlanError | LockBusy>
  }
>()("workspacejson-codex/services/Installer") {
  static readonly layerNoDeps: Layer.Layer<Installer, never, Disk | FileLock | Settings> = Layer.effect(Installer, make)
}
