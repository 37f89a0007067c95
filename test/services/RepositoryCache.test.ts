import * as Fs from "node:fs"
import * as Effect from "effect/Effect"
import { expect, it } from "vitest"
import { RepositoryCache } from "../../src/services/cache/RepositoryCache.ts"
import { Disk } from "../../src/services/system/Disk.ts"
import { Settings } from "../../src/services/system/Settings.ts"
import { emptyRepo } from "../support/fixtures.ts"

const cacheOf = (repo, env = {}) => {
  const cache = RepositoryCache.pipe(
    Effect.provide(RepositoryCache.layerNoDeps),
    Effect.provide([Disk.layer, Settings.layer({ env: { ...repo.env, ...env } })]),
    Effect.runSync,
  )
  return (method, ...args) => Effect.runSync(cache[method](repo.root, ...args))
}
const LARGE = Buffer.alloc(1000, "x")
const age = (file, days) => Fs.utimesSync(file, new Date(), new Date(Date.now() - days * 86_400_000))

it("shares entries between worktrees, and not between repositories", () => {
  const repo = emptyRepo()
  repo.commit("start")
  repo.git("worktree", "add", "-q", "../linked")
  repo.git("clone", "-q", ".", "../clone")
  cacheOf(repo)("write", "names", "1", LARGE)
  expect(["../linked", "../clone"].map((name) => cacheOf(repo.at(name))("read", "names", "1"))).toEqual([
    LARGE,
    undefined,
  ])
})

it.each([
  ["cut short", (bytes) => bytes.subarray(0, 500)],
  ["emptied", () => ""],
  ["zeroed", () => Buffer.alloc(4)],
  ["altered", (bytes) => bytes.fill("y", 9, 10)],
])("takes an entry that was %s for absent", (_, damage) => {
  const cache = cacheOf(emptyRepo())
  cache("write", "names", "1", LARGE)
  const file = cache("fileFor", "names", "1")
  Fs.writeFileSync(file, damage(Fs.readFileSync(file)))
  expect(cache("read", "names", "1")).toBeUndefined()
})

it("says so when it cannot write", () => {
  const repo = emptyRepo().write({ file: "" })
  const cache = cacheOf(repo, { XDG_CACHE_HOME: repo.path("file") })
  expect(cache("write", "names", "1", LARGE)).toBe(false)
  expect(cache("read", "names", "1")).toBeUndefined()
  expect(cache("ids", "names")).toEqual([])
})

it("keeps the four of a kind that were used last, and of an idle repository only its notes", () => {
  const repo = emptyRepo()
  const [cache, idle] = [cacheOf(repo), cacheOf(repo.at("../idle"))]
  idle("write", "names", "1", LARGE)
  idle("write", "note", "1", Buffer.from("yes"))
  for (const kind of ["names", "note"]) age(idle("fileFor", kind, "1"), 31)
  for (const id of [1, 2, 3, 4]) {
    cache("write", "names", `${id}`, LARGE)
    age(cache("fileFor", "names", `${id}`), 10 - id)
  }
  cache("read", "names", "1")
  cache("write", "names", "5", LARGE)
  expect(cache("ids", "names").toSorted()).toEqual(["1", "3", "4", "5"])
  expect(idle("ids", "names")).toEqual([])
  expect(idle("ids", "note")).toEqual(["1"])
})
