/** What --with-worktrees writes, so that Codex's sandbox can work in linked worktrees. */
import * as Path from "node:path"
import type { DataPath } from "../../domain/config/Values.ts"
import type { OwnFile } from "../../domain/install/ConfigFile.ts"
import * as Folders from "./Folders.ts"

export const ROOTS_PATH: DataPath = ["sandbox_workspace_write", "writable_roots"]

/** Makes room for longer AGENTS.md files. */
export const DOC_BYTES = { path: ["project_doc_max_bytes"], value: 65_536 }

const MARK = "# Written by wjson install --with-worktrees; wjson uninstall removes it."

const allow = (subcommand: string, example: string): string => `
prefix_rule(
    pattern = ["git", "${subcommand}"],
    decision = "allow",
    justification = "Linked worktrees keep their index in the main .git folder, which the sandbox makes read-only. This grant has no directory boundary: it lets git ${subcommand} run outside the sandbox in any repository.",
    match = ["git ${subcommand} ${example}"],
    not_match = ["git push", "git -C elsewhere ${subcommand} ${example}"],
)
`

export const rulesIn = (checkout: string): OwnFile => ({
  file: Path.join(Folders.projectFolder(checkout), "rules", "wjson-worktrees.rules"),
  mark: MARK,
  text: `${MARK}\n${allow("add", "-A")}${allow("commit", "-m message")}`,
  about: "lets git add and git commit run outside the sandbox, in any directory",
  isWanted: ({ worktreeRoot }) => worktreeRoot !== undefined,
})
