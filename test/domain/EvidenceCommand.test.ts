import * as Result from "effect/Result"
import { expect, it } from "vitest"
import * as EvidenceCommand from "../../src/domain/evidence/EvidenceCommand.ts"
import * as Proof from "../../src/domain/evidence/Proof.ts"
import { forSeeds, rounds } from "../support/random.ts"

const HARMLESS = [
  "--oneline",
  "-n",
  "1",
  "--grep",
  "-e",
  "-S",
  "HEAD",
  "src",
  "--",
  "-p",
  "--format=%h",
  "'a b'",
  "''",
  '"',
  "\\",
]
const HARMFUL = [
  "--output=x",
  "--output",
  "-Ox",
  "-O",
  "--ext-diff",
  "--no-index",
  "--textconv",
  "-f",
  "--out'put'=x",
  "$'\\x2dOx'",
  "../x",
  "/x",
]

it("fuzz: no arrangement of words gets a harmful option or an outside path through to git", () => {
  let accepted = 0
  forSeeds(8000, ({ pick, some }) => {
    const text = [
      "git",
      pick(["log", "show", "diff", "grep", "status", "rev-parse"]),
      ...some(5, () => pick([...HARMLESS, ...HARMLESS, ...HARMFUL])),
    ].join(" ")
    const parsed = EvidenceCommand.parse(text, "some recorded output")
    if (Result.isFailure(parsed)) return
    accepted++
    for (const command of [parsed.success, Proof.narrowTo(parsed.success, "src/a.ts")]) {
      const args = EvidenceCommand.toArguments(command)
      const options = args.includes("--") ? args.slice(0, args.indexOf("--")) : args
      expect(
        options.filter((word) => /^(--output|-O|--ext-diff|--no-index|--textconv|-f$)/.test(word)),
        text,
      ).toEqual([])
      expect(
        args.filter((word) => word === "../x" || word === "/x"),
        text,
      ).toEqual([])
    }
  })
  expect(accepted).toBeGreaterThan(rounds(500))
})
