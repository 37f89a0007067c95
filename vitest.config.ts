import { defineConfig } from "vitest/config"

// Generous, since these only end a hang: speed is measured in the benchmarks.
const limits = { testTimeout: 180_000, hookTimeout: 180_000 }

/** The tests that start no process, and so need no build. Their setup file fails any that does. */
const UNIT_TESTS = [
  "test/domain/**/*.test.ts",
  "test/services/{Answers,Assessor,Disk,Executable,FailOpen,FileLock}.test.ts",
]

export default defineConfig({
  test: {
    // The tests mostly wait for the processes that they start, so no core need be kept for the runner.
    maxWorkers: "100%",
    projects: [
      {
        test: {
          ...limits,
          name: "unit",
          include: UNIT_TESTS,
          setupFiles: ["test/support/noProcesses.ts"],
          // The files share their modules, so Effect is loaded once for each worker.
          isolate: false,
        },
      },
      {
        test: {
          ...limits,
          name: "main",
          include: ["test/**/*.test.ts"],
          exclude: [...UNIT_TESTS, "test/{codex,gate,hosts,browser,package}/**"],
        },
      },
      { test: { ...limits, name: "codex", include: ["test/codex/*.test.ts"] } },
      { test: { ...limits, name: "hosts", include: ["test/hosts/*.test.ts"] } },
      { test: { ...limits, name: "gate", include: ["test/gate/*.test.ts"] } },
      { test: { ...limits, name: "package", include: ["test/package/*.test.ts"] } },
      { test: { ...limits, name: "browser", include: ["test/browser/*.test.ts"] } },
    ],
  },
})
