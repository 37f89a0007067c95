import { assert, it } from "@effect/vitest"
import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import * as Layer from "effect/Layer"
import * as TestClock from "effect/testing/TestClock"
import { protocol as codex } from "../../src/hosts/codex/Protocol.ts"
import * as Respond from "../../src/programs/hook/Respond.ts"
import { Assessor } from "../../src/services/assess/Assessor.ts"
import { EvidenceVerifier } from "../../src/services/evidence/EvidenceVerifier.ts"
import * as GitVerifier from "../../src/services/evidence/GitVerifier.ts"
import { Guard } from "../../src/services/guard/Guard.ts"
import { DiskError } from "../../src/services/system/DiskError.ts"
import { WorkspaceLoader } from "../../src/services/workspace/WorkspaceLoader.ts"
import { A, ARTIFACT, artifact, B, editEvent, patchOf, RULES } from "../support/fixtures.ts"
import { fakeSystem, scriptedGit } from "../support/layers.ts"
import { memoryDisk, ROOT } from "../support/memoryDisk.ts"

const disk = memoryDisk({ [A]: "", [B]: "", [ARTIFACT]: JSON.stringify(artifact(RULES)) })
const crash = () => Effect.die(new Error("boom"))
const unreadable = (path) =>
  Effect.fail(new DiskError({ operation: "read", path, code: "EIO", detail: "an I/O error" }))

const reply = ({ disk: ownDisk = disk, git = scriptedGit(), override = Layer.empty }) =>
  Effect.gen(function* () {
    const fiber = yield* Effect.forkChild(
      Respond.respond(codex, editEvent(ROOT, patchOf(A), { session_id: "s" }), "project"),
    )
    yield* TestClock.adjust("9 seconds")
    return (yield* Fiber.join(fiber)).reply
  }).pipe(
    Effect.provide(Layer.fresh(Guard.layerNoDeps)),
    Effect.provide(override),
    Effect.provide(Layer.provideMerge(Respond.layerNoDeps, fakeSystem(ownDisk, git))),
  )

it.effect("with no fault, and a disk that takes no state, the edit is denied", () =>
  Effect.map(reply({}), ({ _tag }) => assert.strictEqual(_tag, "Deny")),
)

it.effect.each([
  {
    name: "the loader cannot read",
    disk: { ...disk, readText: unreadable, readBytes: unreadable },
    cause: "an I/O error",
  },
  { name: "the locator's disk has a defect", disk: { ...disk, lstat: crash }, cause: "boom" },
  {
    name: "git fails",
    git: scriptedGit(() => ({ _tag: "Exited", code: 128, stderr: "bad object" })),
    cause: "bad object",
  },
  { name: "git has a defect", git: scriptedGit(crash), cause: "boom" },
  { name: "git never answers", git: scriptedGit(() => Effect.never), cause: "more than 7 s" },
  { name: "the loader has a defect", override: Layer.succeed(WorkspaceLoader, { load: crash }), cause: "boom" },
  {
    name: "the Assessor never answers",
    override: Layer.succeed(Assessor, { assess: () => Effect.never }),
    cause: "more than 7 s",
  },
])("when $name, the edit goes on with a notice", (fault) =>
  Effect.map(reply(fault), ({ _tag, text }) => {
    assert.strictEqual(_tag, "Advice")
    assert.include(text, "Workspace intelligence unavailable")
    assert.include(text, fault.cause)
  }),
)

it.effect("verifying stops when its time for the call is up", () =>
  Effect.gen(function* () {
    const check = yield* (yield* EvidenceVerifier).begin
    const triple = { claim: "c", command: `git log -- ${A}`, output: "the output" }
    const fiber = yield* Effect.forkChild(check(ROOT, A, Array(7).fill(triple)))
    yield* TestClock.adjust("20 seconds")
    const statuses = (yield* Fiber.join(fiber)).map(({ verification }) => verification.status)
    assert.deepStrictEqual(statuses, [...Array(6).fill("reproduced"), "refused"])
  }).pipe(
    Effect.provide(
      Layer.provide(
        GitVerifier.layerNoDeps,
        fakeSystem(
          disk,
          scriptedGit(() => Effect.delay(Effect.succeed("the output"), "3 seconds")),
        ),
      ),
    ),
  ),
)
