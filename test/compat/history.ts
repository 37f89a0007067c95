/** The repository that the released fixtures were written in. Its commits have the same ids wherever it is made. */
import { type Folder, newRepository } from "../../scripts/support/Scratch.ts"

/** Mined: these two nearly always change together, often in a fix. */
export const [PARSER, GRAMMAR] = ["src/parser.ts", "src/grammar.ts"]
/** Recorded: PAY is fragile and needs TAX and LEDGER, of which LEDGER is waived. */
export const [PAY, TAX, LEDGER] = ["src/pay.ts", "src/tax.ts", "src/ledger.ts"]
export const UNRELATED = "notes.txt"
/** Mined too, and dismissed in the artifacts of releases that can dismiss. */
export const VIEW = "src/area1/view.ts"
export const MODEL = "src/area1/model.ts"

const FIRST_COMMIT = Date.parse("2026-03-01T00:00:00Z") / 1000
const COMMITS = 300

/** Makes a process believe that it runs on the day after the last commit, when the waiver is live and nothing is stale. */
const CLOCK = `const now = Date.now, shift = ${(FIRST_COMMIT + COMMITS * 86_400) * 1000} - now(); Date.now = () => now() + shift`

const filesOf = (index: number): ReadonlyArray<string> => {
  if (index === 0) return [PAY, TAX, LEDGER, UNRELATED]
  const area = index % 7
  return area === 0 ? [PARSER, GRAMMAR] : [`src/area${area}/view.ts`, `src/area${area}/model.ts`]
}

const data = (text: string): string => `data ${text.length}\n${text}\n`

const commitOf = (index: number): string =>
  [
    `commit refs/heads/main\ncommitter Test <test@example.invalid> ${FIRST_COMMIT + index * 86_400} +0000\n`,
    data(index % 14 === 7 ? `Fix a crash in the parser, case ${index}` : `Change ${index}`),
    ...filesOf(index).map((file) => `M 644 inline ${file}\n${data(`export const step = ${index}\n`)}`),
  ].join("")

export interface Past {
  readonly repo: Folder
  /** Sets the clock back. */
  readonly env: Readonly<Record<string, string>>
}

export const pastRepository = (parent: string): Past => {
  const repo = newRepository(parent).write({ "../clock.cjs": CLOCK })
  const input = Array.from({ length: COMMITS }, (_, index) => commitOf(index)).join("")
  repo.run("git", ["fast-import", "--quiet"], { input })
  repo.git("reset", "--hard", "--quiet")
  return { repo, env: { NODE_OPTIONS: `--require ${JSON.stringify(repo.path("../clock.cjs"))}` } }
}
