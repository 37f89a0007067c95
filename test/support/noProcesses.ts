/** Loaded before each unit test file. It fails any test that starts a process, even if the code under test recovers. */
import childProcess from "node:child_process"
import { syncBuiltinESMExports } from "node:module"
import { afterEach } from "vitest"

const attempts = []

const refusal = (program) =>
  new Error(`A unit test started ${program}. Move the test to a file that UNIT_TESTS in vitest.config.ts leaves out.`)

for (const method of ["spawn", "spawnSync", "exec", "execSync", "execFile", "execFileSync", "fork"]) {
  childProcess[method] = (program) => {
    attempts.push(program)
    throw refusal(program)
  }
}
syncBuiltinESMExports()

afterEach(() => {
  const [program] = attempts.splice(0)
  if (program !== undefined) throw refusal(program)
})
