/** Records which functions an edit with nothing recorded runs, for scripts/build/EagerFunctions.ts. */
import * as Fs from "node:fs"
import { bundle, HOOK } from "../build/Bundle.ts"
import { digest, LIST } from "../build/EagerFunctions.ts"
import { HOST_NODE, temporaryFolder } from "../support/Scratch.ts"
import { editOf, fileAt, guarded } from "./fixtures.ts"

interface Coverage {
  readonly result: ReadonlyArray<{
    readonly url: string
    readonly functions: ReadonlyArray<{
      readonly ranges: ReadonlyArray<{
        readonly startOffset: number
        readonly endOffset: number
        readonly count: number
      }>
    }>
  }>
}

let code = ""
await bundle({
  ...HOOK,
  plugins: [
    {
      name: "capture",
      renderChunk: (chunk) => {
        code = chunk
      },
    },
  ],
})

const parent = temporaryFolder()
const repository = guarded(parent, "repo", { fragile: 5, groups: 5, indexed: 50 })
repository.write({ "../hook.cjs": code, "../event.json": editOf(repository, [fileAt(40)]) })
const script = `cat ../event.json | "$0" -e 'require("../hook.cjs").main([])'`
repository.run("bash", ["-c", script, HOST_NODE], { env: { NODE_V8_COVERAGE: repository.path("../coverage") } })

const { result }: Coverage = JSON.parse(
  repository.read(`../coverage/${Fs.readdirSync(repository.path("../coverage"))[0]}`),
)
const ran = (result.find(({ url }) => url.endsWith("hook.cjs"))?.functions ?? []).flatMap(({ ranges: [whole] }) =>
  whole?.count ? digest(code.slice(whole.startOffset, whole.endOffset)) : [],
)
Fs.writeFileSync(LIST, `${[...new Set(ran)].sort().join("\n")}\n`)
Fs.rmSync(parent, { recursive: true })
console.log(`Listed ${ran.length} functions.`)
