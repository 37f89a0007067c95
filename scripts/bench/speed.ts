/** `npm run bench [section...]`. Every process gets a clean environment: NODE_EXTRA_CA_CERTS alone triples start-up. */
import * as Fs from "node:fs"
import * as Os from "node:os"
import { HOOK_TOOL } from "../../src/domain/install/Runtime.ts"
import { CORPUS, corpusHistories, madeUp, replay } from "../support/Histories.ts"
import { CLI, type Folder, HOOK_SCRIPT, HOST_NODE, newRepository, temporaryFolder } from "../support/Scratch.ts"
import { type Case, compare } from "../support/Timing.ts"
import { converse, expecting, startServer } from "./conversations.ts"
import * as Edits from "./edits.ts"
import { fileAt, filesUpTo, guarded, LARGE, SMALL } from "./fixtures.ts"
import { leftovers } from "./leftovers.ts"
import { peakMegabytes } from "./memory.ts"
import { turns } from "./turns.ts"

const parent = temporaryFolder()

const memory = async (): Promise<void> => {
  const repository = guarded(parent, "long-lived", SMALL)
  const { request, pid, close } = await startServer(repository)
  const { addressed, editOf } = converse(repository)
  const text = repository.read(".agents/workspace.json")
  const calls = [
    (index: number) => ({ name: "workspace_get_file_context", arguments: { path: `unseen/${index}.ts` } }),
    (index: number) => ({ name: "workspace_assess_change", arguments: { paths: [fileAt(0), `unseen/${index}.ts`] } }),
    (index: number) => ({ name: HOOK_TOOL, arguments: addressed(editOf([`unseen/${index}.ts`])) }),
  ]
  console.log("\nThe server's resident memory, with the artifact replaced every 100 calls")
  for (let call = 1; call <= 6_000; call++) {
    if (call % 100 === 0) repository.write({ ".agents/workspace.json": text.replace("March", `number ${call}`) })
    expecting(/^(?!.*isError).*"result"/, await request("tools/call", calls[call % calls.length]?.(call) ?? {}))
    if (call % 2_000 === 0)
      console.log(
        `${String(call).padStart(8)} calls: ${Math.round(Number(repository.run("ps", ["-o", "rss=", "-p", `${pid}`]).stdout) / 1024)} MB`,
      )
  }
  await close()
}

const scale = async (): Promise<void> => {
  const usual = guarded(parent, "usual", LARGE)
  const tenfold = guarded(parent, "tenfold", { fragile: 5_000, groups: 20_000, indexed: 100_000 })
  const denial = (repository: Folder, names: ReadonlyArray<string>): Case =>
    Edits.editCase(converse(repository), names, Edits.DENY)
  const oneGroup = (members: number): Case =>
    denial(
      guarded(parent, `group${members}`, { fragile: members / 2, groups: 1, members, indexed: members }),
      filesUpTo(members / 2, 2),
    )
  await compare(
    "Growth",
    {
      ...Edits.bareNode(usual),
      "large artifact, one file": denial(usual, [fileAt(0)]),
      "ten times that, one file": denial(tenfold, [fileAt(0)]),
      "large artifact, 5,000 files": denial(usual, filesUpTo(5_000, 2)),
      "ten times that, 50,000 files": denial(tenfold, filesUpTo(50_000, 2)),
      "one group of 1,000, half touched": oneGroup(1_000),
      "one group of 10,000, half touched": oneGroup(10_000),
    },
    7,
  )
  for (const [name, repository] of Object.entries({ large: usual, "ten times that": tenfold })) {
    console.log(`Peak memory, ${name}: ${peakMegabytes(repository, [HOOK_SCRIPT, "--paths", fileAt(0)])}`)
  }
}

const mining = async (): Promise<void> => {
  const real = CORPUS === undefined ? [] : corpusHistories().filter(({ steps }) => steps.length > 5_000)
  for (const history of [{ name: "made-up", ...madeUp(2_000, 6_000) }, ...real]) {
    const repository = newRepository(parent, history.name)
    replay(repository, history)
    const cases = {
      "git log -M --name-status": () => void repository.git("log", "-M", "--name-status"),
      "wjson mine": () => {
        Fs.rmSync(repository.path(".agents"), { recursive: true, force: true })
        expecting(/Wrote/, repository.wjson(["mine"]).stdout)
      },
    }
    await compare(`Mining ${history.name}, ${history.steps.length} commits`, cases, 9)
  }
}

const hugeHistory = (): void => {
  const repository = newRepository(parent, "huge")
  replay(repository, madeUp(50_000, 100_000))
  const start = performance.now()
  const peak = peakMegabytes(repository, [CLI, "mine"])
  const megabytes = Fs.statSync(repository.path(".agents/workspace.json")).size / 1e6
  console.log(
    `\nMining 100,000 commits and 50,000 files: ${((performance.now() - start) / 1000).toFixed(1)} s, ${peak} at peak, a ${megabytes.toFixed(1)} MB artifact`,
  )
}

const SECTIONS: Readonly<Record<string, (parent: string) => unknown>> = {
  hook: Edits.hook,
  hosts: Edits.hosts,
  server: Edits.server,
  turns,
  stop: Edits.stop,
  leftovers,
  scale,
  mining,
  memory,
  huge: hugeHistory,
}
const asked = process.argv.slice(2)

try {
  console.log(
    `${Os.availableParallelism()} x ${Os.cpus()[0]?.model}, Node ${newRepository(parent).run(HOST_NODE, ["--version"]).stdout.trim()}`,
  )
  for (const name of asked.length > 0 ? asked : Object.keys(SECTIONS)) {
    const section = SECTIONS[name]
    if (section === undefined) throw new Error(`The sections are ${Object.keys(SECTIONS).join(", ")}`)
    await section(parent)
  }
} finally {
  Fs.rmSync(parent, { recursive: true, force: true })
}
