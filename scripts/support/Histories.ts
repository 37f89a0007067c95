/** File-level histories, from the corpus or made up, as real git repositories. */
import { createHash } from "node:crypto"
import * as Fs from "node:fs"
import * as Path from "node:path"
import { gunzipSync } from "node:zlib"
import type { Folder } from "./Scratch.ts"

export interface Step {
  readonly time?: number
  readonly kind?: "fix" | "revert" | "other"
  readonly changes: ReadonlyArray<readonly [status: string, path: string, from?: string]>
}

export interface FileHistory {
  readonly name: string
  /** The paths that exist before the first step. */
  readonly base: ReadonlyArray<string>
  readonly steps: ReadonlyArray<Step>
}

/** Other people's data, so it is never part of this repository. */
export const CORPUS: string | undefined = process.env.WJSON_CORPUS ? Path.resolve(process.env.WJSON_CORPUS) : undefined

export const corpusHistories = (): ReadonlyArray<FileHistory> => {
  if (CORPUS === undefined) throw new Error("Set WJSON_CORPUS to a folder that holds mining/histories/*.jsonl.gz")
  const folder = Path.join(CORPUS, "mining/histories")
  return Fs.readdirSync(folder)
    .sort()
    .map((file) => {
      const lines = gunzipSync(Fs.readFileSync(Path.join(folder, file)))
        .toString()
        .trim()
        .split("\n")
      const [{ base }, ...steps] = lines.map((line) => JSON.parse(line))
      return { name: Path.basename(file, ".jsonl.gz"), base, steps }
    })
}

const SUBJECTS = { fix: "fix: step", revert: "Revert step", other: "step" }

/** Adds the history to `main`. A file keeps its own long first line, so git sees a rename where there was one. */
export const replay = (repository: Folder, { base, steps }: Omit<FileHistory, "name">): void => {
  const identities = new Map<string, string>()
  const sized = (text: string): string => `data ${Buffer.byteLength(text)}\n${text}\n`
  const opening: ReadonlyArray<Step> =
    base.length === 0 ? [] : [{ time: steps[0]?.time, changes: base.map((path) => ["A", path]) }]
  const continues = repository.run("git", ["rev-parse", "--verify", "main"]).stdout.trim()
  const script = [...opening, ...steps].map(({ time, kind = "other", changes }, index) => {
    const removed = changes.flatMap(([status, path, from]) =>
      status === "D" || status === "R" ? `D ${JSON.stringify(from ?? path)}\n` : [],
    )
    const written = changes.flatMap(([status, path, from]) => {
      if (status === "D") return []
      const known = status === "A" ? undefined : identities.get(from ?? path)
      const identity = known ?? createHash("sha512").update(`${index} ${path}`).digest("base64")
      identities.set(path, identity)
      return `M 644 inline ${JSON.stringify(path)}\n${sized(`${identity}\n${index}${continues.slice(0, 4)}\n`)}`
    })
    const committer = `committer Test <test@example.invalid> ${time ?? 1_700_000_000 + index * 3_600} +0000\n`
    const parent = index === 0 && continues ? `from ${continues}\n` : ""
    return `commit refs/heads/main\n${committer}${sized(`${SUBJECTS[kind]} ${index}`)}${parent}${removed.join("")}${written.join("")}`
  })
  const { code, stderr } = repository.run("git", ["fast-import", "--quiet"], { input: script.join("") })
  if (code !== 0) throw new Error(stderr)
  repository.git("reset", "--quiet", "--hard")
}

/** Commits of one to four neighbouring files, with most of the work in a busy few. */
export const madeUp = (files: number, commits: number): Omit<FileHistory, "name"> => {
  const nameOf = (index: number): string =>
    `packages/p${Math.floor(index / 500)}/src/d${Math.floor(index / 25) % 20}/file${index}.ts`
  let state = 1
  const random = (): number => {
    state = (state * 48_271) % 2_147_483_647
    return state / 2_147_483_647
  }
  const steps = Array.from({ length: commits }, (): Step => {
    const first = Math.floor(random() ** 4 * (files - 4))
    return {
      kind: random() < 0.2 ? "fix" : "other",
      changes: Array.from({ length: 1 + Math.floor(random() * 4) }, (_, offset) => ["M", nameOf(first + offset)]),
    }
  })
  return { base: Array.from({ length: files }, (_, index) => nameOf(index)), steps }
}
