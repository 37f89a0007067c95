import * as Fs from "node:fs"
import * as Path from "node:path"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { expect, it, onTestFinished, vi } from "vitest"
import { Disk } from "../../src/services/system/Disk.ts"
import { FileLock } from "../../src/services/system/FileLock.ts"
import { scratch } from "../support/fixtures.ts"

const withLocks = (use) =>
  Effect.runPromise(Effect.provide(FileLock.use(use), Layer.provide(FileLock.layerNoDeps, Disk.layer)))

const counter = () => {
  const file = Path.join(scratch(), "counter")
  Fs.writeFileSync(file, "0")
  return file
}

/** Reads, lets the others run, and writes, so that two at once lose a count. */
const count = Effect.fnUntraced(function* (file) {
  const before = Number(Fs.readFileSync(file, "utf8"))
  yield* Effect.yieldNow
  yield* Disk.live.write(file, `${before + 1}`)
})

const countThrough = (paths) =>
  withLocks((locks) => Effect.forEach(paths, (path) => locks.withLock(path, count(path)), { concurrency: "unbounded" }))

it("loses no write that goes through a link to the file", async () => {
  const file = counter()
  const link = Path.join(scratch(), "link")
  Fs.symlinkSync(file, link)
  await countThrough([file, link, file, link])
  expect(Fs.readFileSync(file, "utf8")).toBe("4")
  expect(Fs.readdirSync(Path.dirname(file))).toEqual(["counter"])
})

it.each([1, -1])("loses no write when the clock is %d day from the file system's", async (days) => {
  const now = Date.now
  const clock = vi.spyOn(Date, "now").mockImplementation(() => now() + days * 86_400_000)
  onTestFinished(() => clock.mockRestore())
  const file = counter()
  await countThrough([file, file, file, file])
  expect(Fs.readFileSync(file, "utf8")).toBe("4")
})

const NO_PROCESS = 2 ** 22 + 1

it.each([
  ["of a dead process", `${NO_PROCESS}-a.lock`, 0, false],
  ["of a live process", `${process.pid}-a.lock`, 1, true],
  ["whose process id was reused", `${process.pid}-a.lock`, 3, false],
  ["from another machine or sandbox", `${NO_PROCESS}-a_elsewhere.lock`, 1, true],
  ["left there long ago", `${NO_PROCESS}-a_elsewhere.lock`, 3, false],
  ["of a long job", `${process.pid}-a.job`, 30, true],
])("a lock %s (%s, %d minutes old) is kept: %s", async (_, name, minutes, isKept) => {
  const lock = `${counter()}.wjson-${name}`
  Fs.writeFileSync(lock, "")
  const written = Fs.statSync(lock).mtimeMs / 1000 - minutes * 60
  Fs.utimesSync(lock, written, written)
  await withLocks((locks) => locks.sweep(Path.dirname(lock)))
  expect(Fs.readdirSync(Path.dirname(lock)).sort()).toEqual(["counter", ...(isKept ? [Path.basename(lock)] : [])])
})

it("gives a job to one at a time, and the others do not wait", async () => {
  const file = counter()
  const results = await withLocks((locks) =>
    Effect.all([
      locks.ifFree(
        file,
        Effect.map(locks.ifFree(file, Effect.succeed("inner")), (inner) => ["outer", inner]),
      ),
      locks.ifFree(file, Effect.succeed("later")),
    ]),
  )
  expect(results).toEqual([["outer", undefined], "later"])
})
