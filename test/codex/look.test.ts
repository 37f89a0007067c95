import { expect, it } from "vitest"
import { B, C, guardedRepo } from "../support/fixtures.ts"
import { append, linesOf } from "../support/lines.ts"
import { finish, shell, wired } from "./harness.ts"

const LOOK = "Take a second look"
const adding = (word, count) => shell(`seq -f '${word} %g' ${count} >> ${C}`)
const looking = () => wired({ repo: guardedRepo({}), flags: ["--second-look"] })

it("continues a 40-line change exactly once, though the look adds 40 more", async () => {
  const { repo, codex } = await looking()
  const { continuations } = await codex.exec([adding("task", 40), finish, adding("found", 40), finish])
  expect(continuations).toEqual([expect.stringContaining(LOOK)])
  expect(repo.read(C)).toContain("found 40")
})

it("leaves a 3-line change alone, beside the user's 40 lines, and asks once in a dozen such turns", async () => {
  const { repo, codex } = await looking()
  append(repo, B, linesOf("users", 40))
  append(repo, C, linesOf("users", 40))
  const steps = []
  const app = await codex.app(async () => steps.shift() ?? finish)
  const threadId = await app.thread()
  const looksSoFar = []
  for (let step = 1; step <= 12; step++) {
    steps.push(adding(`step${step}`, 3))
    await app.prompt(threadId)
    looksSoFar.push(app.context(threadId).split(LOOK).length - 1)
  }
  expect(looksSoFar).toEqual([0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 1])
})
