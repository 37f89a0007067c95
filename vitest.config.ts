import { defineConfig } from "vitest/config"

// Generous, since these only end a hang: speed is measured in the benchmarks.
const limits = { testTimeout: 180_000, hookTimeout: 180_000 }

export default defineConfig({
  test: {
    // The tests mostly wait for the processes that they start, so no core need be kept for the runner.
    maxWorkers: "100%",
    projects: [
      {
        test: {
          ...limits,
          name: "main",
          include: ["test/**/*.test.ts"],
          exclude: ["test/codex/**", "test/gate/**", "test/hosts/**", "test/browser/**", "test/package/**"],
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
