/** `npm run bench [section...]`. Every process gets a clean environment: NODE_EXTRA_CA_CERTS alone triples start-up. */
import * as Fs from "node:fs"
import * as Os from "node:os"
import { SERVER_ARGUMENTS } from "../../src/domain/install/Bootstrap.ts"
import { HOOK_TOOL } from "../../src/domain/install/Runtime.ts"
import { CORPUS, corpusHistories, madeUp, replay } from "../support/Histories.ts"
import { CLI, type Folder, HOOK_SCRIPT, HOST_NODE, newRepository, temporaryFolder } from "../support/Scratch.ts"
import { compare } from "../support/Timing.ts"
import {
  editCase,
  editOf,
  expecting,
  fileAt,
  filesUpTo,
  guarded,
  runWithEvent,
  send,
  startServer,
  withTurn,
} from "./fixtures.ts"

const parent = temporaryFolder()
const SMALL = { fragile: 5, groups: 5, indexed: 50 }
const LARGE = { fragile: 500, groups: 2_000, indexed: 10_000 }
const [SILENT, DENY] = [/^$/, /permissionDecision\\?":\\?"deny/]

const bareNode = (repository: Folder): Readonly<Record<string, () => void>> => ({
  "node -e 0": () => void repository.run(HOST_NODE, ["-e", "0"]),
})

const peakMegabytes = (repository: Folder, args: ReadonlyArray<string>): string => {
  repository.write({ "../peak.cjs": 'process.on("exit", () => console.error("peak", process.resourceUsage().maxRSS))' })
  const { stderr } = repository.run(HOST_NODE, ["--require", repository.path("../peak.cjs"), ...args])
  return `${Math.round(Number(/peak (\d+)/.exec(stderr)?.[1]) / 1024)} MB`
}

const hook = async (): Promise<void> => {
  const [small, large] = [guarded(parent, "small", SMALL), guarded(parent, "large", LARGE)]
  const mined = newRepository(parent, "mined")
  replay(mined, madeUp(2_000, 6_000))
  mined.wjson(["mine"])
  const viaScript = (index: number, expected: RegExp) => (): void =>
    expecting(expected, runWithEvent(small, [HOOK_SCRIPT], editOf(small, [fileAt(index)])).stdout)
  await compare("The hook, as a whole process", {
    ...bareNode(small),
    "edit with nothing recorded": editCase(small, [fileAt(40)], SILENT),
    "deny, with the look at git": editCase(small, [fileAt(0)], DENY),
    "deny, large artifact": editCase(large, [fileAt(0)], DENY),
    "large artifact, 5,000-file patch": editCase(large, filesUpTo(5_000, 2), DENY),
    "edit in a repository mined from 6,000 commits": editCase(
      withTurn(mined),
      ["packages/p0/src/d0/file9.ts"],
      /^$|ADVISORY/,
    ),
    "nothing recorded, through hooks/pre-edit-check.mjs": viaScript(40, SILENT),
    "deny, through hooks/pre-edit-check.mjs": viaScript(0, DENY),
  })
}

const server = async (): Promise<void> => {
  const repository = guarded(parent, "served", SMALL)
  const running = await startServer(repository, SERVER_ARGUMENTS)
  const check = (index: number, expected: RegExp) => async (): Promise<void> =>
    expecting(
      expected,
      await running.request("tools/call", { name: HOOK_TOOL, arguments: editOf(repository, [fileAt(index)]) }),
    )
  const initialize = (args: ReadonlyArray<string>) => async (): Promise<number> => {
    const start = performance.now()
    const { close } = await startServer(repository, args)
    const millis = performance.now() - start
    await close()
    return millis
  }
  await compare("The server", {
    ...bareNode(repository),
    "start and initialize, as installed": initialize(SERVER_ARGUMENTS),
    "start and initialize, wjson server": initialize([CLI, "server"]),
    "resident check, nothing recorded": check(40, /"content":\[\]/),
    "resident deny, partner as last seen": check(0, DENY),
    "resident deny, partner touched since (asks git)": () => {
      Fs.chmodSync(repository.path(fileAt(3)), 0o644)
      return check(2, DENY)()
    },
  })
  await running.close()
}

const memory = async (): Promise<void> => {
  const repository = guarded(parent, "long-lived", SMALL)
  const { request, pid, close } = await startServer(repository, SERVER_ARGUMENTS)
  const text = repository.read(".agents/workspace.json")
  const calls = [
    (index: number) => ({ name: "workspace_get_file_context", arguments: { path: `unseen/${index}.ts` } }),
    (index: number) => ({ name: "workspace_assess_change", arguments: { paths: [fileAt(0), `unseen/${index}.ts`] } }),
    (index: number) => ({ name: HOOK_TOOL, arguments: editOf(repository, [`unseen/${index}.ts`]) }),
  ]
  console.log("\nThe server's resident memory, with the artifact replaced every 100 calls")
  for (let call = 1; call <= 100_000; call++) {
    if (call % 100 === 0) repository.write({ ".agents/workspace.json": text.replace("March", `number ${call}`) })
    expecting(/^(?!.*isError).*"result"/, await request("tools/call", calls[call % calls.length]?.(call) ?? {}))
    if (call % 10_000 === 0)
      console.log(
        `${String(call).padStart(8)} calls: ${Math.round(Number(repository.run("ps", ["-o", "rss=", "-p", `${pid}`]).stdout) / 1024)} MB`,
      )
  }
  await close()
}

const stop = async (): Promise<void> => {
  const repository = guarded(parent, "wide", { ...LARGE, indexed: 50_000 }).write({ [fileAt(0)]: "changed" })
  const twice = (run: () => unknown) => (): void => void [run(), run()]
  await compare(
    "The end of a turn, in 50,000 files",
    {
      "node -e 0 twice, and git status twice": twice(() => [
        repository.run(HOST_NODE, ["-e", "0"]),
        repository.git("status"),
      ]),
      "Stop, finding a missing partner": () =>
        expecting(/"block"/, send(repository, { hook_event_name: "Stop" }).stdout),
    },
    21,
  )
}

const scale = async (): Promise<void> => {
  const [usual, tenfold] = [
    guarded(parent, "usual", LARGE),
    guarded(parent, "tenfold", { fragile: 5_000, groups: 20_000, indexed: 100_000 }),
  ]
  const oneGroup = (members: number): (() => void) =>
    editCase(
      guarded(parent, `group${members}`, { fragile: members / 2, groups: 1, members, indexed: members }),
      filesUpTo(members / 2, 2),
      DENY,
    )
  await compare(
    "Growth",
    {
      ...bareNode(usual),
      "large artifact, one file": editCase(usual, [fileAt(0)], DENY),
      "ten times that, one file": editCase(tenfold, [fileAt(0)], DENY),
      "large artifact, 5,000 files": editCase(usual, filesUpTo(5_000, 2), DENY),
      "ten times that, 50,000 files": editCase(tenfold, filesUpTo(50_000, 2), DENY),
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

const SECTIONS: Readonly<Record<string, () => unknown>> = {
  hook,
  server,
  stop,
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
    await section()
  }
} finally {
  Fs.rmSync(parent, { recursive: true, force: true })
}
