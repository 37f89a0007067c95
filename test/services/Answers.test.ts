import * as Effect from "effect/Effect"
import { expect, it } from "vitest"
import * as Answers from "../../src/services/git/Answers.ts"

/** Asks each question in turn of a git that answers `size` bytes, and fails on its first run if told to. */
const asking = (questions, { size = 3, failsFirst = false, wrap = Answers.remembering } = {}) => {
  const started = []
  const outputs = []
  const ask = (question) =>
    Answers.recallOrAsk(
      [question],
      (chunk) => outputs.push(chunk.toString()),
      (feed) =>
        Effect.suspend(() => {
          started.push(question)
          if (failsFirst && started.length === 1) return Effect.fail("broken")
          return Effect.sync(() => feed(Buffer.alloc(size, question)))
        }),
    )
  Effect.runSync(wrap(Effect.forEach(questions, (question) => Effect.result(ask(question)))))
  return { started, outputs }
}

it("starts git once for each question of an event", () => {
  const { started, outputs } = asking(["a", "b", "a"])
  expect(started).toEqual(["a", "b"])
  expect(outputs).toEqual(["aaa", "bbb", "aaa"])
})

it("asks again outside an event", () => {
  expect(asking(["a", "a"], { wrap: (work) => work }).started).toEqual(["a", "a"])
})

it("asks again in the next event", () => {
  const twice = (work) => Effect.replicateEffect(Answers.remembering(work), 2)
  expect(asking(["a"], { wrap: twice }).started).toEqual(["a", "a"])
})

it("remembers neither a failure nor a long answer", () => {
  expect(asking(["a", "a"], { failsFirst: true }).outputs).toEqual(["aaa"])
  expect(asking(["a", "a"], { size: 2 ** 20 + 1 }).started).toEqual(["a", "a"])
})

it("asks again once it is told to forget", () => {
  const twice = (work) => Answers.remembering(Effect.all([work, Answers.forget, work]))
  expect(asking(["a", "a"], { wrap: twice }).started).toEqual(["a", "a"])
})
