/** Random rules, and an agent that must edit every file: some order of edits always gets them all past the hook. */
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Result from "effect/Result"
import { expect, it } from "vitest"
import * as Respond from "../../src/programs/hook/Respond.ts"
import * as Judging from "../../src/services/Judging.ts"
import * as Subprocess from "../../src/services/system/Subprocess.ts"
import { guardedRepo } from "../support/fixtures.ts"
import { generator, rounds } from "../support/random.ts"

const FILES = ["build/x.js", "build/y.md", "lib/table.js", "lib/gen.pb", "out/z.js", "top.js"]
const PATTERNS = [...FILES, "build/", "lib/", "out/", "*.js", "*.pb", "./*.js", "lib/*.js"]
const evidence = "it broke"

const HOSTS = {
  "one patch for all files": { tool: "batch" },
  "one file at a time": { tool: "one file" },
  "one file at a time, applied later": { tool: "one file", landsLater: true },
}

const randomRules = ({ pick, some, chance }) => ({
  fragileFiles: some(3, () => ({ path: pick(FILES), evidence })),
  coChangePatterns: some(3, () => ({ files: [pick(FILES), pick(FILES), pick(FILES)] })),
  needs: some(6, () => ({
    path: pick(PATTERNS),
    partners: [pick(PATTERNS), ...some(1, () => pick(PATTERNS))],
    evidence,
    ...(chance(25) && { ifAdded: "edited" }),
  })),
  generatedFiles: some(2, () => ({ path: pick(["lib/table.js", "*.pb", "out/"]), command: "make", evidence })),
})

const IS_GENERATED = { "lib/table.js": "lib/table.js", "*.pb": "lib/gen.pb", "out/": "out/z.js" }

it.each(Array.from({ length: rounds(30) }, (_, seed) => seed))(
  "every kind of host can finish, under rules %i",
  async (seed) => {
    const manual = randomRules(generator(seed))
    const repo = guardedRepo(manual, Object.fromEntries(FILES.map((name) => [name, "start\n"])))
    const layer = Layer.provideMerge(
      Respond.layerNoDeps,
      Judging.system(Subprocess.run, { cwd: repo.root, env: repo.env }),
    )
    const protocol = { decode: Result.succeed, encode: () => undefined }
    // The generator can run only once every source has been edited.
    const byHand = FILES.filter((name) => !manual.generatedFiles.some(({ path }) => IS_GENERATED[path] === name))

    for (const [session, host] of Object.entries(HOSTS)) {
      repo.git("checkout", "--quiet", ".")
      const send = async (event) =>
        (
          await Effect.runPromise(
            Effect.provide(Respond.respond(protocol, { session, cwd: repo.root, ...event }, "project"), layer),
          )
        ).reply
      const tryEditing = async (names) => {
        const edits = names.map((path) => ({ _tag: "Write", path, content: "edited\n" }))
        const reply = await send({ _tag: "BeforeEdit", edits, ...host })
        expect(reply.text ?? "").not.toContain("unavailable")
        if (reply._tag !== "Deny" && !host.landsLater)
          repo.write(Object.fromEntries(names.map((name) => [name, "edited\n"])))
        return reply._tag !== "Deny"
      }
      await send({ _tag: "TurnStarted" })
      let waiting = host.tool === "batch" ? [byHand] : byHand.map((name) => [name])
      for (let round = 0; round < FILES.length; round++) {
        const denied = []
        for (const names of waiting) if (!(await tryEditing(names))) denied.push(names)
        waiting = denied
      }
      expect(waiting, `${session}: ${JSON.stringify(manual)}`).toEqual([])
      repo.write(Object.fromEntries(FILES.map((name) => [name, "edited\n"])))
      expect((await send({ _tag: "TurnEnding" }))._tag).toBe("Silence")
    }
  },
)
