import { execFileSync } from "node:child_process"
import * as Fs from "node:fs"
import { expect, it } from "vitest"
import * as SmallFiles from "../../src/services/system/SmallFiles.ts"
import { scratch } from "../support/fixtures.ts"

it("reads only a regular file that is under the limit, and does not wait for a FIFO", () => {
  const root = scratch()
  Fs.writeFileSync(`${root}/under`, Buffer.alloc(SmallFiles.LIMIT - 1))
  Fs.writeFileSync(`${root}/at`, Buffer.alloc(SmallFiles.LIMIT))
  Fs.symlinkSync("under", `${root}/link`)
  execFileSync("mkfifo", [`${root}/fifo`])
  const paths = ["link", "fifo", "at", "under"].map((name) => `${root}/${name}`)
  const sizes = new Map()
  SmallFiles.readEach(paths, (index, bytes) => sizes.set(paths[index], bytes.length))
  expect(sizes).toEqual(new Map([[`${root}/under`, SmallFiles.LIMIT - 1]]))
})
