/** Fails each call to git or the disk in turn, while the gate or the hook judges a change that it would refuse. */
import * as Fs from "node:fs"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Result from "effect/Result"
import { describe, expect, it } from "vitest"
import { protocol } from "../../src/hosts/codex/Protocol.ts"
import * as Respond from "../../src/programs/hook/Respond.ts"
import { EvidenceVerifier } from "../../src/services/evidence/EvidenceVerifier.ts"
import { Gate } from "../../src/services/gate/Gate.ts"
import { Git } from "../../src/services/git/Git.ts"
import * as LocalMiner from "../../src/services/history/LocalMiner.ts"
import * as Judging from "../../src/services/Judging.ts"
import { Disk } from "../../src/services/system/Disk.ts"
import { DiskError } from "../../src/services/system/DiskError.ts"
import * as Log from "../../src/services/system/Log.ts"
import { Settings } from "../../src/services/system/Settings.ts"
import * as Subprocess from "../../src/services/system/Subprocess.ts"
import { Rulebook } from "../../src/services/workspace/Rulebook.ts"
import { A, B, guardedRepo, RULES } from "../support/fixtures.ts"

const evidence = "it broke"
const FALLIBLE = ["realPath", "list", "readBytes", "readText", "open"]
const codes = (line) => Array.from({ length: 12 }, (_, index) => `${line(`ErrKind${index}`)}\n`).join("")
const block = (value) => `# LINT.IfChange\nRED = ${value}\n# LINT.ThenChange(//${B})\n`

const KINDS = {
  "a fragile file's group": { manual: RULES, change: { [A]: "x\n" } },
  "a partner with a blank line": { manual: RULES, change: { [A]: "x\n", [B]: "b\n\n" } },
  "a rule on a folder": {
    manual: { needs: [{ path: "src/", partners: ["docs/"], evidence }] },
    files: { "docs/a.md": "" },
    change: { [A]: "x\n" },
  },
  "--if-new": {
    manual: { needs: [{ path: "db/", partners: [B], ifNew: true, evidence }] },
    change: { "db/2.sql": "x\n" },
  },
  "--if-added": {
    manual: { needs: [{ path: A, partners: [B], ifAdded: "ERR_*", evidence }] },
    change: { [A]: "ERR_A\n" },
  },
  "a generated partner": {
    manual: { needs: [{ path: A, partners: [B], evidence }], generatedFiles: [{ path: B, command: "make", evidence }] },
    change: { [A]: "x\n" },
  },
  "a comment": { failsAt: "warn", files: { "f.py": block(1) }, change: { "f.py": block(2) } },
  "a leftover": {
    failsAt: "warn",
    files: { [A]: "export function listItems() {}\n", "README.md": "`listItems`\n" },
    change: { [A]: "\n" },
  },
  "the ranker": {
    failsAt: "warn",
    files: { [A]: codes((name) => `export const ${name} = 1`), "docs/errors.md": codes((name) => `Use ${name} here.`) },
    change: { [A]: `${codes((name) => `export const ${name} = 1`)}export const ErrWalnut = 1\n` },
  },
}

/** A git that answers from what the real one said the first time, and a disk that keeps no cache. Call `failing` fails. */
const faultySystem = (repo, recorded, failing, env = {}) => {
  const calls = []
  const isFailing = (name) => calls.push(name) - 1 === failing
  const runner = (job) =>
    Effect.suspend(() => {
      if (isFailing(`git ${job.args.join(" ")}`))
        return Effect.succeed({ _tag: "Exited", code: 128, stderr: "fatal: I/O" })
      const id = JSON.stringify([job.args, job.input])
      const chunks = []
      const answer = recorded.has(id)
        ? Effect.succeed(recorded.get(id))
        : Effect.map(Subprocess.run({ ...job, onOutput: (chunk) => chunks.push(chunk) }), (ending) => ({
            ending,
            chunks,
          }))
      return Effect.map(answer, (given) => {
        recorded.set(id, given)
        for (const chunk of given.chunks) job.onOutput(Buffer.from(chunk))
        return given.ending
      })
    })
  const broken = (operation, path) =>
    Effect.fail(new DiskError({ operation, path, code: "EIO", detail: "an I/O error" }))
  const disk = {
    ...Disk.live,
    // As when every quick read fails: each file is then read on its own, by a call that can fail below.
    readSmallFiles: () => Effect.void,
    write: (path, ...rest) => (path.includes("/.cache/") ? broken("write", path) : Disk.live.write(path, ...rest)),
  }
  for (const name of FALLIBLE)
    disk[name] = (path, ...rest) =>
      Effect.suspend(() => (isFailing(`${name} ${path}`) ? broken("read", path) : Disk.live[name](path, ...rest)))
  const layer = Layer.merge(Git.layerNoDeps(runner), Log.layerNoDeps).pipe(
    Layer.provideMerge(Settings.layer({ cwd: repo.root, env: { ...repo.env, ...env } })),
    Layer.provideMerge(Layer.succeed(Disk, disk)),
  )
  return { calls, layer }
}

const judged = (request, system) =>
  Gate.use((gate) => gate.judge({ verifies: false, isPublished: false, ...request })).pipe(
    Effect.provide(Gate.layerNoDeps),
    Effect.provide(Rulebook.layerNoDeps),
    Effect.provide(
      LocalMiner.layerNoDeps.pipe(
        Layer.provideMerge(Judging.layerNoDeps),
        Layer.provide(EvidenceVerifier.layerOff),
        Layer.provideMerge(system),
      ),
    ),
    Effect.result,
    Effect.runPromise,
  )

describe.each(Object.entries(KINDS))(
  "with %s",
  (_, { manual = { minedFindings: true }, files, change, failsAt = "deny" }) => {
    it.each(["WorkingTree", "Paths", "Staged", "Branch"])("no failing call lets the %s pass", async (_tag) => {
      const repo = guardedRepo(manual, files).write(change)
      if (_tag === "Staged") repo.git("add", "--all")
      if (_tag === "Branch") repo.commit("change")
      const paths = _tag === "Paths" ? Object.keys(change).map((name) => repo.path(name)) : []
      const request = { scope: { _tag, checkout: repo.root, ref: "HEAD~" }, paths, failsAt }
      const recorded = new Map()
      const sound = faultySystem(repo, recorded, -1)
      expect(Result.getOrThrow(await judged(request, sound.layer)).isRefused).toBe(true)
      expect(sound.calls.length).toBeGreaterThan(2)

      const passed = []
      for (const failing of sound.calls.keys()) {
        const { calls, layer } = faultySystem(repo, recorded, failing)
        const result = await judged(request, layer)
        if (Result.isSuccess(result) && !result.success.isRefused && !result.success.isUndecided)
          passed.push(calls[failing])
      }
      expect(passed).toEqual([])
    })

    it("no failing call lets a turn end in silence", async () => {
      const repo = guardedRepo(manual, files)
      const send = (name, { layer }) =>
        Respond.respond(
          protocol,
          { hook_event_name: name, session_id: "s", turn_id: "t", cwd: repo.root },
          "project",
        ).pipe(Effect.provide(Layer.provideMerge(Respond.layerNoDeps, layer)), Effect.runPromise)
      await send("UserPromptSubmit", faultySystem(repo, new Map(), -1, { XDG_STATE_HOME: repo.path("../prompted") }))
      repo.write(change)
      const recorded = new Map()
      const stop = async (failing) => {
        const XDG_STATE_HOME = repo.path(`../state${failing}`)
        Fs.cpSync(repo.path("../prompted"), XDG_STATE_HOME, { recursive: true })
        const system = faultySystem(repo, recorded, failing, { XDG_STATE_HOME })
        return { calls: system.calls, ...(await send("Stop", system)) }
      }
      const sound = await stop(-1)
      expect(sound.reply._tag).toBe("Continue")

      const silent = []
      for (const failing of sound.calls.keys()) {
        const { calls, reply } = await stop(failing)
        if (reply._tag === "Silence") silent.push(calls[failing])
      }
      expect(silent).toEqual([])
    })
  },
)
