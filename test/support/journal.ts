import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { Journal } from "../../src/services/journal/Journal.ts"
import { Disk } from "../../src/services/system/Disk.ts"
import { Settings } from "../../src/services/system/Settings.ts"
import { A } from "./fixtures.ts"

/** The real service on the real disk, with each method run to its result. */
export const journalOf = (repo, env = {}) => {
  const system = Layer.mergeAll(Disk.layer, Settings.layer({ cwd: repo.root, env: { ...repo.env, ...env } }))
  const service = Effect.runSync(
    Effect.provide(
      Journal.useSync((it) => it),
      Layer.provide(Journal.layerNoDeps, system),
    ),
  )
  const journal = Object.fromEntries(
    Object.entries(service).map(([name, method]) => [name, (...args) => Effect.runSync(method(...args))]),
  )
  const pair = (partner, level = "warn", source = "mined", at = repo) => ({
    file: at.path(A),
    partner: at.path(partner),
    level,
    source,
  })
  const end = (session, outcome) => journal.settle({ session }, [repo.root], () => Effect.succeed(outcome))
  const turn = (told, outcome) => {
    journal.told("s", [told])
    end("s", outcome)
  }
  const listed = () =>
    journal.read(repo.root).entries.map(({ file, partner, level, outcome }) => [file, partner, level, outcome])
  return { ...journal, pair, end, turn, listed }
}
