/** What the real disk and the tests' fake one must agree on. */
import * as Fs from "node:fs"
import * as Path from "node:path"
import * as Effect from "effect/Effect"
import { describe, expect, it } from "vitest"
import { Disk } from "../../src/services/system/Disk.ts"
import { NOT_UTF8 } from "../../src/services/system/DiskError.ts"
import { scratch } from "../support/fixtures.ts"
import { memoryDisk, ROOT } from "../support/memoryDisk.ts"

const MIB = 1024 * 1024
const FILES = {
  "src/a.ts": "\ufeffcafé",
  "src/deep/b.ts": "0123456789",
  "latin1.txt": Buffer.from("café", "latin1"),
  "large.bin": Buffer.alloc(MIB + 1),
}

const real = () => {
  const root = scratch()
  for (const [name, content] of Object.entries(FILES)) {
    Fs.mkdirSync(Path.dirname(Path.join(root, name)), { recursive: true })
    Fs.writeFileSync(Path.join(root, name), content)
  }
  return { disk: Disk.live, root }
}
const fake = () => ({ disk: memoryDisk(FILES), root: ROOT })

const valueFrom = (effect) => Effect.runSync(Effect.scoped(effect))
const errorFrom = (effect) => valueFrom(Effect.flip(effect))

it("the fake disk has each method of the real one, and no other", () => {
  expect(Object.keys(fake().disk).sort()).toEqual(Object.keys(Disk.live).sort())
})

it("the fake disk describes a file with each field of the real one", () => {
  const fieldsOn = ({ disk, root }) => Object.keys(valueFrom(disk.stat(`${root}/src/a.ts`))).sort()
  expect(fieldsOn(fake())).toEqual(fieldsOn(real()))
})

it.each(["write", "checkWritable", "append", "touch", "remove"])("the fake disk refuses to %s", (method) => {
  expect(errorFrom(fake().disk[method](`${ROOT}/src/a.ts`, ""))).toMatchObject({ operation: "write", code: "EROFS" })
})

describe.each([
  ["real", real],
  ["fake", fake],
])("the %s disk", (_, make) => {
  it.each(["stat", "lstat"])("tells files from folders with %s, and gives a file's size in bytes", (method) => {
    const { disk, root } = make()
    const entryAt = (name) => valueFrom(disk[method](`${root}/${name}`))
    expect(entryAt("src/a.ts")).toMatchObject({ kind: "file", size: 8 })
    expect(entryAt("src")).toMatchObject({ kind: "folder" })
    expect(entryAt("src/")).toMatchObject({ kind: "folder" })
    expect(entryAt("absent")).toBeUndefined()
    expect(entryAt("src/a.ts/below")).toBeUndefined()
    expect(entryAt("src/a.ts").stamp).not.toBe(entryAt("src/deep/b.ts").stamp)
  })

  it("counts neither a folder nor an absent path as a file", () => {
    const { disk, root } = make()
    const paths = ["src/a.ts", "src", "absent"].map((name) => `${root}/${name}`)
    expect(valueFrom(disk.areFiles(paths))).toEqual([true, false, false])
  })

  it("lists one level of a folder", () => {
    const { disk, root } = make()
    expect(valueFrom(disk.list(`${root}/src`)).toSorted()).toEqual(["a.ts", "deep"])
  })

  it("resolves a path with no link to itself", () => {
    const { disk, root } = make()
    expect(valueFrom(disk.realPath(`${root}/src`))).toBe(`${root}/src`)
  })

  it("reads bytes, and text with its BOM", () => {
    const { disk, root } = make()
    expect(valueFrom(disk.readBytes(`${root}/latin1.txt`, MIB))).toEqual(FILES["latin1.txt"])
    expect(valueFrom(disk.readText(`${root}/src/a.ts`))).toBe("\ufeffcafé")
  })

  it("reads small files in one go, and passes over a folder, an absent file and a large one", () => {
    const { disk, root } = make()
    const paths = ["src", "absent", "src/deep/b.ts", "large.bin", "src/a.ts"].map((name) => `${root}/${name}`)
    const read = []
    valueFrom(disk.readSmallFiles(paths, (index, bytes) => read.push(`${index}: ${bytes}`)))
    expect(read).toEqual(["2: 0123456789", "4: \ufeffcafé"])
  })

  it("reads a part of an open file, which is shorter at the file's end", () => {
    const { disk, root } = make()
    const part = (offset, length) =>
      valueFrom(Effect.map(disk.open(`${root}/src/deep/b.ts`), (read) => Buffer.from(read(offset, length)).toString()))
    expect(part(2, 3)).toBe("234")
    expect(part(8, 5)).toBe("89")
  })

  it.each(["realPath", "list", "readBytes", "readText", "open"])("fails to %s what is absent", (method) => {
    const { disk, root } = make()
    const path = `${root}/absent`
    const expected = { _tag: "DiskError", operation: "read", path, code: "ENOENT", detail: "it does not exist" }
    expect(errorFrom(disk[method](path, MIB))).toMatchObject(expected)
  })

  it.each([
    ["readBytes", "src", "it is not a regular file"],
    ["readText", "src", "it is not a regular file"],
    ["readBytes", "large.bin", "it is larger than the limit of 1 MiB"],
    ["readText", "large.bin", "it is larger than the limit of 1 MiB"],
    ["readText", "latin1.txt", NOT_UTF8.detail],
  ])("refuses to %s %s, since %s", (method, name, detail) => {
    const { disk, root } = make()
    expect(errorFrom(disk[method](`${root}/${name}`, MIB))).toMatchObject({ code: undefined, detail })
  })
})
