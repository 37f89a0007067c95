/** How to start each CLI headless against a model on loopback, and what it calls its tools. */
import * as Path from "node:path"
import { type Api, anthropic, google, openAi, type ToolCall } from "./Api.ts"

export type Call = Omit<ToolCall, "id">

export interface Tools {
  readonly replace: (path: string, before: string, after: string) => Call
  readonly create: (path: string, content: string) => Call
  readonly shell: (command: string) => Call
  readonly mcp: (server: string, tool: string, input: object) => Call
  readonly delegate: (prompt: string, options: object) => Call
  /** On a host whose subagents end with a call rather than a message. */
  readonly report?: Call
}

export interface Cli {
  readonly program: string
  readonly api: Api
  readonly env: (url: string) => Readonly<Record<string, string>>
  /** What a first run, and trusting these folders, would leave in the home folder. */
  readonly homeFiles: (trusted: ReadonlyArray<string>) => Readonly<Record<string, object>>
  readonly turn: ReadonlyArray<string>
  readonly resume: ReadonlyArray<string>
  /** Approves edits, shell commands and MCP calls in advance. */
  readonly approveAll: ReadonlyArray<string>
  readonly tools: Tools
}

const installed = (path: string): string => Path.join(import.meta.dirname, "../cli/node_modules", path)
const PLATFORM = `${process.platform}-${process.arch}`
const DUMMY_KEY = "dummy"

const claude: Cli = {
  program: installed(`@anthropic-ai/claude-code-${PLATFORM}/claude`),
  api: anthropic,
  env: (url) => ({
    ANTHROPIC_API_KEY: DUMMY_KEY,
    ANTHROPIC_BASE_URL: url,
    ANTHROPIC_MODEL: "sonnet",
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
  }),
  homeFiles: (trusted) => ({
    ".claude.json": { projects: Object.fromEntries(trusted.map((each) => [each, { hasTrustDialogAccepted: true }])) },
  }),
  turn: ["--output-format", "stream-json", "--verbose", "--include-hook-events"],
  resume: ["--continue"],
  approveAll: [
    "--permission-mode=acceptEdits",
    "--allowedTools=Bash,mcp__workspacejson,mcp__plugin_workspace-json_workspacejson",
  ],
  tools: {
    replace: (file_path, old_string, new_string) => ({ name: "Edit", input: { file_path, old_string, new_string } }),
    create: (file_path, content) => ({ name: "Write", input: { file_path, content } }),
    shell: (command) => ({ name: "Bash", input: { command } }),
    mcp: (server, tool, input) => ({ name: `mcp__${server}__${tool}`, input }),
    delegate: (prompt, options) => ({
      name: "Agent",
      input: { prompt, description: "Test", subagent_type: "general-purpose", run_in_background: false, ...options },
    }),
  },
}

const gemini: Cli = {
  program: installed("@google/gemini-cli/bundle/gemini.js"),
  api: google,
  env: (url) => ({
    GEMINI_API_KEY: DUMMY_KEY,
    GEMINI_CLI_NO_RELAUNCH: "true",
    GEMINI_MODEL: "gemini-2.5-pro",
    GOOGLE_GEMINI_BASE_URL: url,
  }),
  homeFiles: (trusted) => ({
    ".gemini/settings.json": {
      general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
      privacy: { usageStatisticsEnabled: false },
      security: { auth: { selectedType: "gemini-api-key" } },
    },
    ".gemini/trustedFolders.json": Object.fromEntries(trusted.map((each) => [each, "TRUST_FOLDER"])),
  }),
  turn: ["--output-format", "stream-json"],
  resume: ["--resume", "latest"],
  approveAll: ["--approval-mode", "yolo"],
  tools: {
    replace: (file_path, old_string, new_string) => ({
      name: "replace",
      input: { file_path, old_string, new_string, instruction: "Test" },
    }),
    create: (file_path, content) => ({ name: "write_file", input: { file_path, content } }),
    shell: (command) => ({ name: "run_shell_command", input: { command } }),
    mcp: (server, tool, input) => ({ name: `mcp_${server}_${tool}`, input }),
    delegate: (prompt) => ({ name: "invoke_agent", input: { prompt, agent_name: "generalist" } }),
    report: { name: "complete_task", input: { result: { response: "done" } } },
  },
}

const copilot: Cli = {
  program: installed(`@github/copilot-${PLATFORM}/copilot`),
  api: openAi,
  env: (url) => ({
    COPILOT_AUTO_UPDATE: "false",
    COPILOT_MODEL: "claude-sonnet-4.5",
    COPILOT_OFFLINE: "true",
    COPILOT_PROVIDER_API_KEY: DUMMY_KEY,
    COPILOT_PROVIDER_BASE_URL: `${url}/v1`,
    // It unpacks 235 MB on its first start, which the tests share.
    COPILOT_CACHE_HOME: installed(".cache/copilot"),
  }),
  homeFiles: (trustedFolders) => ({ ".copilot/config.json": { trustedFolders } }),
  turn: ["--output-format", "json"],
  resume: ["--continue"],
  approveAll: ["--allow-all-tools"],
  tools: {
    replace: (path, old_str, new_str) => ({ name: "edit", input: { path, old_str, new_str } }),
    create: (path, file_text) => ({ name: "create", input: { path, file_text } }),
    shell: (command) => ({ name: "bash", input: { command, description: "Test" } }),
    mcp: (server, tool, input) => ({ name: `${server}-${tool}`, input }),
    delegate: (prompt, options) => ({
      name: "task",
      input: { prompt, name: "test", description: "Test", agent_type: "general-purpose", ...options },
    }),
  },
}

export const CLIS = { claude, gemini, copilot } as const
export type CliName = keyof typeof CLIS
