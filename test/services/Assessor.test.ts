import { assert, describe, it } from "@effect/vitest"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Schema from "effect/Schema"
import { missingPartners, severity } from "../../src/domain/verdict/Verdict.ts"
import { protocol as codex } from "../../src/hosts/codex/Protocol.ts"
import * as Respond from "../../src/programs/hook/Respond.ts"
import { Assessor } from "../../src/services/assess/Assessor.ts"
import * as Listed from "../../src/services/change/Listed.ts"
import * as GitVerifier from "../../src/services/evidence/GitVerifier.ts"
import * as Judging from "../../src/services/Judging.ts"
import * as LocalRules from "../../src/services/workspace/LocalRules.ts"
import { Rulebook } from "../../src/services/workspace/Rulebook.ts"
import { ARTIFACT, artifact, editEvent, patchOf } from "../support/fixtures.ts"
import { fakeSystem, scriptedGit } from "../support/layers.ts"
import { memoryDisk, ROOT } from "../support/memoryDisk.ts"
import { rounds, SEED } from "../support/random.ts"

const FILES = ["a", "b", "c", "d", "e"]
const TRIPLE = { claim: "reverted", command: "git log --oneline", output: "Revert the rounding" }
const diskWith = (manual) =>
  memoryDisk({ ...Object.fromEntries(FILES.map((name) => [name, ""])), [ARTIFACT]: JSON.stringify(artifact(manual)) })

const judge = (manual, names, { verify = false } = {}) =>
  Effect.gen(function* () {
    const assessor = yield* Assessor
    const assessed = yield* assessor.assess(yield* Listed.change(names.map((name) => `${ROOT}/${name}`)))
    const verdict = verify ? yield* assessor.verified(assessed) : assessed
    const files = verdict.findings.map((each) => [
      each.key,
      { action: each.action, tier: each.fragility?.tier, missing: missingPartners(each).toSorted() },
    ])
    return { action: verdict.action, files: Object.fromEntries(files) }
  }).pipe(
    Rulebook.from(ROOT),
    Effect.provide(LocalRules.layerNone),
    Effect.provide(
      Judging.layerNoDeps.pipe(
        Layer.provide(GitVerifier.layerNoDeps),
        Layer.provideMerge(
          fakeSystem(
            diskWith(manual),
            scriptedGit(() => TRIPLE.output),
          ),
        ),
      ),
    ),
  )

describe("the decision table", () => {
  const coChangePatterns = [["a", "b"]]
  it.effect.each(
    [
      [[{ path: "a", evidence: ["seen"] }], "deny", "warn"],
      [[{ path: "a" }], "warn", "annotate"],
      [[{ path: "a", evidence: [{ claim: " " }] }], "warn", "annotate"],
      [[], "warn", "none"],
    ].map(([fragileFiles, incomplete, complete]) => ({ fragileFiles, incomplete, complete })),
  )("gives $incomplete and $complete", (row) =>
    Effect.gen(function* () {
      const manual = { fragileFiles: row.fragileFiles, coChangePatterns }
      assert.strictEqual((yield* judge(manual, ["a"])).action, row.incomplete)
      assert.strictEqual((yield* judge(manual, ["a", "b"])).action, row.complete)
    }),
  )

  it.effect("reaches VERIFIED only when asked to verify", () =>
    Effect.gen(function* () {
      const manual = { fragileFiles: [{ path: "a", evidence: [TRIPLE] }] }
      assert.strictEqual((yield* judge(manual, ["a"])).files.a.tier, "OBSERVED")
      assert.strictEqual((yield* judge(manual, ["a"], { verify: true })).files.a.tier, "VERIFIED")
    }),
  )

  it.effect("reads the map form as pairs, and skips dead partners and weak strengths alike", () =>
    Effect.gen(function* () {
      const fragileFiles = [{ path: "b", evidence: ["seen"] }]
      const mapped = yield* judge({ fragileFiles, coChangePatterns: { a: ["b", "c"] } }, ["a", "b"])
      assert.deepStrictEqual([mapped.files.a.missing, mapped.files.b.missing, mapped.action], [["c"], [], "warn"])
      const dead = yield* judge({ fragileFiles, coChangePatterns: [["b", "gone", "", "../x", "*"]] }, ["b"])
      assert.deepStrictEqual([dead.action, dead.files.b.missing], ["warn", []])
      assert.strictEqual(
        (yield* judge({ fragileFiles, coChangePatterns: [{ files: ["a", "b"], strength: 0.01 }] }, ["b"])).action,
        "deny",
      )
    }),
  )

  it.effect("honours a waiver in one direction, until it expires", () =>
    Effect.gen(function* () {
      const fragileFiles = ["a", "b"].map((path) => ({ path, evidence: ["seen"] }))
      const waived = (expires) => ({
        fragileFiles,
        coChangePatterns,
        waivers: [{ path: "a", partner: "b", reason: "r", expires }],
      })
      assert.strictEqual((yield* judge(waived("1970-01-02"), ["a"])).action, "warn")
      assert.strictEqual((yield* judge(waived("1970-01-02"), ["b"])).action, "deny")
      assert.strictEqual((yield* judge(waived("1969-12-31"), ["a"])).action, "deny")
    }),
  )
})

describe("for any rules and any change", () => {
  const File = Schema.Literals(FILES)
  const Manual = Schema.Struct({
    fragileFiles: Schema.Array(Schema.Struct({ path: File, evidence: Schema.Array(Schema.Literals(["seen", " "])) })),
    coChangePatterns: Schema.Array(Schema.Array(File)),
  })
  const [manual, change] = [Manual, Schema.NonEmptyArray(File)]
  const options = { arbitrary: { seed: SEED, runs: rounds(150) } }

  it.effect.prop(
    "adding a partner never worsens that file's verdict",
    { manual, change, added: File },
    ({ manual, change, added }) =>
      Effect.gen(function* () {
        const [before, after] = [yield* judge(manual, change), yield* judge(manual, [...change, added])]
        for (const name of change)
          assert.isAtMost(severity(after.files[name].action), severity(before.files[name].action))
      }),
    options,
  )

  it.effect.prop(
    "order and duplicates do not matter",
    { manual, change },
    ({ manual, change }) =>
      Effect.gen(function* () {
        const twice = (items) => [...items.toReversed(), ...items]
        const doubled = {
          fragileFiles: twice(manual.fragileFiles),
          coChangePatterns: twice(manual.coChangePatterns).map(twice),
        }
        assert.deepStrictEqual(yield* judge(doubled, twice(change)), yield* judge(manual, change))
      }),
    options,
  )

  it.effect.prop(
    "a stored tier changes nothing",
    { manual, change, tier: Schema.Literals(["ASSERTED", "OBSERVED", "VERIFIED"]) },
    ({ manual, change, tier }) =>
      Effect.gen(function* () {
        const stamped = {
          ...manual,
          fragileFiles: manual.fragileFiles.map((entry) => ({ ...entry, tier, confidence: 1 })),
        }
        assert.deepStrictEqual(yield* judge(stamped, change), yield* judge(manual, change))
      }),
    options,
  )

  it.effect.prop(
    "a hook event never verifies",
    { manual, change },
    ({ manual, change }) =>
      Effect.gen(function* () {
        const git = scriptedGit((args) => (args[0] === "status" ? "" : TRIPLE.output))
        const disk = diskWith({ ...manual, fragileFiles: FILES.map((path) => ({ path, evidence: [TRIPLE] })) })
        const layer = Layer.provideMerge(Respond.layerNoDeps, fakeSystem(disk, git, { WJSON_VERIFY: "1" }))
        const { reply } = yield* Effect.provide(
          Respond.respond(codex, editEvent(ROOT, patchOf(...change)), "project"),
          layer,
        )
        assert.include(reply.text, "OBSERVED")
        assert.isTrue(git.calls.every(([subcommand]) => subcommand !== "log"))
      }),
    options,
  )

  it.effect.prop(
    "the hook answers any event without a defect, and denies none that is not a patch",
    { event: Schema.Json, input: Schema.Json, text: Schema.String },
    ({ event, input, text }) =>
      Effect.gen(function* () {
        const layer = Layer.provideMerge(Respond.layerNoDeps, fakeSystem(diskWith({}), scriptedGit()))
        for (const each of [
          event,
          { tool_input: input, cwd: text, session_id: text },
          editEvent(ROOT, patchOf(text)),
        ]) {
          const { reply } = yield* Effect.provide(Respond.respond(codex, each, "project"), layer)
          assert.notStrictEqual(reply._tag, "Deny")
          assert.notInclude(reply.text ?? "", "internal error")
        }
      }),
    options,
  )
})
