/** The benchmarks of what an agent waits for: a check before an edit, the server's start and the end of a turn. */
import * as Fs from "node:fs"
import { HOOK_TOOL } from "../../src/domain/install/Runtime.ts"
import { CLI, type Folder, HOOK_SCRIPT, HOST_NODE } from "../support/Scratch.ts"
import { type Case, compare, timed } from "../support/Timing.ts"
import { type Conversation, converse, expecting, HOSTS, SERVER_ARGUMENTS, startServer } from "./conversations.ts"
import { fileAt, filesUpTo, guarded, LARGE, LEADING, LED, mined, SMALL, withGlobs } from "./fixtures.ts"

/** Cursor is told `{}`, and every other host nothing. */
const SILENT = /^(\{\}\n)?$/
export const DENY = /"(deny|block)\\?".*BLOCK/
const LEADS = new RegExp(LED)

export const bareNode = (repository: Folder): Readonly<Record<string, Case>> => ({
  "node -e 0": () => void repository.run(HOST_NODE, ["-e", "0"]),
})

export const editCase = (talk: Conversation, names: ReadonlyArray<string>, expected: RegExp): Case => {
  const event = talk.editOf(names)
  return () => expecting(expected, talk.send(event))
}

/** File 2 is denied for want of file 3. A new change time on that one leaves only git able to say that it is unchanged. */
const touchPartner = (repository: Folder): void => Fs.chmodSync(repository.path(fileAt(3)), 0o644)

export const hook = async (parent: string): Promise<void> => {
  const small = guarded(parent, "small", SMALL)
  const large = guarded(parent, "large", LARGE)
  const history = mined(parent, "mined")
  const inSmall = converse(small)
  const inLarge = converse(large)
  const viaScript = converse(small, "codex", [HOOK_SCRIPT])
  const askingGit = editCase(inSmall, [fileAt(2)], DENY)
  await compare("The hook, as a whole process", {
    ...bareNode(small),
    "quiet edit": editCase(inSmall, [fileAt(40)], SILENT),
    deny: editCase(inSmall, [fileAt(0)], DENY),
    "deny that must ask git": () => {
      touchPartner(small)
      return askingGit()
    },
    "deny, large artifact": editCase(inLarge, [fileAt(0)], DENY),
    "deny, 2,000 glob rules": editCase(converse(withGlobs(parent, "globs")), [fileAt(0)], DENY),
    "large artifact, 5,000-file patch": editCase(inLarge, filesUpTo(5_000, 2), DENY),
    // A conversation hears each lead once.
    "edit with leads, 3,000 mined files": () => timed(editCase(converse(history), [LEADING], LEADS)),
    "quiet edit, through hooks/pre-edit-check.mjs": editCase(viaScript, [fileAt(40)], SILENT),
    "deny, through hooks/pre-edit-check.mjs": editCase(viaScript, [fileAt(0)], DENY),
  })
}

export const hosts = async (parent: string): Promise<void> => {
  const repository = guarded(parent, "hosts", SMALL)
  const cases = HOSTS.flatMap((host) => {
    const talk = converse(repository, host)
    return [
      [`${host}: quiet edit`, editCase(talk, [fileAt(40)], SILENT)],
      [`${host}: deny`, editCase(talk, [fileAt(0)], DENY)],
    ]
  })
  await compare("The hook on each host", { ...bareNode(repository), ...Object.fromEntries(cases) })
}

export const server = async (parent: string): Promise<void> => {
  const small = guarded(parent, "served", SMALL)
  const history = mined(parent, "served-mined")
  const forSmall = await startServer(small)
  const forHistory = await startServer(history)
  const talk = converse(small)
  const check = (to: typeof forSmall, { addressed, editOf }: Conversation, name: string, expected: RegExp): Case => {
    const event = editOf([name])
    return async () =>
      expecting(expected, await to.request("tools/call", { name: HOOK_TOOL, arguments: addressed(event) }))
  }
  const initialize = (args: ReadonlyArray<string>) => async (): Promise<number> => {
    const start = performance.now()
    const { close } = await startServer(small, args)
    const millis = performance.now() - start
    await close()
    return millis
  }
  await compare("The server", {
    ...bareNode(small),
    "start and initialize, as installed": initialize(SERVER_ARGUMENTS),
    "start and initialize, wjson server": initialize([CLI, "server"]),
    "resident quiet edit": check(forSmall, talk, fileAt(40), /"content":\[\]/),
    "resident edit with leads, 3,000 mined files": () => timed(check(forHistory, converse(history), LEADING, LEADS)),
    "resident deny": check(forSmall, talk, fileAt(0), DENY),
    "resident deny that must ask git": () => {
      touchPartner(small)
      return check(forSmall, talk, fileAt(2), DENY)()
    },
  })
  await Promise.all([forSmall.close(), forHistory.close()])
}

export const stop = async (parent: string): Promise<void> => {
  const repository = guarded(parent, "wide", { ...LARGE, indexed: 50_000 })
  const twice = (run: () => unknown) => (): void => void [run(), run()]
  const cases = {
    "node -e 0 twice, and git status twice": twice(() => [
      repository.run(HOST_NODE, ["-e", "0"]),
      repository.git("status"),
    ]),
    // A conversation is sent back once for each finding.
    "Stop, finding a missing partner": () => {
      const talk = converse(repository.write({ [fileAt(0)]: fileAt(0) }))
      repository.write({ [fileAt(0)]: "changed" })
      return timed(() => expecting(/"block"/, talk.send({ hook_event_name: "Stop" })))
    },
  }
  await compare("The end of a turn, in 50,000 files", cases, 21)
}
