/** The repositories that the benchmarks run in. */
import { madeUp, replay, type Step } from "../support/Histories.ts"
import { type Folder, newRepository } from "../support/Scratch.ts"

export const fileAt = (index: number): string => `src/area${index % 200}/file${index}.ts`
export const filesUpTo = (count: number, step = 1): ReadonlyArray<string> =>
  Array.from({ length: count }, (_, index) => fileAt(index * step))

export interface Size {
  readonly fragile: number
  readonly groups: number
  readonly indexed: number
  /** Files in each group. */
  readonly members?: number
}

export const SMALL: Size = { fragile: 5, groups: 5, indexed: 50 }
export const LARGE: Size = { fragile: 500, groups: 2_000, indexed: 10_000 }

const installed = (repository: Folder): Folder => {
  repository.wjson(["install", "--with-hook"])
  repository.commit("start")
  // Git re-reads every file that is as new as its index.
  repository.run("sleep", ["1.1"])
  repository.git("update-index", "--refresh", "--force-write-index")
  return repository
}

const EVIDENCE = [{ claim: "Reverted after the March release", command: "git log --oneline", output: "abc1234 Revert" }]

const withRules = (parent: string, name: string, files: number, manual: object, generated: object): Folder => {
  const repository = newRepository(parent, name)
  repository.write(Object.fromEntries(filesUpTo(files).map((path) => [path, path])))
  const artifact = { manual, generated: { specVersion: "0.4", ...generated }, agents: {}, health: {} }
  return installed(repository.write({ ".agents/workspace.json": artifact }))
}

/** File 0 is fragile and needs file 1, file 2 needs file 3, and so on. */
export const guarded = (parent: string, name: string, { fragile, groups, indexed, members = 2 }: Size): Folder => {
  const reason = "Rounding here has broken invoices before"
  const manual = {
    fragileFiles: filesUpTo(fragile, 2).map((path) => ({ path, reason, evidence: EVIDENCE })),
    coChangePatterns: Array.from({ length: groups }, (_, group) => ({
      files: Array.from({ length: members }, (_, member) => fileAt(group * members + member)),
    })),
  }
  const fileIndex = Object.fromEntries(filesUpTo(indexed).map((path) => [path, { fragility: 0.1 }]))
  return withRules(parent, name, indexed, manual, { fileIndex })
}

/** 2,000 rules, ten for each folder. File 0 needs file 1 by one of them. */
export const withGlobs = (parent: string, name: string): Folder => {
  const globFor = (index: number): string => fileAt(index).replace(/\.ts$/, "*.{ts,tsx}")
  const needs = Array.from({ length: 2_000 }, (_, rule) => ({
    path: globFor(rule),
    partners: [globFor(rule + 1)],
    evidence: EVIDENCE,
  }))
  return withRules(parent, name, LARGE.indexed, { needs }, {})
}

/** In `mined`, these two have always changed together, so an edit to the first has a lead. */
export const LEADING = "packages/p0/src/errors.ts"
export const LED = "packages/p0/src/messages.ts"

/** 3,000 files and 10,000 commits, with its index at HEAD. */
export const mined = (parent: string, name: string): Folder => {
  const repository = newRepository(parent, name)
  const { base, steps } = madeUp(3_000, 10_000)
  const both: Step = { changes: [LEADING, LED].map((path) => ["M", path]) }
  replay(repository, { base: [...base, LEADING, LED], steps: steps.map((step, index) => (index % 100 ? step : both)) })
  repository.wjson(["mine"])
  installed(repository).wjson(["mine", "--local"])
  return repository
}
